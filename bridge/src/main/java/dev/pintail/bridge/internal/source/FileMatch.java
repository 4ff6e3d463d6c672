package dev.pintail.bridge.internal.source;

import static java.util.Objects.requireNonNull;

import dev.pintail.bridge.internal.view.Workbench;
import dev.pintail.engine.query.Output;
import dev.pintail.engine.query.ScanSource;
import dev.pintail.engine.query.Scope;
import dev.pintail.engine.query.VirtualColumn;
import dev.pintail.model.Column;
import dev.pintail.model.ColumnSpec;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.LakeException;
import dev.pintail.model.Names;
import dev.pintail.model.TypeKind;
import dev.pintail.model.file.ColumnStats;
import dev.pintail.model.file.ExternalFile;
import dev.pintail.model.file.ExternalFile.FileField;
import dev.pintail.model.file.LakePaths;
import dev.pintail.model.file.NameMapping;
import dev.pintail.model.file.WrittenFile;
import dev.pintail.scan.FileTask;
import dev.pintail.scan.RowSelection;
import dev.pintail.scan.ScanPlan;
import dev.pintail.transaction.RowEditor;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;

/** A source's file, with its fields matched to some columns of a lake. */
public final class FileMatch {
  private static final ExternalFile.Rules LENIENT = new ExternalFile.Rules(true, true, false);

  private final SourceFile file;
  private final ExternalFile footer;
  private final List<NameMapping.Entry> entries = new ArrayList<>();
  private final List<FileField> fields = new ArrayList<>();

  /** Each that has one value in all rows has that as its default. */
  private final List<Column> columns = new ArrayList<>();

  /** The columns whose value is in the source's metadata, with the names of their directories. */
  private final Map<Column, List<String>> constants = new LinkedHashMap<>();

  /** {@code targets} have the names of {@code sources}, in any order. */
  FileMatch(
      SourceFile file, ExternalFile footer, List<SourceColumn> sources, List<Column> targets) {
    this.file = file;
    this.footer = footer;
    if (footer.fields().stream().allMatch(node -> node.id() == null)
        && sources.stream().allMatch(source -> source.namesInFiles().isEmpty())) {
      throw ErrorCode.UNSUPPORTED.error(
          "\"%s\" has no field ids, and its table no name mapping, which is not supported.",
          file.stored().path());
    }
    for (Column column : targets) {
      SourceColumn source = counterpart(column, sources);
      Optional<FileField> node = source.findIn(footer.fields());
      Optional<String> constant = file.constants().getOrDefault(source.key(), Optional.empty());
      if (file.constants().containsKey(source.key()) && (file.constantsWin() || node.isEmpty())) {
        Column fixed = column.withScalarType(column.type(), constant.orElse(null));
        columns.add(fixed);
        constants.put(
            fixed,
            Stream.concat(source.namesInFiles().stream(), Stream.of(source.name())).toList());
      } else {
        columns.add(column);
        node.ifPresent(found -> match(column, source, found, found.name(), entries, fields));
      }
    }
  }

  /**
   * A query for some columns of a file, which it calls c0, c1 and so on, and for each row's
   * position, pos. Deletes are not applied.
   */
  public static String select(
      Workbench bench, Scope scope, SourceFile file, List<SourceColumn> sources) {
    AtomicLong ids = new AtomicLong();
    List<Column> columns = new ArrayList<>();
    for (SourceColumn source : sources) {
      ColumnSpec spec =
          new ColumnSpec(source.name(), source.type(), true, source.initialDefault(), null);
      columns.add(Column.create(spec, ids::incrementAndGet));
    }
    ScanPlan plan = new FileMatch(file, bench.footer(file.stored()), sources, columns).plan();
    List<Output> outputs = new ArrayList<>();
    plan.columns().forEach(column -> outputs.add(Output.of(column).as("c" + outputs.size())));
    outputs.add(Output.of(VirtualColumn.POSITION).as("pos"));
    return ScanSource.sql(scope, bench.storage(), plan, outputs);
  }

  /** Reads all rows of the file, in order. */
  ScanPlan plan() {
    return new ScanPlan(
        columns,
        RowSelection.liveAt(0),
        List.of(FileTask.alone(footer.stored(), footer.recordCount(), new NameMapping(entries))),
        List.of());
  }

  /** What to register for the file where it is; empty if a lake would not read it right there. */
  Optional<WrittenFile> inPlace(RowEditor editor) {
    WrittenFile described;
    try {
      described =
          editor.describeExternal(
              new ExternalFile(footer.stored(), footer.recordCount(), fields), LENIENT);
    } catch (LakeException e) {
      if (e.code() != ErrorCode.INVALID_ARGUMENT) {
        throw e;
      }
      // Such as an INT96 timestamp, which a lake would read in each session's own time zone.
      return Optional.empty();
    }
    List<NameMapping.Entry> mapping = new ArrayList<>(entries);
    Map<Long, ColumnStats> stats = new HashMap<>(described.stats());
    for (Map.Entry<Column, List<String>> constant : constants.entrySet()) {
      Column column = constant.getKey();
      Optional<String> directory =
          constant.getValue().stream().filter(name -> pathHas(name, column)).findFirst();
      if (directory.isEmpty()) {
        return Optional.empty();
      }
      mapping.add(new NameMapping.Entry(directory.get(), column.id(), true, List.of()));
      stats.put(
          column.id(),
          ColumnStats.constant(column.type(), column.initialValue(), footer.recordCount()));
    }
    NameMapping names = new NameMapping(mapping);
    return mapping.isEmpty()
        ? Optional.empty()
        : Optional.of(
            new WrittenFile(
                footer.stored(), footer.recordCount(), stats, List.of(), List.of(), names));
  }

  /** A lake can take a value from a file's path, but from nowhere else. */
  private boolean pathHas(String key, Column column) {
    String path = file.stored().path();
    try {
      return LakePaths.hiveValues(path).containsKey(Names.fold(key))
          // Without an offset, the text would be read in each session's own time zone.
          && !column.type().kind().isZonedTimestamp()
          && Objects.equals(FileTask.pathValue(path, key, column.type()), column.initialValue());
    } catch (LakeException notOfThisType) {
      return false;
    }
  }

  /** Adds an entry under the file's own name, and a field under the column's. */
  private void match(
      Column column,
      SourceColumn source,
      FileField node,
      String nameInFile,
      List<NameMapping.Entry> toEntries,
      List<FileField> toFields) {
    List<NameMapping.Entry> innerEntries = new ArrayList<>();
    List<FileField> innerFields = new ArrayList<>();
    TypeKind kind = column.type().kind();
    if (kind.isNested() && (node.type() == null || requireNonNull(node.type()).kind() != kind)) {
      throw ErrorCode.CORRUPT.error(
          "Column \"%s\" is %s in its table, but %s in \"%s\".",
          column.name(), column.type(), node.typeName(), file.stored().path());
    }
    for (int i = 0; i < column.children().size(); i++) {
      Column child = column.children().get(i);
      SourceColumn inner = counterpart(child, source.children());
      boolean byName = kind == TypeKind.STRUCT;
      FileField found =
          byName ? inner.findIn(node.children()).orElse(null) : node.children().get(i);
      if (found != null) {
        String part = kind == TypeKind.LIST ? NameMapping.LIST_ELEMENT : child.name();
        match(child, inner, found, byName ? found.name() : part, innerEntries, innerFields);
      }
    }
    if (kind == TypeKind.STRUCT && innerEntries.isEmpty()) {
      // The reader needs one field to tell whether the struct is NULL. No column has this id.
      innerEntries.add(new NameMapping.Entry(node.children().get(0).name(), 0, false, List.of()));
    }
    toEntries.add(new NameMapping.Entry(nameInFile, column.id(), false, innerEntries));
    toFields.add(
        new FileField(
            column.name(),
            node.id(),
            node.type(),
            node.typeName(),
            node.usual(),
            innerFields,
            node.stats()));
  }

  private static SourceColumn counterpart(Column column, List<SourceColumn> sources) {
    return sources.stream()
        .filter(source -> source.name().equals(column.name()))
        .findFirst()
        .orElseThrow();
  }
}
