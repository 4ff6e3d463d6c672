package dev.pintail.testkit.history;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/**
 * Runs random histories of writes, DDL, transactions and maintenance on a lake, over JDBC, and
 * checks it against an in-memory model after each step.
 */
public final class HistoryRunner {
  private static final int STEPS = 40;

  private HistoryRunner() {}

  /**
   * Runs the history that a seed stands for.
   *
   * @throws AssertionError with the seed and a script, if the lake fails or differs from the model.
   *     {@code pintail -f} runs the script, unless its second connection acts while the first has a
   *     transaction open or the reverse; {@link #replay} runs any.
   */
  public static void run(LakeUnderTest lake, long seed) {
    run(lake, seed, () -> {});
  }

  static void run(LakeUnderTest lake, long seed, WatchedHistory.Watcher watcher) {
    List<String> script = new ArrayList<>();
    try (Clients clients = new Clients(lake, script)) {
      clients.connect();
      new History(clients, seed).run(STEPS, watcher);
    } catch (SQLException | Mismatch e) {
      throw new AssertionError(
          "Seed %s failed on %s: %s%n%s%n"
              .formatted(seed, lake.location(), e.getMessage(), String.join("\n", script)),
          e);
    }
  }

  /** Runs the script of a failure, one statement to a line, and prints each row of its queries. */
  public static void replay(LakeUnderTest lake, List<String> script, Consumer<String> output)
      throws SQLException {
    try (Clients clients = new Clients(lake, new ArrayList<>())) {
      clients.connect();
      for (String line : script) {
        if (line.isBlank() || line.startsWith("--")) {
          continue;
        }
        clients.replay(
            line,
            row -> {
              List<String> cells = new ArrayList<>();
              for (int i = 1; i <= row.getMetaData().getColumnCount(); i++) {
                cells.add(row.getString(i));
              }
              output.accept(String.join(" | ", cells));
            });
      }
    }
  }
}
