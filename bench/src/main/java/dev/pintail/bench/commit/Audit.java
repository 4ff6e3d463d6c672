package dev.pintail.bench.commit;

import dev.pintail.bench.harness.Database;
import java.io.Serializable;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * How a table differs from what its writers were told.
 *
 * @param surplus rows that are doubled, or whose commit was said to have failed
 */
public record Audit(long lost, long surplus, long repeatedRowIds) implements Serializable {
  public static Audit of(Database lake, List<Long> acknowledged) throws SQLException {
    List<Long> stored = lake.numbers("SELECT id FROM events");
    Set<Long> found = new HashSet<>(stored);
    found.retainAll(new HashSet<>(acknowledged));
    long repeated = lake.numbers("SELECT count(*) - count(DISTINCT rowid) FROM events").get(0);
    return new Audit(acknowledged.size() - found.size(), stored.size() - found.size(), repeated);
  }
}
