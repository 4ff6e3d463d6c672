package dev.pintail.internal.catalog.connection;

/** The schema that holds a catalog's tables. */
public final class MetadataSchema {
  private MetadataSchema() {}

  public static void createIfMissing(CatalogSession session) {
    session.dialect().createSchemaIfMissing(session);
  }

  public static void requireUsable(CatalogSession session) {
    session.dialect().requireUsableSchema(session);
  }
}
