package dev.pintail.testkit.interleaving;

/** An error that a lake has reported in its ordinary way. */
public final class Refusal extends RuntimeException {
  private final String sqlState;

  public Refusal(String sqlState, Exception cause) {
    super(sqlState + " " + cause.getMessage(), cause);
    this.sqlState = sqlState;
  }

  boolean isConflict() {
    return sqlState.equals("40001");
  }

  boolean isAboutExpiry() {
    return isConflict() || sqlState.equals("72000");
  }

  boolean leavesCommitInDoubt() {
    return sqlState.equals("08007");
  }
}
