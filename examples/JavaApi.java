import dev.pintail.Lake;
import dev.pintail.engine.Engine;
import dev.pintail.engine.Scan;
import dev.pintail.model.ColumnSpec;
import dev.pintail.model.Filter;
import dev.pintail.model.TableName;
import dev.pintail.model.Type;
import java.io.IOException;
import java.nio.file.Files;
import java.time.LocalDate;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Creates a lake in a new temporary directory, changes it and reads its history, with no SQL.
 *
 * <pre>java -cp cli/target/pintail.jar examples/JavaApi.java</pre>
 */
public final class JavaApi {
  private static final TableName COUNTS = TableName.of("counts");
  private static final LocalDate FIRST_DAY = LocalDate.of(2026, 1, 1);

  public static void main(String[] args) throws IOException {
    String location = "sqlite:" + Files.createTempDirectory("pintail").resolve("birds.db");
    try (Lake lake = Lake.open(location);
        Engine engine = Engine.start()) {
      // The table and its first rows become one snapshot. This many rows go to a Parquet file.
      lake.transact(
          transaction -> {
            transaction.createTable(
                COUNTS,
                List.of(
                    ColumnSpec.of("day", Type.DATE).notNull(),
                    ColumnSpec.of("species", Type.VARCHAR),
                    ColumnSpec.of("birds", Type.INT32)));
            engine.append(
                transaction,
                COUNTS,
                IntStream.range(0, 365)
                    .mapToObj(day -> List.of(FIRST_DAY.plusDays(day), "teal", day % 40))
                    .toList());
          });
      long loaded = lake.latest().snapshot().id();

      // Small changes stay in the catalog, and write no file.
      lake.transact(
          transaction -> {
            engine.append(transaction, COUNTS, List.of(List.of(FIRST_DAY, "pintail", 120)));
            engine.delete(transaction, COUNTS, Filter.equalTo("birds", 0));
          });

      Scan counts = engine.scan(lake.latest(), COUNTS);
      counts
          .where(Filter.greaterThan("birds", 100))
          .select("species", "birds")
          .forEach(row -> System.out.println("Large flock: " + row));
      System.out.println("Rows now: " + counts.count());

      // A checkpoint moves those changes to files, and keeps history.
      engine.checkpoint(lake);
      System.out.println(
          "Rows at first: " + engine.scan(lake.history().at(loaded), COUNTS).count());
    }
    System.out.println("Look inside with: ./pintail " + location);
  }
}
