package dev.pintail.load.internal;

import dev.pintail.engine.query.Scope;
import dev.pintail.model.Type;
import java.util.List;
import java.util.Optional;

/** A file without its first rows. They still show how the others are spelled. */
record LaterRows(Source whole, long skipped) implements Source {
  static Source of(Source whole, long skipped) {
    return skipped == 0 ? whole : new LaterRows(whole, skipped);
  }

  @Override
  public InputFile file() {
    return whole.file();
  }

  @Override
  public List<String> columns() {
    return whole.columns();
  }

  @Override
  public long rowCount() {
    return whole.rowCount() - skipped;
  }

  @Override
  public Optional<ColumnSurvey> survey(int column) {
    return whole.survey(column);
  }

  @Override
  public Optional<Type> declaredType(int column) {
    return whole.declaredType(column);
  }

  /** Unlike OFFSET, numbering keeps to the file's order whatever the engine's settings. */
  @Override
  public String query(Scope scope, List<Target> targets) {
    return "SELECT * EXCLUDE (nth) FROM (SELECT *, row_number() OVER () AS nth FROM (%s)) WHERE nth > %s"
        .formatted(whole.query(scope, targets), skipped);
  }

  @Override
  public String place(long row) {
    return whole.place(row + skipped);
  }

  @Override
  public List<String> notes() {
    return whole.notes();
  }
}
