package dev.pintail.internal.catalog.store;

import dev.pintail.internal.catalog.connection.CatalogSession;
import dev.pintail.internal.catalog.connection.CatalogTable;
import dev.pintail.internal.catalog.connection.Writes;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.LakeException;
import dev.pintail.model.Names;
import dev.pintail.model.OptionKey;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** The rows of {@code ducklake_metadata}. They have no history. */
public final class OptionStore {
  private OptionStore() {}

  public static Supplier<Map<OptionKey, String>> read(CatalogSession session) {
    // The first version of the format has no scopes, and must get as far as the version check.
    Supplier<List<Map.Entry<OptionKey, String>>> rows =
        session.queryLater(
            "SELECT * FROM ducklake_metadata",
            row -> {
              boolean scoped =
                  row.results().getMetaData().getColumnCount() >= 4 && row.optionalText(3) != null;
              return Map.entry(
                  scoped
                      ? new OptionKey(row.text(1), scope(row.text(3)), row.number(4))
                      : OptionKey.global(row.text(1)),
                  row.text(2));
            });
    return () -> {
      Map<OptionKey, String> options = new LinkedHashMap<>();
      rows.get().forEach(row -> options.put(row.getKey(), row.getValue()));
      return Collections.unmodifiableMap(options);
    };
  }

  public static void set(Writes writes, OptionKey option, String value) {
    if (option.scope() == OptionKey.Scope.GLOBAL) {
      writes.execute(
          "DELETE FROM ducklake_metadata WHERE \"key\" = ? AND scope IS NULL", option.key());
      writes.insert(CatalogTable.METADATA, option.key(), value, null, null);
    } else {
      String scope = Names.fold(option.scope().name());
      writes.execute(
          "DELETE FROM ducklake_metadata WHERE \"key\" = ? AND scope = ? AND scope_id = ?",
          option.key(),
          scope,
          option.scopeId());
      writes.insert(CatalogTable.METADATA, option.key(), value, scope, option.scopeId());
    }
  }

  private static OptionKey.Scope scope(String text) {
    return switch (text) {
      case "schema" -> OptionKey.Scope.SCHEMA;
      case "table" -> OptionKey.Scope.TABLE;
      default ->
          throw new LakeException(
              ErrorCode.CORRUPT,
              "ducklake_metadata has an option with the unknown scope '%s'.".formatted(text));
    };
  }
}
