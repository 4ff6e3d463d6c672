package dev.pintail.engine.duckdb;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.pintail.model.Column;
import dev.pintail.model.DuckSql;
import dev.pintail.model.Field;
import dev.pintail.model.InlinedRow;
import dev.pintail.model.InternalColumns;
import dev.pintail.model.NameMapping;
import dev.pintail.model.Names;
import dev.pintail.model.Snapshot;
import dev.pintail.scan.ScanPlan;
import dev.pintail.storage.Storage;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Turns a scan plan into a DuckDB query. */
public final class ScanQuery {
  /**
   * Beyond this, files that are read alike are read together, even if that changes the order of
   * rows.
   */
  private static final int MAX_ORDERED_GROUPS = 8;

  private final Scope scope;
  private final Storage storage;
  private final ScanPlan plan;
  private final List<Output> outputs;

  private ScanQuery(Scope scope, Storage storage, ScanPlan plan, List<Output> outputs) {
    this.scope = scope;
    this.storage = storage;
    this.plan = plan;
    this.outputs = outputs;
  }

  /** The query is valid while the scope is open. */
  public static String of(Scope scope, Storage storage, ScanPlan plan, List<Output> outputs) {
    return new ScanQuery(scope, storage, plan, outputs).build();
  }

  /**
   * The same, for a scan that is joined. DuckDB takes a scan by field id to have one row, and would
   * put a large table on the wrong side.
   */
  public static String withSizeHint(
      Scope scope, Storage storage, ScanPlan plan, List<Output> outputs) {
    String query = of(scope, storage, plan, outputs);
    long fileRows = plan.maxRows() - plan.inlinedRows().size();
    if (fileRows < 1_000) {
      return query;
    }
    List<Field> fields =
        IntStream.range(0, outputs.size())
            .mapToObj(i -> new Field("hint" + i, outputs.get(i).type()))
            .toList();
    return query
        + " UNION ALL "
        + StandInFunction.select(
            scope, fields, outputs.stream().map(Output::name).toList(), fileRows);
  }

  /** A query with these columns and no rows. */
  public static String empty(List<Output> outputs) {
    return outputs.stream()
        .map(output -> DuckSql.cast("NULL", output.type()) + " AS " + Names.quote(output.name()))
        .collect(joining(", ", "SELECT ", " WHERE false"));
  }

  private String build() {
    List<String> parts = new ArrayList<>();
    for (FileGroup group : groups()) {
      parts.add(group.select(outputs));
    }
    if (!plan.inlinedRows().isEmpty()) {
      parts.add(inlinedRows());
    }
    return parts.isEmpty() ? empty(outputs) : String.join(" UNION ALL ", parts);
  }

  private List<FileGroup> groups() {
    Map<String, NameMapping> positional = ParquetFooters.positionalMappings(scope, storage, plan);
    List<Optional<NameMapping>> mappings =
        plan.files().stream()
            .map(
                task ->
                    Optional.ofNullable(task.mapping())
                        .or(() -> Optional.ofNullable(positional.get(task.file().path()))))
            .toList();
    boolean keepOrder =
        IntStream.range(1, mappings.size())
                .filter(i -> !mappings.get(i).equals(mappings.get(i - 1)))
                .count()
            < MAX_ORDERED_GROUPS;
    Map<Object, List<Integer>> indexes = new LinkedHashMap<>();
    int run = 0;
    for (int i = 0; i < mappings.size(); i++) {
      run += i > 0 && !mappings.get(i).equals(mappings.get(i - 1)) ? 1 : 0;
      indexes
          .computeIfAbsent(keepOrder ? run : mappings.get(i), unused -> new ArrayList<>())
          .add(i);
    }
    return indexes.values().stream()
        .map(
            members ->
                new FileGroup(
                    scope, storage, plan, members, mappings.get(members.get(0)).orElse(null)))
        .toList();
  }

  private String inlinedRows() {
    List<InlinedRow> rows = plan.inlinedRows();
    int[] positions =
        outputs.stream()
            .mapToInt(
                output ->
                    output.column() == null
                        ? -1
                        : Column.indexOf(plan.columns(), output.column().id()))
            .toArray();
    Iterable<List<@Nullable Object>> values =
        () ->
            IntStream.range(0, rows.size())
                .mapToObj(
                    index -> {
                      InlinedRow row = rows.get(index);
                      List<@Nullable Object> selected = new ArrayList<>(positions.length);
                      for (int i = 0; i < positions.length; i++) {
                        selected.add(
                            positions[i] >= 0
                                ? row.values().get(positions[i])
                                : virtualValue(
                                    requireNonNull(outputs.get(i).virtual()), row, index));
                      }
                      return selected;
                    })
                .iterator();
    return scope.select(
        outputs.stream().map(output -> new Field(output.name(), output.type())).toList(),
        values,
        rows.size());
  }

  private @Nullable Object virtualValue(VirtualColumn column, InlinedRow row, long index) {
    long snapshot = plan.selection().snapshotOf(row);
    return switch (column) {
      case ROW_ID -> row.rowId();
      case SNAPSHOT_ID -> snapshot == Snapshot.PENDING ? null : (Object) snapshot;
      case FILENAME -> row.source();
      case FILE_ROW_NUMBER -> row.rowId() % InternalColumns.FIRST_PROVISIONAL_ROW_ID;
      case FILE_INDEX -> BigInteger.valueOf(plan.files().size());
      case SOURCE -> -1L;
      case POSITION -> index;
    };
  }
}
