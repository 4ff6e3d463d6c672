package dev.pintail.engine.query;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The cause of an error in some SQL: where it is, and which name is missing. Its own message never
 * quotes the SQL, which may hold a key.
 */
public final class SqlFault extends RuntimeException {
  private final String sql;
  private final int start;
  private final int end;
  private final String missingKind;
  private final String missingName;

  /**
   * The place is in bytes of UTF-8, as DuckDB counts. A negative offset means that none is known.
   */
  public SqlFault(String sql, long offset, long length, String missingKind, String missingName) {
    super("The SQL is at fault", null, false, false);
    byte[] bytes = sql.getBytes(UTF_8);
    boolean placed = offset >= 0 && offset <= bytes.length;
    this.sql = sql;
    this.start = placed ? new String(bytes, 0, (int) offset, UTF_8).length() : -1;
    this.end =
        placed
            ? new String(bytes, 0, (int) Math.min(bytes.length, offset + length), UTF_8).length()
            : -1;
    this.missingKind = missingKind;
    this.missingName = missingName;
  }

  /** The outermost one among the causes of a failure. */
  public static Optional<SqlFault> behind(Throwable failure) {
    return Stream.iterate(failure, Objects::nonNull, Throwable::getCause)
        .filter(SqlFault.class::isInstance)
        .map(SqlFault.class::cast)
        .findFirst();
  }

  public String sql() {
    return sql;
  }

  /** The index of the first character at fault, or -1. */
  public int start() {
    return start;
  }

  public int end() {
    return end;
  }

  /** What the catalog lacks, such as "Table" or "Scalar Function"; empty for other errors. */
  public String missingKind() {
    return missingKind;
  }

  public String missingName() {
    return missingName;
  }
}
