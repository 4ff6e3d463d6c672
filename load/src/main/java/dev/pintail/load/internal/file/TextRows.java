package dev.pintail.load.internal.file;

import static java.util.stream.Collectors.joining;

import dev.pintail.engine.query.Scope;
import dev.pintail.load.internal.file.FileRows.FileColumn;
import dev.pintail.load.internal.file.FileRows.Target;
import dev.pintail.load.internal.value.CellReader;
import dev.pintail.load.internal.value.ColumnNames;
import dev.pintail.load.internal.value.ColumnSurvey;
import dev.pintail.load.internal.value.LoadOptions;
import dev.pintail.load.internal.value.LoadOptions.DecimalMark;
import dev.pintail.load.internal.value.NewTypes;
import dev.pintail.load.internal.value.Readings;
import dev.pintail.load.internal.value.ValueReader;
import dev.pintail.model.Field;
import dev.pintail.model.LakeException;
import dev.pintail.model.Names;
import dev.pintail.model.Type;
import dev.pintail.model.TypeKind;
import dev.pintail.model.value.DuckSql;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * CSV or JSON Lines. If the survey proves that the engine's reader would get every value right, it
 * reads the rows. Otherwise they are converted here, as the engine asks for them.
 */
final class TextRows extends FileRows {
  private final Supplier<TextFormat> formats;
  private final TextFormat format;
  private final List<ColumnSurvey> surveys = new ArrayList<>();
  private final RowDigest digest = new RowDigest();

  /** {@code known} has the types of the table's columns, by name. */
  TextRows(
      InputFile file, LoadOptions options, Supplier<TextFormat> formats, Map<String, Type> known) {
    super(file, options);
    this.formats = formats;
    this.format = formats.get();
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
    addSurveys(format.columns.size());
    for (int i = 0; i < surveys.size(); i++) {
      if (format.isText(i)) {
        surveys.get(i).markAsText();
      }
      columns.add(new FileColumn(format.columns.get(i), null, surveys.get(i)));
    }
    settleSpellings(known);
  }

  @Override
  Map<Long, String> digests(Set<Long> counts) {
    // A new reader knows no more columns than it has met.
    return counts.equals(Set.of(rowCount))
        ? Map.of(rowCount, digest.with(format.columns))
        : RowDigest.ofText(formats.get(), counts);
  }

  @Override
  String query(Scope scope, List<Target> targets) {
    noteTextColumns(targets);
    List<Integer> indexes = IntStream.range(0, targets.size()).boxed().toList();
    boolean plain = options.nulls().isEmpty() && file.isWhole();
    for (int i = 0; plain && i < targets.size(); i++) {
      plain = surveys.get(i).plainlyFits(targets.get(i).type(), targets.get(i).required());
    }
    Optional<String> query =
        plain ? format.engineQuery(targets.stream().map(Target::type).toList()) : Optional.empty();
    if (query.isPresent()) {
      return query.get();
    }
    List<Target> readable = targets.stream().map(this::readable).toList();

    String rows =
        scope.select(
            indexes.stream().map(i -> new Field("c" + i, readable.get(i).type())).toList(),
            () -> converted(scope, readable),
            rowCount);
    return readable.equals(targets)
        ? rows
        : indexes.stream()
            .map(i -> DuckSql.cast("c" + i, targets.get(i).type()))
            .collect(joining(", ", "SELECT ", " FROM (" + rows + ")"));
  }

  /** An export has variants as JSON and geometries as WKT, which only the engine reads. */
  private Target readable(Target target) {
    Type type = format.isExport() ? target.type().mapLeaves(TextRows::asExported) : target.type();
    return new Target(target.name(), type, target.required(), target.guessed());
  }

  private static Type asExported(Type leaf) {
    return switch (leaf.kind()) {
      case VARIANT -> Type.of(TypeKind.JSON);
      case GEOMETRY -> Type.VARCHAR;
      default -> leaf;
    };
  }

  @Override
  String place(long row) {
    try (TextFormat.Pass pass = format.open("Checking")) {
      return file.place(pass.rows().skip(row).findFirst().orElseThrow(file::changed).line());
    }
  }

  @Override
  Collection<String> notes() {
    return format.notes;
  }

  private void addSurveys(int count) {
    while (surveys.size() < count) {
      ColumnSurvey survey = new ColumnSurvey(options);
      if (format.isExport() && options.decimal() == null) {
        survey.marks().possible().remove(DecimalMark.COMMA);
      }
      surveys.add(survey);
    }
  }

  /** One program wrote the file, so what one column proves holds for those that prove nothing. */
  private void settleSpellings(Map<String, Type> known) {
    List<Readings<DecimalMark>> marks = new ArrayList<>();
    List<Readings<LoadOptions.DateOrder>> orders = new ArrayList<>();
    for (int i = 0; i < surveys.size(); i++) {
      ColumnSurvey survey = surveys.get(i);
      String name = format.columns.get(i);
      TypeKind kind =
          ColumnNames.find(known.keySet(), name)
              .map(known::get)
              .or(() -> options.typeOf(name))
              .orElseGet(() -> NewTypes.of(List.of(survey)))
              .kind();
      if (CellReader.isNumeric(kind)) {
        marks.add(survey.marks());
      } else if (CellReader.isDated(kind)) {
        orders.add(survey.orders());
      }
    }
    Readings.share(marks, common -> common.stream().allMatch(format::isUsual));
    Readings.share(orders, common -> true);
    if (options.decimal() == null
        && marks.stream().anyMatch(column -> !column.possible().contains(DecimalMark.POINT))) {
      format.notes.add("Read numbers with decimal commas.");
    }
    for (Readings<LoadOptions.DateOrder> column : orders) {
      if (options.dateOrder() == null && column.possible().size() == 1) {
        format.notes.add(
            "Read dates in the order %s."
                .formatted(Names.fold(column.possible().iterator().next().name())));
      }
    }
  }

  private void noteTextColumns(List<Target> targets) {
    for (int i = 0; i < targets.size(); i++) {
      Target target = targets.get(i);
      if (target.guessed() && !format.isText(i)) {
        String start = "The column %s is text, because ".formatted(Names.quote(target.name()));
        surveys.get(i).spoiler().ifPresent(reason -> format.notes.add(start + reason + "."));
      }
    }
  }

  private Iterator<List<@Nullable Object>> converted(Scope scope, List<Target> targets) {
    List<ValueReader> readers =
        IntStream.range(0, targets.size())
            .mapToObj(i -> new ValueReader(targets.get(i).type(), surveys.get(i)))
            .toList();
    TextFormat.Pass pass = format.open("Loading");
    scope.onClose(pass::close);
    return pass.rows().map(row -> convert(row, readers, targets)).iterator();
  }

  private List<@Nullable Object> convert(
      TextFormat.Row row, List<ValueReader> readers, List<Target> targets) {
    List<@Nullable Object> values = new ArrayList<>(targets.size());
    for (int i = 0; i < targets.size(); i++) {
      Target target = targets.get(i);
      try {
        values.add(readers.get(i).read(i < row.cells().size() ? row.cells().get(i) : null));
      } catch (LakeException e) {
        String asText =
            " To keep the column as text, give --type '%s=VARCHAR'.".formatted(target.name());
        throw file.problem(
            row.line(), format.columns.get(i), e.getMessage() + (target.guessed() ? asText : ""));
      }
      if (values.get(i) == null && target.required()) {
        throw file.problem(row.line(), format.columns.get(i), VALUE_REQUIRED);
      }
    }
    return values;
  }
}
