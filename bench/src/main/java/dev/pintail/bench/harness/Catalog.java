package dev.pintail.bench.harness;

/** The database that holds a lake's metadata. */
public enum Catalog {
  POSTGRES("PostgreSQL"),
  SQLITE("SQLite"),
  DUCKDB("DuckDB file");

  private final String title;

  Catalog(String title) {
    this.title = title;
  }

  public String title() {
    return title;
  }
}
