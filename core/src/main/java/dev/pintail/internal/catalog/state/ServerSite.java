package dev.pintail.internal.catalog.state;

import dev.pintail.internal.catalog.connection.CatalogSession;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/**
 * A catalog in PostgreSQL. A dump or a cloned database gets new object ids, but a physical copy
 * keeps them all. What it loses are the server's counts of rows written, which only a clean restart
 * keeps. All facts are the server's own, so neither a host's name nor a pooler changes them.
 */
final class ServerSite implements Site {
  private static final String CLUSTER = "server_identifier";
  private static final String STARTED = "server_started";
  private static final String ADDRESS = "server_address";
  private static final String PORT = "server_port";
  private static final String DIRECTORY = "server_directory";

  private static final String LOOPBACK = "loopback of ";
  private static final String MAYBE_A_COPY =
      "its PostgreSQL server may be a physical copy, such as a base backup or a promoted standby";

  private final CatalogSession session;
  private final Map<String, String> facts = new HashMap<>();

  ServerSite(CatalogSession session) {
    this.session = session;
    boolean mayAsk =
        session.finds("SELECT WHERE has_function_privilege('pg_control_system()', 'EXECUTE')");
    String cluster = "SELECT system_identifier FROM pg_control_system()";
    facts.put(CLUSTER, mayAsk ? session.texts(cluster).get(0) : "");
    // pg_settings leaves out the directory for a role that may not see it.
    session.forEach(
        """
        SELECT CAST(extract(epoch FROM pg_postmaster_start_time()) * 1000 AS BIGINT),
          (SELECT host(a) FROM inet_server_addr() a WHERE NOT (a <<= '127.0.0.0/8' OR a = '::1')),
          current_setting('port'), (SELECT setting FROM pg_settings WHERE name = 'data_directory')
        """,
        row -> {
          facts.put(STARTED, row.text(1));
          facts.put(ADDRESS, row.text(2).isEmpty() ? LOOPBACK + hostName() : row.text(2));
          facts.put(PORT, row.text(3));
          facts.put(DIRECTORY, row.text(4));
        });
  }

  static String databaseId(CatalogSession session) {
    return session.one(
        "SELECT oid || '.' || CAST(CAST('pintail_origin' AS regclass) AS oid) FROM pg_database"
            + " WHERE datname = current_database()",
        row -> row.text(1));
  }

  @Override
  public String incarnation() {
    return facts.get(STARTED)
        + session.texts(
            "SELECT oid || '.' || CAST(CAST('ducklake_metadata' AS regclass) AS oid) FROM"
                + " pg_database WHERE datname = current_database()");
  }

  @Override
  public Map<String, String> facts() {
    return facts;
  }

  @Override
  public Optional<String> difference(Origin origin, Map<String, String> recorded) {
    // Clearing the id was how a restored catalog was claimed before there was a record.
    if (recorded.isEmpty()
        && origin.databaseId() == null
        && hasCounted("updated", StateTable.ORIGIN)) {
      return Optional.empty();
    }
    // Two new servers that a dump is restored to give out the same object ids.
    if (!databaseId(session).equals(origin.databaseId())
        || !agrees(CLUSTER, recorded).orElse(true)) {
      return Optional.of("it is a copy, restored from a dump or cloned");
    }
    boolean sameServer =
        recorded.isEmpty()
            ? hasCounted("inserted", StateTable.ORIGIN) || wasCreatedSinceStart()
            : isRecordedServer(recorded);
    return sameServer ? Optional.empty() : Optional.of(MAYBE_A_COPY);
  }

  private boolean isRecordedServer(Map<String, String> recorded) {
    if (agrees(STARTED, recorded).orElse(false)) {
      return true;
    }
    Optional<Boolean> directory = agrees(DIRECTORY, recorded);
    boolean samePort = agrees(PORT, recorded).orElse(false);
    if (hasCounted("inserted", StateTable.OWNER)) {
      // A clean restart, perhaps at another address, unless the stopped server's files were copied.
      return directory.orElse(samePort);
    }
    // A crash loses the counts too, but the server comes back where it was.
    return samePort
        && agrees(ADDRESS, recorded).orElse(false)
        && directory.orElse(!facts.getOrDefault(ADDRESS, "").startsWith(LOOPBACK));
  }

  /** Empty if the fact was or is unknown. */
  private Optional<Boolean> agrees(String fact, Map<String, String> recorded) {
    String then = recorded.getOrDefault(fact, "");
    String now = facts.getOrDefault(fact, "");
    return then.isEmpty() || now.isEmpty() ? Optional.empty() : Optional.of(then.equals(now));
  }

  /** Every machine has the same loopback address. Java's own look-up would wait for DNS. */
  private static String hostName() {
    try {
      return Files.readString(Path.of("/proc/sys/kernel/hostname")).strip();
    } catch (IOException notLinux) {
      return "this machine";
    }
  }

  private boolean hasCounted(String change, StateTable table) {
    return session.finds(
        "SELECT WHERE pg_stat_get_tuples_%s(CAST('%s' AS regclass)) > 0"
            .formatted(change, table.sqlName()));
  }

  /** The counts of a connection reach the server's only after some seconds. */
  private boolean wasCreatedSinceStart() {
    return session.finds(
        "SELECT FROM ducklake_snapshot WHERE snapshot_id = 0 AND snapshot_time >"
            + " pg_postmaster_start_time()");
  }
}
