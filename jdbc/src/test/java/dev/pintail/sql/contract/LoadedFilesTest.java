package dev.pintail.sql.contract;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Which files a table remembers. */
class LoadedFilesTest extends OnEveryCatalog {
  @Test
  void skipsTheSameContentEvenAfterExpiry() throws IOException {
    Path file = write("a.csv", "n\n1\n");
    assertThat(load("a.csv")).isEqualTo("loaded");
    run(
        "ALTER TABLE t RENAME TO u; COMMENT ON TABLE u IS 'x'; ALTER TABLE u RENAME TO t; CALL"
            + " expire_snapshots(older_than => now() + INTERVAL 1 DAY); CHECKPOINT");
    reopen();
    long before = snapshot();
    assertThat(load("a.csv")).isEqualTo("skipped");
    write("moved/a.csv", "n\n1\n");
    assertThat(load("moved/a.csv")).isEqualTo("skipped");
    assertThat(snapshot()).isEqualTo(before);

    var modified = Files.getLastModifiedTime(file);
    Files.setLastModifiedTime(write("a.csv", "n\n2\n"), modified);
    refused("CALL load('t', %s)".formatted(file("a.csv")), "22023", "has changed");
    run("CALL load('t', %s, replace => true)".formatted(file("a.csv")));
    write("next day.csv", "n\n2\n");
    assertThat(load("next day.csv")).isEqualTo("loaded");
    run("CALL load('t', %s, force => true)".formatted(file("a.csv")));
    expect("FROM t", "2", "2", "2");
    run("DROP TABLE t");
    assertThat(load("a.csv")).isEqualTo("loaded");
  }

  @Test
  void undoingALoadForgetsItsFile() throws IOException {
    write("a.csv", "n\n1\n");
    write("b.csv", "n\n2\n");
    load("a.csv");
    long first = snapshot();
    load("b.csv");
    run("CALL revert(%d)".formatted(snapshot()));
    assertThat(List.of(load("a.csv"), load("b.csv"))).containsExactly("skipped", "loaded");
    run("DROP TABLE t; CALL restore_table('t', version => %d)".formatted(first));
    assertThat(List.of(load("a.csv"), load("b.csv"))).containsExactly("skipped", "loaded");
    expect("FROM t", "1", "2");
  }

  @Test
  void aLoadClashesOnlyWithALoadOfTheSameFile() throws IOException {
    write("a.csv", "n\n1\n");
    write("b.csv", "n\n2\n");
    run("CREATE TABLE t (n INTEGER)");
    Client same = connect();
    Client other = connect();
    same.run("BEGIN; CALL load('t', %s)".formatted(file("a.csv")));
    other.run("BEGIN; INSERT INTO t VALUES (3); CALL load('t', %s)".formatted(file("b.csv")));
    load("a.csv");
    same.fails("COMMIT", "40001", "a.csv");
    other.run("COMMIT");
    expect("FROM t", "1", "2", "3");
  }

  private String load(String name) {
    return rows("SELECT status FROM lake.load('t', %s)".formatted(file(name))).get(0);
  }

  private Path write(String name, String text) throws IOException {
    Files.createDirectories(directory.resolve("moved"));
    return Files.writeString(directory.resolve(name), text);
  }
}
