package dev.pintail.load.internal;

import dev.pintail.engine.query.Scope;
import dev.pintail.model.LakeException;
import dev.pintail.model.Names;
import dev.pintail.model.Type;
import dev.pintail.model.value.DuckSql;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A file with the columns that directories such as {@code year=2026/} hold for it. */
final class PartitionedSource implements Source {
  private final Source inner;
  private final LoadOptions options;
  private final List<String> columns;
  private final List<@Nullable String> values = new ArrayList<>();
  private final List<ColumnSurvey> surveys = new ArrayList<>();
  private final int own;

  PartitionedSource(Source inner, Map<String, @Nullable String> partition, LoadOptions options) {
    this.inner = inner;
    this.options = options;
    this.columns = new ArrayList<>(inner.columns());
    this.own = columns.size();
    partition.forEach(
        (name, value) -> {
          if (ColumnNames.find(columns, name).isEmpty()) {
            ColumnSurvey survey = new ColumnSurvey(options);
            survey.add(value, 0);
            columns.add(name);
            values.add(value);
            surveys.add(survey);
          }
        });
  }

  @Override
  public InputFile file() {
    return inner.file();
  }

  @Override
  public List<String> columns() {
    return columns;
  }

  @Override
  public long rowCount() {
    return inner.rowCount();
  }

  @Override
  public Optional<ColumnSurvey> survey(int column) {
    return column < own ? inner.survey(column) : Optional.of(surveys.get(column - own));
  }

  @Override
  public Optional<Type> declaredType(int column) {
    return column < own ? inner.declaredType(column) : Optional.empty();
  }

  @Override
  public String query(Scope scope, List<Target> targets) {
    StringBuilder list = new StringBuilder("*");
    for (int i = own; i < columns.size(); i++) {
      Target target = targets.get(i);
      try {
        Object value =
            new ValueReader(target.type(), surveys.get(i - own), options).read(values.get(i - own));
        if (value == null && target.required()) {
          throw CellReader.invalid(Loader.VALUE_REQUIRED);
        }
        list.append(", ").append(DuckSql.literal(target.type(), value));
      } catch (LakeException e) {
        throw CellReader.invalid(
            "%s, directory %s: %s"
                .formatted(file().name, Names.quote(columns.get(i)), e.getMessage()));
      }
    }
    return "SELECT %s FROM (%s)".formatted(list, inner.query(scope, targets.subList(0, own)));
  }

  @Override
  public String place(long row) {
    return inner.place(row);
  }

  @Override
  public List<String> notes() {
    return inner.notes();
  }

  @Override
  public void close() {
    inner.close();
  }
}
