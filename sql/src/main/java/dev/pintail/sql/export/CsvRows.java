package dev.pintail.sql.export;

import dev.pintail.model.DuckSql;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.Field;
import dev.pintail.model.LakeException;
import dev.pintail.model.Names;
import dev.pintail.model.Type;
import dev.pintail.model.TypeKind;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Spells rows for a CSV file, whatever the session's settings. */
final class CsvRows {
  private CsvRows() {}

  static String select(List<Field> fields, String query) {
    List<String> texts = new ArrayList<>();
    List<String> cells = new ArrayList<>();
    Set<String> names = new HashSet<>();
    for (Field field : fields) {
      String column = "c" + texts.size();
      Type type = field.type();
      texts.add(
          DuckSql.cast(
                  DuckSql.mapLeaves("q." + Names.quote(field.name()), type, CsvRows::text),
                  Type.VARCHAR)
              + " AS "
              + column);
      boolean numeric =
          type.kind().isInteger() || type.kind().isFloat() || type.kind() == TypeKind.DECIMAL;
      String cell = numeric ? column : Formulas.defuseSql(column);
      String name = Formulas.defuse(field.name());
      if (!names.add(Names.fold(name))) {
        throw new LakeException(
            ErrorCode.UNSUPPORTED,
            "Two columns would both be called %s in CSV. Rename one, or export Parquet."
                .formatted(Names.quote(name)));
      }
      // A lone NULL would be an empty line, which readers skip.
      cells.add(
          (fields.size() == 1 ? "coalesce(" + cell + ", '')" : cell) + " AS " + Names.quote(name));
    }
    return "SELECT %s FROM (SELECT %s FROM (%s\n) q)"
        .formatted(String.join(", ", cells), String.join(", ", texts), query);
  }

  private static String text(String value, Type type) {
    return switch (type.kind()) {
      case FLOAT64 -> DuckSql.toText(value, type);
      case TIMESTAMPTZ ->
          "%s || if(isfinite(%s), '+00', '')".formatted(DuckSql.toText(value, type), value);
      case VARIANT -> DuckSql.cast(DuckSql.cast(value, Type.of(TypeKind.JSON)), Type.VARCHAR);
      default -> DuckSql.cast(value, Type.VARCHAR);
    };
  }
}
