package dev.pintail.internal.catalog.connection;

import dev.pintail.model.CatalogKind;
import java.util.stream.Stream;

/** Whichever role adds a table to a PostgreSQL catalog, the lake's other roles can use it. */
public final class TableRights {
  private static final String DATA_FILES =
      "FROM pg_class WHERE oid = CAST('ducklake_data_file' AS regclass)";

  /** Only its owner may drop a table, so an administrator hands it to the lake's. */
  private static final String OWNER =
      """
      SELECT format('ALTER TABLE %%I OWNER TO %%I', CAST(? AS text), pg_get_userbyid(relowner)) %s
        AND pg_get_userbyid(relowner) <> current_user AND pg_has_role(relowner, 'USAGE')
        AND pg_has_role(relowner,
          CASE WHEN CAST(current_setting('server_version_num') AS int) < 160000 THEN 'MEMBER' ELSE 'SET' END)
        AND has_schema_privilege(relowner, relnamespace, 'CREATE')
      """
          .formatted(DATA_FILES);

  private static final String GRANTS =
      """
      SELECT format('GRANT %%s ON %%I TO %%s', (entry).privilege_type, CAST(? AS text),
        CASE (entry).grantee WHEN 0 THEN 'PUBLIC' ELSE quote_ident(pg_get_userbyid((entry).grantee)) END)
      FROM (SELECT relowner, aclexplode(coalesce(relacl, acldefault('r', relowner))) AS entry %s) acl
      WHERE (entry).privilege_type IN ('SELECT', 'INSERT', 'UPDATE', 'DELETE')
        AND NOT ((entry).grantee = relowner AND pg_get_userbyid(relowner) = current_user)
      """
          .formatted(DATA_FILES);

  private TableRights() {}

  /** Gives a new table the grants of {@code ducklake_data_file}, and if it may, the owner. */
  public static void matchLake(CatalogSession session, String table) {
    if (session.dialect().kind() == CatalogKind.POSTGRES) {
      Stream.of(OWNER, GRANTS)
          .map(sql -> session.queryLater(sql, row -> row.text(1), table))
          .toList()
          .forEach(statements -> statements.get().forEach(session::execute));
    }
  }
}
