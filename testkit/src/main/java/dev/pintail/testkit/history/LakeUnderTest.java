package dev.pintail.testkit.history;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;

/**
 * A lake that does not exist yet, and the way to reach it.
 *
 * @param location what follows {@code ducklake:} in ATTACH
 * @param setUp statements that each connection runs before it attaches the lake
 */
public record LakeUnderTest(
    String location, String dataPath, List<String> setUp, ConnectionSource connections) {

  /**
   * Opens connections in auto-commit mode, with nothing attached as {@code lake}. The two clients
   * may share a database; if they do not, each has caches that the other can make stale.
   */
  @FunctionalInterface
  public interface ConnectionSource {
    Connection open(Client client) throws SQLException;
  }

  String attachSql() {
    return "ATTACH IF NOT EXISTS 'ducklake:%s' AS lake (DATA_PATH '%s')"
        .formatted(location.replace("'", "''"), dataPath.replace("'", "''"));
  }
}
