package dev.pintail.engine.internal.write;

import static java.util.stream.Collectors.joining;

import dev.pintail.engine.internal.duckdb.EngineErrors;
import dev.pintail.engine.query.DuckConnection;
import dev.pintail.engine.query.DuckTypes;
import dev.pintail.engine.query.Output;
import dev.pintail.engine.query.Scope;
import dev.pintail.model.Column;
import dev.pintail.model.ColumnDefault;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.LakeException;
import dev.pintail.model.Names;
import dev.pintail.model.Table;
import dev.pintail.model.Type;
import dev.pintail.model.TypeKind;
import dev.pintail.model.value.DuckSql;
import dev.pintail.model.value.Widening;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import org.apache.arrow.c.ArrowArrayStream;
import org.apache.arrow.c.Data;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.duckdb.DuckDBConnection;

/** Presents Arrow batches as rows of a table, without copying them. */
public final class ArrowInput {
  private static final String VIEW = Scope.PREFIX + "arrow";

  private ArrowInput() {}

  public static String select(
      DuckConnection connection,
      Table table,
      ArrowReader batches,
      BufferAllocator allocator,
      ArrowArrayStream stream) {
    Data.exportArrayStream(allocator, batches, stream);
    try {
      connection.jdbc().unwrap(DuckDBConnection.class).registerArrowStream(VIEW, stream);
      Map<Long, String> sources = new HashMap<>();
      for (Map.Entry<String, String> field : connection.describe("FROM " + VIEW)) {
        Column column = table.column(field.getKey());
        if (!DuckTypes.parse(field.getValue())
            .filter(type -> fits(type, column.type()))
            .isPresent()) {
          throw new LakeException(
              ErrorCode.INVALID_VALUE,
              "Column \"%s\" is %s, which cannot take every value of the batches' %s."
                  .formatted(column.name(), column.type(), field.getValue()));
        }
        sources.put(column.id(), "a." + Names.quote(field.getKey()));
      }
      return table.columns().stream()
          .map(
              column -> {
                ColumnDefault fallback = column.defaultValue();
                return DuckSql.cast(
                        sources.getOrDefault(
                            column.id(), fallback == null ? "NULL" : fallback.sql()),
                        column.type())
                    + " AS "
                    + Output.nameFor(column);
              })
          .collect(joining(", ", "SELECT ", " FROM " + VIEW + " a"));
    } catch (SQLException e) {
      stream.release();
      throw EngineErrors.translate(e);
    } catch (RuntimeException e) {
      stream.release();
      throw e;
    }
  }

  private static boolean fits(Type from, Type to) {
    if (from.isNested() && from.kind() == to.kind()) {
      return from.fields().stream()
          .allMatch(
              field ->
                  to.fields().stream()
                      .anyMatch(
                          wanted ->
                              Names.same(wanted.name(), field.name())
                                  && fits(field.type(), wanted.type())));
    }
    // Arrow has no type of its own for these, and the cast checks each value.
    boolean fromText =
        from.kind() == TypeKind.VARCHAR
            && (to.kind() == TypeKind.JSON || to.kind() == TypeKind.UUID);
    return fromText || Widening.isAllowed(from, to);
  }
}
