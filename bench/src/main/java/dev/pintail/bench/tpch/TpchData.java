package dev.pintail.bench.tpch;

import dev.pintail.bench.harness.Database;
import java.io.Serializable;
import java.sql.SQLException;
import java.util.List;

/** TPC-H's tables, as one Parquet file each. */
public record TpchData(String folder, List<String> tables) implements Serializable {
  /** A query for all rows of a table's file. */
  public String source(String table) {
    return "SELECT * FROM read_parquet("
        + Database.literal(folder + "/" + table + ".parquet")
        + ")";
  }

  public void loadInto(Database database) throws SQLException {
    for (String table : tables) {
      database.execute("CREATE TABLE " + table + " AS " + source(table));
    }
  }
}
