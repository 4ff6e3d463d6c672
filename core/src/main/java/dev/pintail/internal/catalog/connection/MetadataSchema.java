package dev.pintail.internal.catalog.connection;

import dev.pintail.model.CatalogKind;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.LakeException;

/** The schema that holds a catalog's tables. */
public final class MetadataSchema {
  private MetadataSchema() {}

  /** PostgreSQL wants the right to create schemas even where IF NOT EXISTS has nothing to do. */
  public static void createIfMissing(CatalogSession session) {
    if (session.dialect().kind() != CatalogKind.POSTGRES
        || session.query("SELECT current_schema() IS NULL", row -> row.flag(1)).get(0)) {
      session.dialect().createNamespace().forEach(session::execute);
    }
  }

  /** To a role that may not use a schema, a lake in it looks like none. */
  public static void requireUsable(CatalogSession session) {
    if (session.dialect().kind() != CatalogKind.POSTGRES) {
      return;
    }
    for (String lack :
        session.query(
            """
            SELECT format('the role %I has no USAGE on the schema %I', current_user, nspname)
            FROM pg_namespace WHERE NOT has_schema_privilege(oid, 'USAGE')
              AND nspname = CAST((parse_ident(current_setting('search_path')))[1] AS name)
            """,
            row -> row.text(1))) {
      throw new LakeException(
          ErrorCode.PERMISSION,
          "The catalog %s denied access: %s.".formatted(session.dialect().description(), lack));
    }
  }
}
