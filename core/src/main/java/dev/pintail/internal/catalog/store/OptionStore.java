package dev.pintail.internal.catalog.store;

import dev.pintail.internal.catalog.connection.CatalogSession;
import dev.pintail.internal.catalog.connection.CatalogTable;
import dev.pintail.internal.catalog.connection.Condition;
import dev.pintail.internal.catalog.connection.Row;
import dev.pintail.internal.catalog.connection.Writes;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.ObjectId;
import dev.pintail.model.OptionKey;
import dev.pintail.model.SchemaId;
import dev.pintail.model.TableId;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Supplier;

/** The rows of {@code ducklake_metadata}. They have no history. */
public final class OptionStore {
  private OptionStore() {}

  public static Supplier<Map<OptionKey, String>> read(CatalogSession session) {
    Map<OptionKey, String> options = new LinkedHashMap<>();
    Row.Visitor add =
        row -> {
          // The first version of the format has no scopes, and must get as far as the version
          // check.
          boolean scoped =
              row.results().getMetaData().getColumnCount() >= 4 && row.optionalText(3) != null;
          ObjectId scope = scoped ? scope(row.text(3), row.number(4)) : null;
          options.put(new OptionKey(row.text(1), scope), row.text(2));
        };
    return session.fillLater(
        Collections.unmodifiableMap(options), "SELECT * FROM ducklake_metadata", add);
  }

  /** For PostgreSQL: the options are these, in the order in which {@link #read} gave them. */
  public static Condition areStill(Map<OptionKey, String> options) {
    StringBuilder text = new StringBuilder();
    options.forEach(
        (option, value) -> {
          if (option.scope() != null) {
            text.append(option.scopeKind()).append(option.scope());
          }
          text.append('\1').append(option.key()).append('\1').append(value).append('\1');
        });
    return Condition.of(
        """
        array_to_string(ARRAY(SELECT concat(scope, scope_id, chr(1), "key", chr(1), value, chr(1))
          FROM ducklake_metadata), '') = ?\
        """,
        text.toString());
  }

  public static void set(Writes writes, OptionKey option, String value) {
    String delete = "DELETE FROM ducklake_metadata WHERE \"key\" = ? AND ";
    String scope = option.scope() == null ? null : option.scopeKind();
    if (scope == null) {
      writes.execute(delete + "scope IS NULL", option.key());
    } else {
      writes.execute(delete + "scope = ? AND scope_id = ?", option.key(), scope, option.scope());
    }
    writes.insert(CatalogTable.METADATA, option.key(), value, scope, option.scope());
  }

  private static ObjectId scope(String text, long id) {
    return switch (text) {
      case "schema" -> new SchemaId(id);
      case "table" -> new TableId(id);
      default ->
          throw ErrorCode.CORRUPT.error(
              "ducklake_metadata has an option with the unknown scope '%s'.", text);
    };
  }
}
