package dev.pintail.internal.catalog.store;

import dev.pintail.internal.catalog.connection.CatalogSession;
import dev.pintail.model.CatalogKind;

/**
 * Keeps DuckDB from committing a transaction that began before a snapshot that has since expired.
 * It would not check for conflicts with that snapshot, and might take its id, in the past.
 *
 * <p>Only PostgreSQL lets another writer in while such a transaction is open. That transaction sees
 * old rows but new functions, so the newest expired id is kept in a trigger's function.
 */
public final class ExpiryFence {
  private ExpiryFence() {}

  /**
   * Call it in the transaction that expires snapshots. A role that may not do this does nothing.
   */
  public static void raise(CatalogSession session) {
    if (session.dialect().kind() != CatalogKind.POSTGRES) {
      return;
    }
    record State(boolean permitted, boolean installed, long newestExpired) {}
    State state =
        session.one(
            """
            SELECT has_schema_privilege(current_schema(), 'CREATE')
                AND has_table_privilege('ducklake_snapshot', 'TRIGGER')
                AND NOT EXISTS (SELECT FROM pg_proc WHERE oid = to_regproc('pintail_expiry_fence')
                  AND NOT pg_has_role(proowner, 'USAGE')),
              EXISTS (SELECT FROM pg_trigger WHERE tgname = 'pintail_expiry_fence'
                AND tgrelid = to_regclass('ducklake_snapshot')),
              (SELECT max(snapshot_id) - 1 FROM ducklake_snapshot s WHERE NOT EXISTS (
                SELECT FROM ducklake_snapshot p WHERE p.snapshot_id = s.snapshot_id - 1))
            """,
            row -> new State(row.flag(1), row.flag(2), row.number(3)));
    if (!state.permitted) {
      return;
    }
    // DuckDB tries again, unchecked, if the message has a word such as "conflict".
    session.execute(
        """
        CREATE OR REPLACE FUNCTION pintail_expiry_fence() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN
          IF NEW.snapshot_id <= %s THEN
            RAISE ''Snapshots have expired that are newer than this transaction. Run it again.'';
          END IF;
          RETURN NEW;
        END'
        """
            .formatted(state.newestExpired));
    if (!state.installed) {
      // DuckDB's isolation level, which neither our commits nor a restore have.
      session.execute(
          """
          CREATE TRIGGER pintail_expiry_fence BEFORE INSERT ON ducklake_snapshot FOR EACH ROW
          WHEN (current_setting('transaction_isolation') = 'repeatable read')
          EXECUTE FUNCTION pintail_expiry_fence()
          """);
    }
  }
}
