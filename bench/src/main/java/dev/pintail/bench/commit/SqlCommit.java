package dev.pintail.bench.commit;

import dev.pintail.bench.harness.Contender;
import dev.pintail.bench.harness.Database;
import dev.pintail.bench.harness.LakeAddress;
import dev.pintail.bench.harness.Operation;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;

/** An auto-committed INSERT, through Pintail's driver or the reference's. */
public final class SqlCommit implements Operation {
  private final Database lake;
  private final long seededSnapshot;
  private final Statement statement;
  private final boolean prepared;

  public SqlCommit(Contender contender, LakeAddress address, boolean prepared) throws SQLException {
    lake = Database.open(contender, address);
    Events.seed(lake);
    seededSnapshot = Events.latestSnapshot(lake);
    statement =
        prepared
            ? lake.connection().prepareStatement("INSERT INTO events VALUES (?, ?, ?)")
            : lake.connection().createStatement();
    this.prepared = prepared;
  }

  @Override
  public void run(long id) throws SQLException {
    if (prepared) {
      PreparedStatement insert = (PreparedStatement) statement;
      insert.setLong(1, id);
      insert.setLong(2, Events.amount(id));
      insert.setString(3, Events.NOTE);
      insert.executeUpdate();
    } else {
      statement.executeUpdate(Events.insert(id));
    }
  }

  @Override
  public void verify(long commits) throws SQLException {
    Events.verify(lake, seededSnapshot, commits);
  }

  @Override
  public void close() throws SQLException {
    lake.close();
  }
}
