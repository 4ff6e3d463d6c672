package dev.pintail.production;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pintail.model.ErrorCode;
import dev.pintail.model.LakeException;
import dev.pintail.sql.internal.syntax.Script;
import dev.pintail.testkit.TestCatalog;
import java.nio.file.Path;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What is at a stated limit works, and what is past it is refused with the limit's value. */
@Tag("slow")
class LimitsTest {
  /** Adds the slow parts: a statement of the full size, and a file with every column. */
  private static final boolean FULL = Boolean.getBoolean("limits.full");

  @TempDir Path directory;
  private User user;

  @BeforeEach
  void attach() {
    user =
        new User(directory)
            .attach(TestCatalog.SQLITE.newLocation(directory), directory.resolve("data"));
  }

  @AfterEach
  void close() {
    user.close();
  }

  @Test
  void statementSize() {
    int limit = Script.MAX_STATEMENT_CHARS;
    int size = FULL ? limit : limit / 32;
    String frame = "SELECT length('%s')";
    int framing = frame.formatted("").length();
    assertThat(user.row(frame.formatted("x".repeat(size - framing))))
        .isEqualTo("" + (size - framing));
    assertRefused(frame.formatted("x".repeat(limit - framing + 1)), limit);
  }

  @Test
  void nesting() {
    user.run("CREATE TABLE t AS SELECT -1 AS i");
    List<IntFunction<String>> shapes =
        List.of(
            depth -> "SELECT " + "abs(".repeat(depth) + "i" + ")".repeat(depth) + " FROM t",
            depth -> "SELECT -i FROM " + "(FROM ".repeat(depth) + "t" + ")".repeat(depth));
    for (IntFunction<String> shape : shapes) {
      assertThat(user.row(shape.apply(200))).isEqualTo("1");
      assertRefused(shape.apply(201), 200);
      assertRefused(shape.apply(100_000), 200);
    }
  }

  @Test
  void columns() {
    IntFunction<String> create =
        count ->
            IntStream.range(0, count)
                .mapToObj(i -> "c" + i + " INT")
                .collect(joining(", ", "CREATE TABLE t(", ")"));
    assertRefused(create.apply(10_001), 10_000);
    user.run(create.apply(10_000));
    if (FULL) {
      user.run("INSERT INTO t(c0, c9999) VALUES (1, 2)");
      assertThat(user.row("SELECT c0, c5000, c9999 FROM t")).isEqualTo("1|null|2");
    }
    assertRefused("ALTER TABLE t ADD one_more INT", 10_000);
  }

  @Test
  void typeDepth() {
    IntFunction<String> type =
        depth -> "STRUCT(a ".repeat(depth - 1) + "INT" + ")".repeat(depth - 1);
    user.run("CREATE TABLE t(v " + type.apply(64) + ")")
        .run(
            "INSERT INTO t SELECT "
                + "{a: ".repeat(63)
                + "i::INT"
                + "}".repeat(63)
                + " FROM range(20) r(i)");
    assertThat(user.row("SELECT sum(v" + "['a']".repeat(63) + ") FROM t")).isEqualTo("190");
    assertRefused("CREATE TABLE u(v " + type.apply(66) + ")", 64);
    assertRefused("CREATE TABLE u(v INT" + "[]".repeat(66) + ")", 64);
  }

  private void assertRefused(String statement, int limit) {
    LakeException refusal = user.fails(statement);
    assertThat(refusal.code()).as(refusal.getMessage()).isEqualTo(ErrorCode.LIMIT);
    assertThat(refusal.getMessage().replace(",", "")).contains(Integer.toString(limit));
  }
}
