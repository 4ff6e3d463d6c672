package dev.pintail.load.internal;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.pintail.engine.query.Scope;
import dev.pintail.load.internal.LoadOptions.DecimalMark;
import dev.pintail.model.Field;
import dev.pintail.model.LakeException;
import dev.pintail.model.Names;
import dev.pintail.model.Type;
import dev.pintail.model.TypeKind;
import dev.pintail.model.value.DuckSql;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * CSV or JSON Lines. If the survey proves that the engine's reader would get every value right, it
 * reads the rows. Otherwise they are converted here, as the engine asks for them.
 */
final class TextSource implements Source {
  private final InputFile file;
  private final TextFormat format;
  private final LoadOptions options;
  private final List<ColumnSurvey> surveys = new ArrayList<>();
  private final List<TextFormat.Pass> passes = Collections.synchronizedList(new ArrayList<>());
  private final Set<String> notes = new LinkedHashSet<>();
  private final RowDigest digest = new RowDigest();
  private long rowCount;

  /** {@code knownTypes} gives the type of a column that has one already. */
  TextSource(
      InputFile file,
      TextFormat format,
      LoadOptions options,
      Function<String, Optional<Type>> knownTypes) {
    this.file = file;
    this.format = format;
    this.options = options;
    try (TextFormat.Pass pass = format.open("Checking")) {
      for (TextFormat.Row row = pass.next(); row != null; row = pass.next()) {
        addSurveys(row.cells().size());
        for (int i = 0; i < row.cells().size(); i++) {
          surveys.get(i).add(row.cells().get(i), row.line());
        }
        digest.add(row);
        rowCount++;
      }
    }
    addSurveys(format.columns().size());
    for (int i = 0; i < surveys.size(); i++) {
      surveys.get(i).quoted |= format.isText(i);
    }
    notes.addAll(format.notes());
    settleSpellings(knownTypes);
  }

  @Override
  public InputFile file() {
    return file;
  }

  @Override
  public List<String> columns() {
    return format.columns();
  }

  @Override
  public long rowCount() {
    return rowCount;
  }

  /** Of all the rows. */
  String digest() {
    return digest.with(columns());
  }

  @Override
  public Optional<ColumnSurvey> survey(int column) {
    return Optional.of(surveys.get(column));
  }

  @Override
  public Optional<Type> declaredType(int column) {
    return Optional.empty();
  }

  @Override
  public String query(Scope scope, List<Target> targets) {
    noteTextColumns(targets);
    List<Integer> indexes = IntStream.range(0, targets.size()).boxed().toList();
    if (options.nulls().isEmpty()
        && file.isWhole()
        && indexes.stream()
            .allMatch(
                i ->
                    surveys.get(i).plainlyFits(targets.get(i).type(), targets.get(i).required()))) {
      Optional<String> query = format.engineQuery(targets.stream().map(Target::type).toList());
      if (query.isPresent()) {
        return query.get();
      }
    }
    List<Target> readable = targets.stream().map(this::readable).toList();
    String rows =
        scope.select(
            indexes.stream().map(i -> new Field("c" + i, readable.get(i).type())).toList(),
            () -> new ConvertedRows(readable),
            rowCount);
    return readable.equals(targets)
        ? rows
        : indexes.stream()
            .map(i -> DuckSql.cast("c" + i, targets.get(i).type()))
            .collect(joining(", ", "SELECT ", " FROM (" + rows + ")"));
  }

  /** An export has variants as JSON and geometries as WKT, which only the engine reads. */
  private Target readable(Target target) {
    Type type =
        target
            .type()
            .mapLeaves(
                leaf ->
                    switch (leaf.kind()) {
                      case VARIANT -> Type.of(TypeKind.JSON);
                      case GEOMETRY -> Type.VARCHAR;
                      default -> leaf;
                    });
    return format.isExport()
        ? new Target(target.name(), type, target.required(), target.guessed())
        : target;
  }

  @Override
  public String place(long row) {
    try (TextFormat.Pass pass = format.open("Checking")) {
      TextFormat.Row found = pass.next();
      for (long i = 0; i < row; i++) {
        found = pass.next();
      }
      if (found == null) {
        throw file.changed();
      }
      return file.place(found.line());
    }
  }

  @Override
  public List<String> notes() {
    return List.copyOf(notes);
  }

  @Override
  public void close() {
    passes.forEach(TextFormat.Pass::close);
  }

  private void addSurveys(int count) {
    while (surveys.size() < count) {
      ColumnSurvey survey = new ColumnSurvey(options);
      if (format.isExport() && options.decimal() == null) {
        survey.numbers.marks.possible().remove(DecimalMark.COMMA);
      }
      surveys.add(survey);
    }
  }

  /** One program wrote the file, so what one column proves holds for those that prove nothing. */
  private void settleSpellings(Function<String, Optional<Type>> knownTypes) {
    List<Readings<DecimalMark>> marks = new ArrayList<>();
    List<Readings<LoadOptions.DateOrder>> orders = new ArrayList<>();
    for (int i = 0; i < surveys.size(); i++) {
      ColumnSurvey survey = surveys.get(i);
      TypeKind kind =
          knownTypes.apply(columns().get(i)).orElseGet(() -> NewTypes.of(List.of(survey))).kind();
      if (CellReader.isNumeric(kind)) {
        marks.add(survey.numbers.marks);
      } else if (CellReader.isDated(kind)) {
        orders.add(survey.dates.orders);
      }
    }
    Readings.share(marks, common -> common.stream().allMatch(format::isUsual));
    Readings.share(orders, common -> true);
    if (options.decimal() == null
        && marks.stream().anyMatch(column -> !column.possible().contains(DecimalMark.POINT))) {
      notes.add("Read numbers with decimal commas.");
    }
    for (Readings<LoadOptions.DateOrder> column : orders) {
      if (options.dateOrder() == null && column.possible().size() == 1) {
        notes.add(
            "Read dates in the order %s."
                .formatted(Names.fold(column.possible().iterator().next().name())));
      }
    }
  }

  private void noteTextColumns(List<Target> targets) {
    for (int i = 0; i < targets.size(); i++) {
      Target target = targets.get(i);
      if (target.guessed() && !format.isText(i)) {
        surveys
            .get(i)
            .spoiler()
            .ifPresent(
                reason ->
                    notes.add(
                        "The column %s is text, because %s."
                            .formatted(Names.quote(target.name()), reason)));
      }
    }
  }

  private final class ConvertedRows implements Iterator<List<@Nullable Object>> {
    private final List<Target> targets;
    private final List<ValueReader> readers = new ArrayList<>();
    private final TextFormat.Pass pass = format.open("Loading");
    private TextFormat.@Nullable Row upcoming;
    private boolean ended;

    ConvertedRows(List<Target> targets) {
      this.targets = targets;
      passes.add(pass);
      for (int i = 0; i < targets.size(); i++) {
        readers.add(new ValueReader(targets.get(i).type(), surveys.get(i), options));
      }
    }

    @Override
    public boolean hasNext() {
      if (upcoming == null && !ended) {
        upcoming = pass.next();
        ended = upcoming == null;
        if (ended) {
          pass.close();
          passes.remove(pass);
        }
      }
      return !ended;
    }

    @Override
    public List<@Nullable Object> next() {
      if (!hasNext()) {
        throw new NoSuchElementException();
      }
      TextFormat.Row row = requireNonNull(upcoming);
      upcoming = null;
      List<@Nullable Object> values = new ArrayList<>(targets.size());
      for (int i = 0; i < targets.size(); i++) {
        values.add(convert(row, i));
      }
      return values;
    }

    private @Nullable Object convert(TextFormat.Row row, int column) {
      Target target = targets.get(column);
      Object value;
      try {
        value =
            readers.get(column).read(column < row.cells().size() ? row.cells().get(column) : null);
      } catch (LakeException e) {
        String asText =
            target.guessed()
                ? " To keep the column as text, give --type '%s=VARCHAR'.".formatted(target.name())
                : "";
        throw file.problem(row.line(), columns().get(column), e.getMessage() + asText);
      }
      if (value == null && target.required()) {
        throw file.problem(row.line(), columns().get(column), Loader.VALUE_REQUIRED);
      }
      return value;
    }
  }
}
