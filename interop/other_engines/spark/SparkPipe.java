import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonObject;
import io.delta.kernel.Scan;
import io.delta.kernel.ScanBuilder;
import io.delta.kernel.Snapshot;
import io.delta.kernel.Table;
import io.delta.kernel.data.ColumnVector;
import io.delta.kernel.data.ColumnarBatch;
import io.delta.kernel.data.FilteredColumnarBatch;
import io.delta.kernel.defaults.engine.DefaultEngine;
import io.delta.kernel.engine.Engine;
import io.delta.kernel.engine.FileReadResult;
import io.delta.kernel.expressions.Column;
import io.delta.kernel.expressions.Literal;
import io.delta.kernel.expressions.Predicate;
import io.delta.kernel.internal.InternalScanFileUtils;
import io.delta.kernel.internal.data.ScanStateRow;
import io.delta.kernel.internal.util.Utils;
import io.delta.kernel.types.ArrayType;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.DecimalType;
import io.delta.kernel.types.MapType;
import io.delta.kernel.types.StructType;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import scala.jdk.javaapi.CollectionConverters;

/**
 * Spark and Delta Kernel. Each input line is a JSON request, and gets one line of JSON back, with
 * values in the form of {@code canonical} in values.py.
 */
public final class SparkPipe {
  private static final Gson JSON = new GsonBuilder().serializeNulls().create();

  public static void main(String[] args) throws IOException {
    PrintStream out = new PrintStream(System.out, true, UTF_8);
    System.setOut(System.err);
    BufferedReader in = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    SparkSession.Builder builder = SparkSession.builder();
    JSON.fromJson(in.readLine(), JsonObject.class)
        .asMap()
        .forEach((key, value) -> builder.config(key, value.getAsString()));
    try (SparkSession spark = builder.getOrCreate()) {
      Engine kernel = DefaultEngine.create(spark.sparkContext().hadoopConfiguration());
      for (String line = in.readLine(); line != null; line = in.readLine()) {
        out.println(JSON.toJson(answer(spark, kernel, JSON.fromJson(line, JsonObject.class))));
      }
    }
    System.exit(0);
  }

  private static Map<String, Object> answer(SparkSession spark, Engine kernel, JsonObject request) {
    try {
      if (request.has("view")) {
        spark
            .read()
            .format("iceberg")
            .options(Map.of("versionAsOf", request.get("version").getAsString()))
            .load(request.get("location").getAsString())
            .createOrReplaceTempView(request.get("view").getAsString());
      }
      return Map.of(
          "rows",
          request.has("sql")
              ? canonical(spark.sql(request.get("sql").getAsString()).collectAsList())
              : readWithKernel(kernel, request));
    } catch (Exception e) {
      e.printStackTrace();
      StringBuilder causes = new StringBuilder();
      for (Throwable cause = e; cause != null; cause = cause.getCause()) {
        causes.append(cause).append('\n');
      }
      return Map.of("error", causes.toString());
    }
  }

  private static Object canonical(Object value) {
    if (value instanceof Row row) {
      return struct(List.of(row.schema().fieldNames()), i -> canonical(row.get(i)));
    } else if (value instanceof scala.collection.Map<?, ?> map) {
      return CollectionConverters.asJava(map).entrySet().stream()
          .map(entry -> Arrays.asList(canonical(entry.getKey()), canonical(entry.getValue())))
          .sorted((one, other) -> one.get(0).toString().compareTo(other.get(0).toString()))
          .toList();
    } else if (value instanceof scala.collection.Seq<?> list) {
      return canonical(CollectionConverters.asJava(list));
    } else if (value instanceof List<?> list) {
      return list.stream().map(SparkPipe::canonical).toList();
    } else if (value instanceof Float || value instanceof Double) {
      double number = ((Number) value).doubleValue();
      return Double.isFinite(number) ? canonical(new BigDecimal(number)) : Double.toString(number);
    } else if (value instanceof Number number) {
      return new BigDecimal(number.toString()).stripTrailingZeros().toPlainString();
    } else if (value instanceof LocalDate date) {
      return date.toEpochDay() + " days";
    } else if (value instanceof LocalDateTime time) {
      return canonical(time.toInstant(ZoneOffset.UTC)).toString().replace(" UTC", "");
    } else if (value instanceof Instant time) {
      return time.getEpochSecond() * 1_000_000 + time.get(ChronoField.MICRO_OF_SECOND) + " us UTC";
    }
    return value instanceof byte[] bytes ? "0x" + HexFormat.of().formatHex(bytes) : value;
  }

  private static Map<String, Object> struct(List<String> names, IntFunction<Object> values) {
    Map<String, Object> fields = new LinkedHashMap<>();
    names.forEach(name -> fields.put(name, values.apply(fields.size())));
    return fields;
  }

  /** With a filter, Kernel skips files, and returns all rows of the others. */
  private static List<Object> readWithKernel(Engine engine, JsonObject request) throws IOException {
    Snapshot snapshot =
        Table.forPath(engine, request.get("location").getAsString())
            .getSnapshotAsOfVersion(engine, request.get("version").getAsLong());
    ScanBuilder builder = snapshot.getScanBuilder();
    if (request.has("column")) {
      builder = builder.withFilter(filter(snapshot.getSchema(), request));
    }
    Scan scan = builder.build();
    var state = scan.getScanState(engine);
    List<Object> rows = new ArrayList<>();
    for (FilteredColumnarBatch files : scan.getScanFiles(engine).toInMemoryList()) {
      for (var file : files.getRows().toInMemoryList()) {
        var stored =
            engine
                .getParquetHandler()
                .readParquetFiles(
                    Utils.singletonCloseableIterator(InternalScanFileUtils.getAddFileStatus(file)),
                    ScanStateRow.getPhysicalDataReadSchema(state),
                    Optional.empty())
                .map(FileReadResult::getData);
        Scan.transformPhysicalData(engine, state, file, stored)
            .forEachRemaining(batch -> addRows(batch, rows));
      }
    }
    return rows;
  }

  private static Predicate filter(StructType schema, JsonObject request) {
    String name = request.get("column").getAsString();
    String operator = request.get("operator").getAsString();
    if (operator.startsWith("IS")) {
      return new Predicate(operator.replace(' ', '_'), new Column(name));
    }
    String text = request.get("value").getAsString();
    String number = text.split(" ", -1)[0];
    DataType type = schema.get(name).getDataType();
    Literal value =
        type instanceof DecimalType decimal
            ? Literal.ofDecimal(new BigDecimal(text), decimal.getPrecision(), decimal.getScale())
            : switch (type.toString()) {
              case "byte" -> Literal.ofByte(Byte.parseByte(text));
              case "short" -> Literal.ofShort(Short.parseShort(text));
              case "integer" -> Literal.ofInt(Integer.parseInt(text));
              case "long" -> Literal.ofLong(Long.parseLong(text));
              case "float" -> Literal.ofFloat(Float.parseFloat(text));
              case "double" -> Literal.ofDouble(Double.parseDouble(text));
              case "date" -> Literal.ofDate(Integer.parseInt(number));
              case "timestamp" -> Literal.ofTimestamp(Long.parseLong(number));
              case "timestamp_ntz" -> Literal.ofTimestampNtz(Long.parseLong(number));
              default -> Literal.ofString(text);
            };
    return new Predicate(operator, new Column(name), value);
  }

  private static void addRows(FilteredColumnarBatch batch, List<Object> rows) {
    ColumnarBatch data = batch.getData();
    for (int i = 0; i < data.getSize(); i++) {
      int row = i;
      if (batch.getSelectionVector().map(live -> live.getBoolean(row)).orElse(true)) {
        rows.add(
            struct(
                data.getSchema().fieldNames(),
                field ->
                    value(
                        data.getColumnVector(field),
                        row,
                        data.getSchema().at(field).getDataType())));
      }
    }
  }

  private static Object value(ColumnVector vector, int row, DataType type) {
    if (vector.isNullAt(row)) {
      return null;
    } else if (type instanceof StructType struct) {
      return struct(
          struct.fieldNames(),
          field -> value(vector.getChild(field), row, struct.at(field).getDataType()));
    } else if (type instanceof ArrayType array) {
      var list = vector.getArray(row);
      return IntStream.range(0, list.getSize())
          .mapToObj(i -> value(list.getElements(), i, array.getElementType()))
          .toList();
    } else if (type instanceof MapType entries) {
      var map = vector.getMap(row);
      return IntStream.range(0, map.getSize())
          .mapToObj(
              i ->
                  Arrays.asList(
                      value(map.getKeys(), i, entries.getKeyType()),
                      value(map.getValues(), i, entries.getValueType())))
          .sorted((one, other) -> one.get(0).toString().compareTo(other.get(0).toString()))
          .toList();
    }
    return canonical(
        switch (type.toString()) {
          case "boolean" -> vector.getBoolean(row);
          case "byte" -> vector.getByte(row);
          case "short" -> vector.getShort(row);
          case "integer" -> vector.getInt(row);
          case "long" -> vector.getLong(row);
          case "float" -> vector.getFloat(row);
          case "double" -> vector.getDouble(row);
          case "date" -> vector.getInt(row) + " days";
          case "timestamp" -> vector.getLong(row) + " us UTC";
          case "timestamp_ntz" -> vector.getLong(row) + " us";
          case "string" -> vector.getString(row);
          case "binary" -> vector.getBinary(row);
          default -> (Object) vector.getDecimal(row);
        });
  }
}
