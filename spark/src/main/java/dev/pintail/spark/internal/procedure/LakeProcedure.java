package dev.pintail.spark.internal.procedure;

import dev.pintail.model.Field;
import dev.pintail.model.Names;
import dev.pintail.model.RowSet;
import dev.pintail.model.TableName;
import dev.pintail.model.Type;
import dev.pintail.model.TypeKind;
import dev.pintail.procedure.Arguments;
import dev.pintail.procedure.Procedure;
import dev.pintail.procedure.Procedures;
import dev.pintail.spark.internal.lake.SparkLake;
import dev.pintail.spark.internal.read.RowSetScan;
import dev.pintail.spark.internal.table.TableNames;
import dev.pintail.spark.internal.types.SparkTypes;
import dev.pintail.spark.internal.types.SparkValues;
import dev.pintail.spark.internal.write.SparkJobRunner;
import dev.pintail.transaction.Transaction;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.connector.catalog.procedures.BoundProcedure;
import org.apache.spark.sql.connector.catalog.procedures.ProcedureParameter;
import org.apache.spark.sql.connector.catalog.procedures.UnboundProcedure;
import org.apache.spark.sql.connector.read.Scan;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * A procedure of the core, as Spark calls it. Every parameter defaults to NULL, and a table is one
 * argument, {@code table}, which may hold its schema.
 */
public record LakeProcedure(SparkLake lake, Procedure procedure) implements UnboundProcedure {
  private static final Map<String, String> RENAMED =
      Map.of("table_name", "table", "schema_name", "schema");

  /** All but the one that describes a transaction: in Spark each call is its own. */
  public static List<LakeProcedure> all(SparkLake lake) {
    return Procedures.core().stream()
        .filter(procedure -> !procedure.name().equals("set_commit_message"))
        .map(procedure -> new LakeProcedure(lake, procedure))
        .toList();
  }

  @Override
  public String name() {
    return procedure.name();
  }

  @Override
  public String description() {
    return procedure.description();
  }

  /**
   * An object of its own, or Spark may take the call as bound before it has filled in the defaults.
   */
  @Override
  public BoundProcedure bind(StructType given) {
    List<Field> fields = new ArrayList<>();
    for (Procedure.Parameter parameter : procedure.parameters()) {
      Type type = parameter.type();
      if (type.kind() == TypeKind.VARIANT) {
        type = isNumber(given, parameter.name(), fields.size()) ? Type.INT64 : Type.TIMESTAMPTZ;
      }
      fields.add(new Field(sparkName(parameter), type));
    }
    return new BoundProcedure() {
      @Override
      public String name() {
        return procedure.name();
      }

      @Override
      public ProcedureParameter[] parameters() {
        return fields.stream()
            .map(
                field ->
                    ProcedureParameter.in(field.name(), SparkTypes.toSpark(field.type()))
                        .defaultValue("NULL")
                        .build())
            .toArray(ProcedureParameter[]::new);
      }

      @Override
      public boolean isDeterministic() {
        return false;
      }

      @Override
      public Iterator<Scan> call(InternalRow row) {
        Map<String, Object> values = new HashMap<>();
        for (int i = 0; i < fields.size(); i++) {
          Object value = SparkValues.get(row, i, fields.get(i).type());
          if (value != null) {
            values.put(fields.get(i).name(), value);
          }
        }
        RowSet result = run(lake::begin, withTableSplit(values));
        return result.fields().isEmpty()
            ? Collections.emptyIterator()
            : List.<Scan>of(new RowSetScan(result)).iterator();
      }
    };
  }

  /**
   * The arguments go by Spark's names. Counts come back as BIGINT, however wide they are in SQL.
   */
  public RowSet run(Supplier<Transaction> begin, Map<String, ?> values) {
    Map<String, Object> arguments = new HashMap<>();
    for (Procedure.Parameter parameter : procedure.parameters()) {
      Optional.ofNullable(values.get(sparkName(parameter)))
          .ifPresent(value -> arguments.put(parameter.name(), value));
    }
    RowSet result =
        procedure.runAlone(
            lake.lake(), lake.name(), begin, new SparkJobRunner(lake), Arguments.of(arguments));
    return new RowSet(
        result.fields().stream().map(LakeProcedure::narrowed).toList(),
        result.rows().stream()
            .map(row -> row.stream().map(LakeProcedure::narrowedValue).toList())
            .toList());
  }

  private Map<String, Object> withTableSplit(Map<String, Object> values) {
    if (values.get("table") instanceof String text) {
      Arguments.of(values).requireAtMostOne("table", "schema");
      TableName table = TableNames.parse(lake.name(), text);
      values.putAll(Map.of("table", table.name(), "schema", table.schema()));
    }
    return values;
  }

  private static String sparkName(Procedure.Parameter parameter) {
    return RENAMED.getOrDefault(parameter.name(), parameter.name());
  }

  /** Spark calls an argument that was given by its place {@code param0} and so on. */
  private static boolean isNumber(StructType given, String name, int place) {
    return Arrays.stream(given.fields())
        .filter(field -> Names.same(field.name(), name) || field.name().equals("param" + place))
        .map(StructField::dataType)
        .anyMatch(NumericType.class::isInstance);
  }

  private static Field narrowed(Field field) {
    return field.type().kind().isInteger() ? new Field(field.name(), Type.INT64) : field;
  }

  private static @Nullable Object narrowedValue(@Nullable Object value) {
    return value instanceof BigInteger number ? number.longValueExact() : value;
  }
}
