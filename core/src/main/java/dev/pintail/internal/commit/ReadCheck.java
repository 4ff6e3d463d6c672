package dev.pintail.internal.commit;

import static java.util.Objects.requireNonNull;

import dev.pintail.internal.scan.Alternatives;
import dev.pintail.internal.scan.ScanPlanner;
import dev.pintail.internal.transaction.Read;
import dev.pintail.model.Column;
import dev.pintail.model.FileId;
import dev.pintail.model.Filter;
import dev.pintail.model.LakeException;
import dev.pintail.model.Snapshot;
import dev.pintail.model.Table;
import dev.pintail.model.file.DataFile;
import dev.pintail.model.file.Deletions;
import dev.pintail.model.file.InlinedRow;
import dev.pintail.model.file.InlinedTable;
import dev.pintail.model.file.NameMapping;
import dev.pintail.model.file.Projection;
import dev.pintail.scan.FileAccess;
import dev.pintail.scan.FileTask;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/**
 * Checks that no rival has changed which rows match a filter. It goes by values, so it holds
 * wherever maintenance has put the rows. Files are judged by their statistics first, and are read
 * at most once.
 */
final class ReadCheck {
  private final ScanPlanner planner;
  private final Table table;
  private final Filter filter;

  /** Then every new row counts, and no deleted one. */
  private final boolean isConstraint;

  private final boolean matchesAll;

  /** Blind appends up to this snapshot have been read too. */
  private final long seenUpTo;

  private final Map<FileId, Boolean> mightMatch = new HashMap<>();

  /** The matching positions of files, deleted ones too, by the snapshot that wrote each. */
  private final Map<FileId, Deletions> matches = new HashMap<>();

  private ReadCheck(
      ScanPlanner planner, Table table, Filter filter, boolean isConstraint, long seenUpTo) {
    this.seenUpTo = seenUpTo;
    this.planner = planner;
    this.table = table;
    this.filter = filter;
    this.isConstraint = isConstraint;
    this.matchesAll = filter.matchesAll();
  }

  /** One check for each form that the table had when it was read. */
  static List<ReadCheck> of(ScanPlanner planner, Collection<Read> reads, boolean areConstraints) {
    Map<Table, List<Filter>> filters = new LinkedHashMap<>();
    for (Read read : reads) {
      filters.computeIfAbsent(read.table(), unused -> new ArrayList<>()).add(read.filter());
    }
    long seenUpTo = reads.stream().mapToLong(Read::seenUpTo).max().orElse(0);
    List<ReadCheck> checks = new ArrayList<>();
    filters.forEach(
        (table, any) ->
            checks.add(
                new ReadCheck(planner, table, new Filter.Or(any), areConstraints, seenUpTo)));
    return checks;
  }

  void check(Drift drift) {
    checkInlinedRows(drift);
    List<DataFile> touched =
        drift.after().files().stream()
            .filter(file -> mayHaveGained(drift, file) || mayHaveLost(drift, file))
            .filter(file -> mightMatch(drift, file))
            .toList();
    findMatches(drift, touched);
    touched.forEach(file -> checkFile(drift, file));
  }

  private void checkInlinedRows(Drift drift) {
    Predicate<List<@Nullable Object>> test = ScanPlanner.test(table.columns(), filter);
    for (InlinedTable inlined : drift.after().inlinedTables()) {
      Projection shape = new Projection(inlined.columns(), table.columns(), drift.files().zone());
      for (InlinedRow row : inlined.rows()) {
        boolean lost =
            !isConstraint
                && row.end() > drift.base()
                && row.end() != Snapshot.NEVER
                && weCouldSee(drift, row.begin());
        if ((lost || countsAsAdded(drift, row.begin())) && test.test(shape.apply(row).values())) {
          throw lost ? lost(drift, row.end()) : gained(drift, row.begin());
        }
      }
    }
  }

  private void checkFile(Drift drift, DataFile file) {
    Deletions byWriter = requireNonNull(matches.get(file.id()));
    Deletions added = byWriter.stamped(writer -> countsAsAdded(drift, writer));
    if (!added.isEmpty()) {
      // A row that its own commit has deleted never existed.
      Deletions deleted = drift.deletionsIn(drift.after(), file.id());
      added = added.without(deleted.stamped(stamp -> stamp == file.begin()).positions());
    }
    if (!byWriter.isEmpty() && mayHaveLost(drift, file)) {
      // What a rewrite has carried over shows, with its true snapshot, in the file that it ended.
      OptionalLong deleter =
          drift
              .newDeletions(file)
              .stamped(stamp -> stamp != file.begin())
              .firstStampAmong(byWriter.stamped(writer -> weCouldSee(drift, writer)).positions());
      if (deleter.isPresent()) {
        throw lost(drift, deleter.getAsLong());
      }
    }
    if (!added.isEmpty()) {
      throw gained(drift, added.firstStamp());
    }
  }

  private boolean countsAsAdded(Drift drift, long writer) {
    return writer > drift.base()
        && (drift.rivals().adders.contains(writer)
            || (isConstraint && drift.rivals().appendedBlindly.test(writer)));
  }

  private boolean weCouldSee(Drift drift, long writer) {
    return writer <= seenUpTo || !drift.rivals().appendedBlindly.test(writer);
  }

  private boolean mayHaveGained(Drift drift, DataFile file) {
    Long adder = drift.rivals().adders.ceiling(file.begin());
    return (adder != null && adder <= file.lastSnapshot())
        || (isConstraint && file.lastSnapshot() > drift.base());
  }

  private boolean mayHaveLost(Drift drift, DataFile file) {
    return !isConstraint && drift.mayHaveNewDeletions(file);
  }

  private boolean mightMatch(Drift drift, DataFile file) {
    if (!matchesAll && !mightMatch.containsKey(file.id())) {
      drift.files().requireUnlocked();
      mightMatch.putAll(planner.judge(table, drift.after(), filter));
    }
    return mightMatch.getOrDefault(file.id(), true);
  }

  private void findMatches(Drift drift, List<DataFile> files) {
    List<FileTask> tasks = new ArrayList<>();
    Map<FileId, Deletions.Builder> found = new HashMap<>();
    for (DataFile file : files) {
      boolean hasOneAge =
          file.begin() == file.lastSnapshot() || file.lastSnapshot() <= drift.base();
      if (matchesAll && hasOneAge) {
        RoaringBitmap all = RoaringBitmap.bitmapOfRange(0, Deletions.position(file.recordCount()));
        matches.put(file.id(), Deletions.of(file.begin(), all));
      } else if (!matches.containsKey(file.id())) {
        NameMapping mapping = ScanPlanner.mapping(drift.after(), file);
        tasks.add(new FileTask(file, mapping, List.of(), Deletions.NONE));
        found.put(file.id(), new Deletions.Builder());
      }
    }
    List<Column> columns =
        table.columns().stream().filter(column -> filter.mentions(column.name())).toList();
    Predicate<List<@Nullable Object>> test = ScanPlanner.test(columns, filter);
    Consumer<FileAccess.Found> keep =
        row -> {
          if (test.test(row.values())) {
            requireNonNull(found.get(row.file())).add(row.snapshot(), row.position());
          }
        };
    drift.files().search(table, tasks, columns, Alternatives.widened(filter), null, keep);
    found.forEach((id, positions) -> matches.put(id, positions.build()));
  }

  private static LakeException lost(Drift drift, long snapshot) {
    return drift.conflict("has deleted or updated a row that it has read", snapshot);
  }

  private static LakeException gained(Drift drift, long snapshot) {
    return drift.conflict("has added or updated a row that it would have read", snapshot);
  }
}
