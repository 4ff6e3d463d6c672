package dev.pintail.internal.catalog;

import dev.pintail.internal.catalog.connection.CatalogSession;
import dev.pintail.internal.catalog.connection.CatalogTable;
import dev.pintail.model.Field;
import java.util.List;

public record RawTables(Catalog catalog) {
  public List<Field> plainFields(CatalogSession session, String name) {
    return CatalogTable.storedColumns(session, name, catalog.version());
  }
}
