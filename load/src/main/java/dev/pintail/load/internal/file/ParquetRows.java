package dev.pintail.load.internal.file;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.pintail.engine.query.DuckTypes;
import dev.pintail.engine.query.ExternalFiles;
import dev.pintail.engine.query.Scope;
import dev.pintail.load.internal.file.FileRows.FileColumn;
import dev.pintail.load.internal.file.FileRows.Target;
import dev.pintail.load.internal.value.CellReader;
import dev.pintail.load.internal.value.LoadOptions;
import dev.pintail.model.Field;
import dev.pintail.model.LakeException;
import dev.pintail.model.Names;
import dev.pintail.model.Type;
import dev.pintail.model.TypeKind;
import dev.pintail.model.value.DuckSql;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A Parquet file. Where a column's type is not its target's, each value must come back the same
 * from a cast there and back.
 */
final class ParquetRows extends FileRows {
  private static final Map<String, String> AS_WRITTEN =
      Map.of("hive_partitioning", "false", "binary_as_string", "false");

  private final List<Type> types = new ArrayList<>();

  private final ExternalFiles.Reading reading;

  ParquetRows(InputFile file, LoadOptions options) {
    super(file, options);
    try {
      this.reading =
          ExternalFiles.readExactly(file.engine, file.sql(), AS_WRITTEN).requireAllColumns();
      for (Map.Entry<String, String> column : file.engine.describe("FROM " + reading.guarded())) {
        Type type = DuckTypes.require(column.getValue(), column.getKey());
        types.add(type);
        // Format 1.0 has no zoned nanoseconds, which pandas writes even for whole seconds.
        Type storable =
            type.mapLeaves(leaf -> leaf.kind().isZonedTimestamp() ? Type.TIMESTAMPTZ : leaf);
        columns.add(new FileColumn(column.getKey(), storable, null));
      }
      this.rowCount = file.engine.number("SELECT count(*) FROM " + reading.guarded());
    } catch (LakeException e) {
      throw e.code().error(e, "Cannot read %s as Parquet. %s", file.name(), e.getMessage());
    }
  }

  /**
   * The engine's hash may change with its version. A file then counts as changed, which is safe.
   */
  @Override
  Map<Long, String> digests(Set<Long> counts) {
    List<String> names = new ArrayList<>();
    List<String> hashes = new ArrayList<>();
    for (FileColumn column : columns) {
      Type type = requireNonNull(column.type());
      String value = "c" + names.size();
      names.add(column.name() + " " + type);
      // The hash of these would take some different values for equal.
      boolean asText = type.isNested() || type.kind() == TypeKind.INTERVAL;
      hashes.add("hash(%s)".formatted(asText ? DuckSql.toText(value, type) : value));
      if (type.kind().isFloat()) {
        hashes.add("signbit(" + value + ")");
      }
    }
    List<Long> ends = List.copyOf(counts);
    Map<Long, String> digests = new HashMap<>();
    file.engine.forEachRow(
        "SELECT %s FROM (SELECT n, hash(hash(n, %s)) AS h FROM (SELECT row_number() OVER () AS n, * FROM %s))"
            .formatted(
                ends.stream()
                    .map("CAST(sum(h) FILTER (n <= %s) AS VARCHAR)"::formatted)
                    .collect(joining(", ")),
                String.join(", ", hashes),
                numbered(reading.call())),
        row -> {
          for (int i = 0; i < ends.size(); i++) {
            digests.put(ends.get(i), RowDigest.ofSum(row.getString(i + 1), names));
          }
        });
    return digests;
  }

  @Override
  String query(Scope scope, List<Target> targets) {
    String rows = numbered(reading.guarded());
    List<String> values = new ArrayList<>();
    for (int i = 0; i < targets.size(); i++) {
      Target target = targets.get(i);
      Conversion conversion = conversion("c" + i, types.get(i), target.type());
      String bad =
          target.required()
              ? "(c%s IS NULL OR %s)".formatted(i, conversion.changes)
              : conversion.changes;
      if (!bad.equals("false")) {
        requireNone(i, rows, bad, target, conversion.advice);
      }
      values.add(conversion.value);
    }
    return "SELECT %s FROM %s".formatted(String.join(", ", values), rows);
  }

  @Override
  String place(long row) {
    return file.name() + ", row " + (row + 1);
  }

  /** An item of FROM, with its columns named c0, c1 and so on. */
  private String numbered(String rows) {
    return IntStream.range(0, columns.size())
        .mapToObj(i -> "c" + i)
        .collect(joining(", ", rows + " p(", ")"));
  }

  /** SQL for the new value, and for whether that differs from the old. */
  private record Conversion(String value, String changes, String advice) {}

  private Conversion conversion(String value, Type from, Type to) {
    if (from.equals(to)) {
      return new Conversion(value, "false", "");
    }
    ZoneId zone = options.timezone();
    boolean crossesZones =
        CellReader.isDated(from.kind())
            && CellReader.isDated(to.kind())
            && from.kind().isZonedTimestamp() != to.kind().isZonedTimestamp();
    if (crossesZones && zone != null) {
      String name = zone.normalized().equals(ZoneOffset.UTC) ? "UTC" : zone.getId();
      return inZone(value, from, to, DuckSql.literal(name));
    }
    // Impala and old Hive write text as plain bytes. A cast would escape them.
    if (from.equals(Type.BLOB) && to.equals(Type.VARCHAR)) {
      String text = "TRY(decode(%s))".formatted(value);
      return new Conversion(
          text, "(%s IS NOT NULL AND %s IS NULL)".formatted(value, text), " It is not UTF-8.");
    }
    if (from.equals(Type.VARCHAR) && to.equals(Type.BLOB)) {
      return new Conversion("encode(%s)".formatted(value), "false", "");
    }
    if (!areAlike(from, to)) {
      String advice =
          crossesZones
              ? " Only one of them has a time zone: give --timezone, as in --timezone UTC."
              : from.kind() == to.kind() ? " To add fields, give --evolve." : "";
      return new Conversion(DuckSql.cast("NULL", to), value + " IS NOT NULL", advice);
    }
    String converted = tryCast(value, to);
    String changed = ExternalFiles.isChangedByCast(value, from, to);
    return new Conversion(converted, differs(tryCast(converted, from), value, changed), "");
  }

  private static String differs(String back, String value, String orElse) {
    return "(%s IS DISTINCT FROM %s OR %s)".formatted(back, value, orElse);
  }

  private static Conversion inZone(String value, Type from, Type to, String zone) {
    boolean zoned = from.kind().isZonedTimestamp();
    String there =
        "timezone(%s, %s)"
            .formatted(zone, tryCast(value, zoned ? Type.TIMESTAMPTZ : Type.TIMESTAMP));
    String converted = tryCast(there, to);
    if (zoned) {
      String rounded =
          tryCast(tryCast(value, Type.TIMESTAMPTZ), from) + " IS DISTINCT FROM " + value;
      return new Conversion(
          converted, differs(tryCast(converted, Type.TIMESTAMP), there, rounded), "");
    }
    String repeated =
        Stream.of(30, 60, 120)
            .map(minutes -> "timezone(%s, %s - to_minutes(%s))".formatted(zone, there, minutes))
            .collect(joining(", ", "(isfinite(" + value + ") AND " + value + " IN (", "))"));
    String back = tryCast("timezone(%s, %s)".formatted(zone, there), from);
    return new Conversion(
        converted, differs(back, value, repeated), " The clocks may have changed at that time.");
  }

  /** Whether a value that survives the casts also keeps its meaning. */
  private static boolean areAlike(Type from, Type to) {
    if (from.kind() == TypeKind.STRUCT && to.kind() == TypeKind.STRUCT) {
      return from.fields().stream().allMatch(field -> hasAlike(to, field));
    }
    if (from.isNested() || to.isNested()) {
      return from.kind() == to.kind()
          && IntStream.range(0, from.fields().size())
              .allMatch(i -> areAlike(from.fieldType(i), to.fieldType(i)));
    }
    return from.kind() == TypeKind.VARCHAR
        || to.kind() == TypeKind.VARCHAR
        || family(from.kind()) == family(to.kind());
  }

  private static boolean hasAlike(Type struct, Field field) {
    return struct.fields().stream()
        .anyMatch(
            other ->
                Names.same(field.name(), other.name()) && areAlike(field.type(), other.type()));
  }

  private static TypeKind family(TypeKind kind) {
    if (CellReader.isNumeric(kind)) {
      return TypeKind.DECIMAL;
    }
    if (CellReader.isDated(kind)) {
      return kind.isZonedTimestamp() ? TypeKind.TIMESTAMPTZ : TypeKind.TIMESTAMP;
    }
    return kind == TypeKind.TIME_NS ? TypeKind.TIME : kind;
  }

  private void requireNone(int column, String rows, String bad, Target target, String advice) {
    if (file.engine.text("SELECT 1 FROM %s WHERE %s LIMIT 1".formatted(rows, bad)) == null) {
      return;
    }
    file.engine.forEachRow(
        "SELECT n, CAST(c%s AS VARCHAR) FROM (SELECT row_number() OVER () - 1 AS n, c%s FROM %s) WHERE %s ORDER BY n LIMIT 1"
            .formatted(column, column, rows, bad),
        row -> {
          String text = row.getString(2);
          String problem = VALUE_REQUIRED;
          if (text != null) {
            String change = CellReader.wouldChange(text, target.type()).getMessage();
            problem = "The %s %s%s".formatted(types.get(column), change, advice);
          }
          String name = Names.quote(columns.get(column).name());
          throw CellReader.invalid(
              "%s, column %s: %s".formatted(place(row.getLong(1)), name, problem));
        });
    throw file.changed();
  }

  private static String tryCast(String value, Type type) {
    return "TRY_CAST(%s AS %s)".formatted(value, type.sql());
  }
}
