package dev.pintail.bench.tpch;

import dev.pintail.bench.harness.Database;
import dev.pintail.bench.harness.Scratch;
import io.trino.tpch.TpchColumn;
import io.trino.tpch.TpchEntity;
import io.trino.tpch.TpchTable;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Objects;
import java.util.stream.Collectors;

/** Writes TPC-H's tables as Parquet. */
public final class TpchGenerator {
  private TpchGenerator() {}

  /** Generates the files that the folder does not have yet. */
  public static TpchData fill(Path folder, double scale) throws IOException, SQLException {
    Files.createDirectories(folder);
    for (TpchTable<?> table : TpchTable.getTables()) {
      Path file = folder.resolve(table.getTableName() + ".parquet");
      if (!Files.exists(file)) {
        generate(table, scale, file);
      }
    }
    return new TpchData(
        folder.toString(), TpchTable.getTables().stream().map(TpchTable::getTableName).toList());
  }

  private static void generate(TpchTable<?> table, double scale, Path file)
      throws IOException, SQLException {
    try (Scratch scratch = Scratch.under(Objects.requireNonNull(file.getParent()));
        Database engine = Database.bareEngine()) {
      Path text = scratch.path().resolve("rows.txt");
      try (Writer out = Files.newBufferedWriter(text)) {
        for (TpchEntity row : table.createGenerator(scale, 1, 1)) {
          String line = row.toLine();
          // Each line ends with a separator.
          out.append(line, 0, line.length() - 1).append('\n');
        }
      }
      String columns =
          table.getColumns().stream()
              .map(column -> column.getColumnName() + ": " + Database.literal(sqlType(column)))
              .collect(Collectors.joining(", "));
      Path finished = scratch.path().resolve("rows.parquet");
      engine.execute(
          "COPY (FROM read_csv(%s, delim = '|', header = false, auto_detect = false, columns = {%s})) TO %s"
              .formatted(
                  Database.literal(text.toString()),
                  columns,
                  Database.literal(finished.toString())));
      Files.move(finished, file);
    }
  }

  private static String sqlType(TpchColumn<?> column) {
    return switch (column.getType().getBase()) {
      case IDENTIFIER -> "BIGINT";
      case INTEGER -> "INTEGER";
      case DATE -> "DATE";
      case DOUBLE -> "DECIMAL(15, 2)";
      case VARCHAR -> "VARCHAR";
    };
  }
}
