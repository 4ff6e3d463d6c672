package dev.pintail.testkit.history;

import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.Scanner;

/** Runs a random history, and pauses between its steps for a test to look at the lake. */
public final class WatchedHistory {
  /** What happens in a pause. */
  public interface Watcher {
    void look() throws SQLException;
  }

  private WatchedHistory() {}

  /**
   * For tests that are not written in Java. Takes a directory and a seed, prints a line at each
   * pause, and waits for one in reply.
   */
  public static void main(String[] args) {
    Scanner replies = new Scanner(System.in, StandardCharsets.UTF_8);
    run(
        Path.of(args[0]),
        Long.parseLong(args[1]),
        () -> {
          System.out.println("paused");
          replies.nextLine();
        });
    System.out.println("finished");
  }

  /** The lake is {@code sqlite:DIRECTORY/lake.db}. The last pause comes after the history's end. */
  public static void run(Path directory, long seed, Watcher watcher) {
    LakeUnderTest lake =
        new LakeUnderTest(
            "sqlite:" + directory.resolve("lake.db"),
            directory.resolve("data").toString(),
            List.of("SET threads = 1"),
            client -> DriverManager.getConnection("jdbc:pintail:"));
    HistoryRunner.run(lake, seed, watcher);
  }
}
