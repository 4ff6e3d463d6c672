package dev.pintail.bridge.internal.view;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import dev.pintail.bridge.internal.view.TableView.Previous;
import dev.pintail.engine.query.Output;
import dev.pintail.engine.query.ScanSource;
import dev.pintail.engine.query.VirtualColumn;
import dev.pintail.maintenance.Claims;
import dev.pintail.model.Column;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.FileId;
import dev.pintail.model.Filter;
import dev.pintail.model.Options;
import dev.pintail.model.Snapshot;
import dev.pintail.model.Table;
import dev.pintail.model.TypeKind;
import dev.pintail.model.file.ColumnStats;
import dev.pintail.model.file.DataFile;
import dev.pintail.model.file.Deletions;
import dev.pintail.model.file.ExternalFile;
import dev.pintail.model.file.InlinedRow;
import dev.pintail.model.file.LakePaths;
import dev.pintail.model.file.StoredFile;
import dev.pintail.model.value.ValueText;
import dev.pintail.scan.DeleteFileCodec;
import dev.pintail.scan.FileTask;
import dev.pintail.scan.LakeReader;
import dev.pintail.scan.RowSelection;
import dev.pintail.scan.ScanPlan;
import dev.pintail.storage.Parallel;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/** Works out the view of one table at one snapshot, and writes the copies that it needs. */
public final class TableViews {
  /** Inlined rows are split by id, so that a change to a few rewrites only a small file. */
  private static final int ROW_IDS_PER_FILE = 1 << 16;

  private static final String INLINED_MARK = "00000000-0000-0000";
  private static final Set<String> BEYOND_RANGE = Set.of("infinity", "-infinity", "24:00:00");

  /**
   * A data file with live rows.
   *
   * @param repeat how often the same path came before. Other formats list a path only once
   */
  private record Source(
      FileTask task, String path, String mark, int repeat, RoaringBitmap deleted) {
    StoredFile stored() {
      return task.file().stored();
    }
  }

  private final Workbench bench;
  private final Format format;
  private final Table table;
  private final Snapshot snapshot;
  private final String directory;
  private final Previous previous;
  private final List<Column> columns;
  private final ScanPlan plan;
  private final Map<String, ExternalFile> footers = new HashMap<>();
  private List<Column> storedColumns;

  /** Copies go to {@code directory}, which is absolute. */
  public TableViews(
      Workbench bench,
      Format format,
      LakeReader reader,
      Table table,
      String directory,
      Previous previous) {
    this.bench = bench;
    this.format = format;
    this.table = table.requireSupported();
    this.snapshot = reader.snapshot();
    this.directory = directory;
    this.previous = previous;
    this.columns = format.columnsOf(table);
    this.storedColumns = StoredNames.apply(columns, previous.storedNames());
    this.plan = reader.plan(table, Filter.all());
  }

  /** Other formats have nowhere to put the keys, and a copy would undo the encryption. */
  public static void requireUnencrypted(Options options) {
    if (options.isEncrypted()) {
      throw ErrorCode.UNSUPPORTED.error(
          "An encrypted lake is not supported here: Delta and Iceberg readers cannot decrypt its"
              + " files.");
    }
  }

  public TableView build() {
    List<Source> sources = sources();
    String earlierShape = shape();
    readFooters(sources.stream().filter(source -> known(source, earlierShape).isEmpty()).toList());
    if (format.matchesByName()
        && (!earlierShape.equals(previous.shape())
            || names(sources).differsFrom(previous.storedNames()))) {
      readFooters(sources);
      storedColumns = StoredNames.apply(columns, names(sources).choose(columns));
    }
    String shape = shape();
    Copies copies = new Copies(bench, format, table, storedColumns);
    Map<String, StoredFile> earlierCopies = earlierCopies();
    List<Part> parts = new ArrayList<>();
    for (Source source : sources) {
      parts.add(known(source, shape).orElseGet(() -> place(source, shape, copies, earlierCopies)));
    }
    plan.inlinedRows().stream()
        .collect(groupingBy(row -> row.rowId() / ROW_IDS_PER_FILE, TreeMap::new, toList()))
        .values()
        .forEach(rows -> parts.add(inlined(rows, shape, copies)));
    TableView view = new TableView(format, table, snapshot, columns, storedColumns, shape, parts);
    parts.stream()
        .map(Part::footer)
        .filter(Objects::nonNull)
        .forEach(footer -> requireInRange(view, footer));
    return view;
  }

  private List<Source> sources() {
    DeleteFileCodec codec = bench.files().deleteFiles();
    Map<FileId, RoaringBitmap> deleted = new ConcurrentHashMap<>();
    Parallel.forEach(
        plan.files().stream()
            .filter(task -> task.hasDeletes() || plan.selection().splits(task.file()))
            .toList(),
        Workbench.PARALLEL_FILES,
        task -> deleted.put(task.file().id(), hiddenRows(task, codec)));
    Claims claims = bench.lake().maintenance().claims();
    Map<String, Integer> seen = new HashMap<>();
    List<Source> sources = new ArrayList<>();
    for (FileTask task : plan.files()) {
      DataFile file = task.file();
      RoaringBitmap hidden = deleted.getOrDefault(file.id(), new RoaringBitmap());
      if (hidden.getLongCardinality() < file.recordCount()) {
        String path = bench.absolute(file.path());
        int repeat = seen.merge(path, 1, Integer::sum) - 1;
        sources.add(new Source(task, path, claims.markOf(file.path()), repeat, hidden));
      }
    }
    return sources;
  }

  /** The rows that are deleted and, in a file that holds history, those not yet written. */
  private RoaringBitmap hiddenRows(FileTask task, DeleteFileCodec codec) {
    bench.checkCancelled().run();
    DataFile file = task.file();
    RoaringBitmap hidden = task.excluded(plan.selection(), codec).clone();
    if (plan.selection().splits(file)) {
      ScanPlan later =
          new ScanPlan(
              table.columns(),
              new RowSelection(
                  RowSelection.Kind.INSERTED, snapshot.id() + 1, file.lastSnapshot(), Set.of()),
              List.of(task.withoutDeletes()),
              List.of());
      List<Output> position = List.of(Output.of(VirtualColumn.POSITION));
      bench.forEachRow(
          scope -> ScanSource.sql(scope, bench.storage(), later, position),
          row -> hidden.add(Deletions.position(row.getLong(1))));
    }
    hidden.remove(Math.min(file.recordCount(), 1L << 32), 1L << 32);
    return hidden;
  }

  private String shape() {
    Fingerprint shape = new Fingerprint().add(table.uuid());
    for (Column column : Column.flatten(table.columns()).toList()) {
      shape.add(column.id()).add(column.type().formatName()).add(column.initialDefault());
    }
    if (format.matchesByName()) {
      Column.flatten(storedColumns).forEach(column -> shape.add(column.name()));
    }
    return Long.toHexString(shape.finish());
  }

  private StoredNames names(List<Source> sources) {
    StoredNames names = new StoredNames();
    for (Source source : sources) {
      ExternalFile footer = footers.get(source.stored().path());
      if (footer != null) {
        names.count(table.columns(), footer, source.task.mapping());
      }
    }
    return names;
  }

  private void readFooters(List<Source> sources) {
    Stream<StoredFile> files = sources.stream().map(Source::stored);
    footers.putAll(bench.footers(files.filter(file -> !footers.containsKey(file.path())).toList()));
  }

  /** The part as the previous version has it, if nothing has happened that could change it. */
  private Optional<Part> known(Source source, String shape) {
    // An added file may have been added again since, with another mapping.
    boolean mayBeInPlace = source.repeat == 0 && source.task.mapping() == null;
    return Stream.of(copyPath(source, shape), source.path)
        .limit(mayBeInPlace ? 2 : 1)
        .flatMap(path -> known(path, shape).stream())
        .findFirst()
        .map(file -> part(source, file, null));
  }

  private Optional<StoredFile> known(String path, String shape) {
    return Optional.ofNullable(previous.sizes().get(path))
        .filter(unused -> shape.equals(previous.shape()))
        .map(size -> new StoredFile(path, size, null, null));
  }

  private Part place(
      Source source, String shape, Copies copies, Map<String, StoredFile> earlierCopies) {
    ExternalFile footer = requireNonNull(footers.get(source.stored().path()));
    if (source.repeat == 0
        && new FileFit(format, source.task.mapping(), false)
            .fits(table.columns(), storedColumns, footer)) {
      return part(source, new StoredFile(source.path, source.stored().size(), null, null), footer);
    }
    StoredFile earlier = earlierCopies.get(source.mark);
    if (earlier != null
        && source.repeat == 0
        && LakePaths.isWriterNamed(source.path)
        && source.task.mapping() == null
        && bench.storage().find(earlier.path()).isPresent()) {
      ExternalFile copied = bench.footer(earlier);
      if (new FileFit(format, null, true).fits(table.columns(), storedColumns, copied)
          && table.columns().stream()
              .noneMatch(column -> has(footer, column) && !has(copied, column))) {
        return part(source, earlier, copied);
      }
    }
    StoredFile copy = copies.ofFile(source.task, copyPath(source, shape));
    return part(source, copy, bench.footer(copy));
  }

  private static boolean has(ExternalFile footer, Column column) {
    return FileFit.seenByLake(column, footer.fields(), null) != null;
  }

  /** By mark. A change of the columns often leaves a copy as good as it was. */
  private Map<String, StoredFile> earlierCopies() {
    Map<String, StoredFile> copies = new HashMap<>();
    for (Map.Entry<String, Long> file : previous.sizes().entrySet()) {
      if (file.getKey().startsWith(directory)) {
        String mark = LakePaths.fileName(file.getKey()).substring(0, INLINED_MARK.length());
        copies.put(mark, new StoredFile(file.getKey(), file.getValue(), null, null));
      }
    }
    return copies;
  }

  private static Part part(Source source, StoredFile file, @Nullable ExternalFile footer) {
    return new Part(file, source.task.file().recordCount(), source.deleted, source.mark, footer);
  }

  private String copyPath(Source source, String shape) {
    String mapping = String.valueOf(source.task.mapping());
    UUID name =
        Fingerprint.name(source.mark, shape, source.stored().size(), source.repeat, mapping);
    return directory + name + Workbench.PARQUET;
  }

  private Part inlined(List<InlinedRow> rows, String shape, Copies copies) {
    Fingerprint content = new Fingerprint().add(shape);
    for (InlinedRow row : rows) {
      content.add(row.rowId());
      for (int i = 0; i < columns.size(); i++) {
        Object value = row.values().get(i);
        content.add(value == null ? null : ValueText.format(table.columns().get(i).type(), value));
      }
    }
    String path = directory + content.name(INLINED_MARK) + Workbench.PARQUET;
    Optional<StoredFile> known = known(path, shape);
    StoredFile file = known.orElseGet(() -> copies.ofRows(plan, rows, path));
    ExternalFile footer = known.isPresent() ? null : bench.footer(file);
    return new Part(file, rows.size(), new RoaringBitmap(), INLINED_MARK, footer);
  }

  /** DuckDB stores an infinity as the greatest number, which others would read as a real date. */
  private void requireInRange(TableView view, ExternalFile footer) {
    for (TableView.Leaf leaf : view.leaves(footer)) {
      ColumnStats stats = leaf.node().stats();
      Optional<String> value =
          Stream.of(stats.min(), stats.max())
              .filter(Objects::nonNull)
              .filter(BEYOND_RANGE::contains)
              .findAny();
      TypeKind kind = leaf.column().type().kind();
      if (value.isPresent() && kind != TypeKind.VARCHAR && kind != TypeKind.BLOB) {
        Stream<Column> named =
            Column.flatten(columns).filter(own -> own.id() == leaf.column().id());
        throw format.refusal(
            table,
            named.findAny().orElseThrow().name(),
            "holds the value %s, which is not supported there. Update or delete such rows, and then run ducklake_rewrite_data_files with delete_threshold => 0"
                .formatted(value.get()));
      }
    }
  }
}
