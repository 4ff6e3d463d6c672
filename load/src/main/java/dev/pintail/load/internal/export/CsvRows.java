package dev.pintail.load.internal.export;

import static java.util.stream.Collectors.joining;

import dev.pintail.engine.query.DuckConnection;
import dev.pintail.load.Formulas;
import dev.pintail.load.internal.file.ExportedCsv;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.Field;
import dev.pintail.model.Names;
import dev.pintail.model.Type;
import dev.pintail.model.TypeKind;
import dev.pintail.model.value.DuckSql;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;

/** Writes rows as the CSV that {@link ExportedCsv} reads back, whatever the session's settings. */
final class CsvRows {
  private static final int SAMPLE_ROWS = 1_000;

  private final DuckConnection engine;
  private final List<Field> fields;
  private final boolean guards;

  /** A relation with the text of each field, in the columns c0, c1 and so on. */
  private final String texts;

  CsvRows(DuckConnection engine, List<Field> fields, String query, boolean guards) {
    this.engine = engine;
    this.fields = fields;
    this.guards = guards;
    this.texts =
        IntStream.range(0, fields.size())
            .mapToObj(i -> text(fields.get(i)) + " AS c" + i)
            .collect(joining(", ", "(SELECT ", " FROM (" + query + "\n) q)"));
  }

  Exporter.Written write(Path directory) {
    Path file = directory.resolve(guards ? ExportedCsv.GUARDED_NAME : ExportedCsv.EXACT_NAME);
    String header =
        ExportedCsv.header(
            fields.stream()
                .map(field -> guards ? Formulas.guard(field.name()) : field.name())
                .toList());
    List<String> quoted = columnsToQuote();
    long rows =
        engine.execute(
            "COPY (SELECT %s FROM %s) TO %s (FORMAT csv, HEADER false, PREFIX %s, SUFFIX '\n'%s)"
                .formatted(
                    IntStream.range(0, fields.size())
                        .mapToObj(i -> cell(i) + " AS c" + i)
                        .collect(joining(", ")),
                    texts,
                    DuckSql.literal(file.toString()),
                    DuckSql.literal(header),
                    quoted.isEmpty() ? "" : ", FORCE_QUOTE (" + String.join(", ", quoted) + ")"));
    try {
      if (rows == 0) {
        // The suffix would be an empty line.
        Files.writeString(file, header);
      }
      return new Exporter.Written(file.toString(), rows, Files.size(file), countGuarded());
    } catch (IOException e) {
      throw ErrorCode.STORAGE.error(e, "Cannot write %s: %s", file, e);
    }
  }

  private String cell(int index) {
    String column = "c" + index;
    if (isGuarded(index)) {
      return "if(%s, '''' || %s, %s)".formatted(Formulas.needsGuardSql(column), column, column);
    }
    // A lone NULL is an empty line, which many readers skip. Only text must tell it from "".
    return fields.size() == 1 && showsItsType(index) ? "coalesce(" + column + ", '')" : column;
  }

  private long countGuarded() {
    if (!guards) {
      return 0;
    }
    String counts =
        IntStream.range(0, fields.size())
            .filter(this::isGuarded)
            .mapToObj(i -> "count(*) FILTER " + Formulas.needsGuardSql("c" + i))
            .collect(joining(", "));
    return fields.stream().map(Field::name).filter(Formulas::needsGuard).count()
        + (counts.isEmpty()
            ? 0
            : engine.number("SELECT list_sum([%s]) FROM %s".formatted(counts, texts)));
  }

  /** Those whose values could all be taken for numbers or dates, or one for a footer. */
  private List<String> columnsToQuote() {
    List<String> candidates =
        IntStream.range(0, fields.size())
            .filter(i -> !showsItsType(i))
            .mapToObj(i -> "c" + i)
            .toList();
    Set<String> doubtful = new TreeSet<>(candidates);
    if (!candidates.isEmpty()) {
      engine.forEachRow(
          "SELECT %s FROM %s LIMIT %s".formatted(String.join(", ", candidates), texts, SAMPLE_ROWS),
          row -> {
            for (int i = 0; i < candidates.size(); i++) {
              String text = doubtful.contains(candidates.get(i)) ? row.getString(i + 1) : null;
              if (text != null && ExportedCsv.provesText(text)) {
                doubtful.remove(candidates.get(i));
              }
            }
          });
    }
    if (candidates.contains("c0")
        && engine.text(
                "SELECT 1 FROM %s WHERE regexp_full_match(c0, %s) LIMIT 1"
                    .formatted(texts, DuckSql.literal(ExportedCsv.TOTAL_LABEL)))
            != null) {
      doubtful.add("c0");
    }
    return List.copyOf(doubtful);
  }

  private boolean isGuarded(int index) {
    return guards
        && switch (fields.get(index).type().kind()) {
          case VARCHAR, BLOB, JSON, VARIANT -> true;
          default -> false;
        };
  }

  private boolean showsItsType(int index) {
    TypeKind kind = fields.get(index).type().kind();
    return kind.isInteger()
        || kind.isFloat()
        || kind.isZonelessTimestamp()
        || kind.isZonedTimestamp()
        || Set.of(TypeKind.DECIMAL, TypeKind.BOOLEAN, TypeKind.DATE, TypeKind.TIME).contains(kind);
  }

  private static String text(Field field) {
    return DuckSql.cast(
        DuckSql.mapLeaves("q." + Names.quote(field.name()), field.type(), CsvRows::leafText),
        Type.VARCHAR);
  }

  private static String leafText(String value, Type type) {
    return switch (type.kind()) {
      case FLOAT64 -> DuckSql.toText(value, type);
      case TIMESTAMPTZ ->
          "%s || if(isfinite(%s), '+00', '')".formatted(DuckSql.toText(value, type), value);
      case VARIANT ->
          "CASE WHEN %s IS NOT NULL THEN %s END"
              .formatted(
                  value, DuckSql.cast(DuckSql.cast(value, Type.of(TypeKind.JSON)), Type.VARCHAR));
      default -> DuckSql.cast(value, Type.VARCHAR);
    };
  }
}
