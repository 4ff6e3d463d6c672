package dev.pintail.bench.harness;

/** Who is measured. */
public enum Contender {
  PINTAIL("Pintail"),
  REFERENCE("Reference"),
  ICEBERG("Iceberg"),
  /** Plain JDBC for commits, and the bare engine for scans. */
  FLOOR("Floor");

  private final String title;

  Contender(String title) {
    this.title = title;
  }

  public String title() {
    return title;
  }
}
