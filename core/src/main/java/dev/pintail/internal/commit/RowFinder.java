package dev.pintail.internal.commit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.pintail.internal.scan.ScanPlanner;
import dev.pintail.model.Column;
import dev.pintail.model.FileId;
import dev.pintail.model.Filter;
import dev.pintail.model.Table;
import dev.pintail.model.file.DataFile;
import dev.pintail.model.file.Deletions;
import dev.pintail.model.file.InlinedRow;
import dev.pintail.model.file.TableLayout;
import dev.pintail.model.value.ValueText;
import dev.pintail.scan.FileAccess;
import dev.pintail.scan.FileTask;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.PrimitiveIterator;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.IntToLongFunction;
import java.util.stream.LongStream;
import org.apache.commons.codec.digest.MurmurHash3;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/** Finds deleted rows again in the files that maintenance has moved them to. */
final class RowFinder {
  /**
   * Rows with the stamps of their deletion.
   *
   * @param inFiles by a task for the whole file
   * @param inlined with the table's columns, and the stamp as their end
   */
  record Sought(Map<FileTask, Deletions> inFiles, List<InlinedRow> inlined) {
    boolean isEmpty() {
      return inFiles.isEmpty() && inlined.isEmpty();
    }
  }

  /** The values of an inlined row may be arrays, which do not compare, and its key tells them. */
  private record Question(
      Map<FileTask, Deletions> inFiles,
      List<InlinedRow.Key> inlined,
      List<Long> inlinedStamps,
      List<FileTask> places,
      boolean byValue) {}

  /** The positions by data file id, and whether they are surely those of all the rows. */
  private record Answer(Map<FileId, Deletions> positions, boolean isComplete) {}

  private final Table table;
  private final CommitFiles files;
  private final Map<Question, Answer> answers = new HashMap<>();

  RowFinder(Table table, CommitFiles files) {
    this.table = table;
    this.files = files;
  }

  /**
   * The positions by data file id, under the same stamps. Empty unless every row is found.
   *
   * @param places the rows among which to look, with at most one version of each
   * @param byValue whether the values must prove equal too. Where ids are not unique, they must
   */
  Optional<Map<FileId, Deletions>> find(Sought rows, List<FileTask> places, boolean byValue) {
    Answer answer = ask(rows, places, byValue);
    if (!answer.isComplete && !byValue) {
      answer = ask(rows, places, true);
    }
    return answer.isComplete ? Optional.of(answer.positions) : Optional.empty();
  }

  /** Whether the places hold any of the rows, with its id and its values. */
  boolean findsAny(Sought rows, List<FileTask> places) {
    return !places.isEmpty() && !ask(rows, places, true).positions.isEmpty();
  }

  private Answer ask(Sought rows, List<FileTask> places, boolean byValue) {
    Question question =
        new Question(
            rows.inFiles,
            rows.inlined.stream().map(InlinedRow::key).toList(),
            rows.inlined.stream().map(InlinedRow::end).toList(),
            places,
            byValue);
    Answer answer = answers.get(question);
    if (answer == null) {
      files.requireUnlocked();
      answer = new Search(byValue).run(rows, places);

      answers.put(question, answer);
    }
    return answer;
  }

  /** A task for all of a file's rows but some. */
  static FileTask without(DataFile file, TableLayout layout, RoaringBitmap positions) {
    return new FileTask(
        file, ScanPlanner.mapping(layout, file), List.of(), Deletions.of(0, positions));
  }

  /** Keeps the rows in arrays of numbers, as they may be millions. */
  private final class Search {
    private final boolean byValue;
    private final List<Column> columns;
    private final LongStream.Builder ids = LongStream.builder();
    private final LongStream.Builder keys = LongStream.builder();
    private final LongStream.Builder stamps = LongStream.builder();
    private long[] sortedKeys = {};
    private boolean ambiguous;

    Search(boolean byValue) {
      this.byValue = byValue;
      this.columns = byValue ? table.columns() : List.of();
    }

    Answer run(Sought rows, List<FileTask> places) {
      rows.inlined.forEach(row -> seek(row.rowId(), row.values(), row.end()));
      readSources(rows.inFiles);
      long[] unsorted = keys.build().toArray();
      sortedKeys = Arrays.stream(unsorted).sorted().toArray();
      long[] sortedStamps = new long[unsorted.length];
      BitSet taken = new BitSet();
      PrimitiveIterator.OfLong stamp = stamps.build().iterator();
      for (long key : unsorted) {
        sortedStamps[take(key, taken)] = stamp.nextLong();
      }
      taken.clear();

      Map<FileId, Deletions.Builder> found = new TreeMap<>();
      Consumer<FileAccess.Found> match =
          row -> {
            int slot = take(key(row.rowId(), row.values()), taken);
            if (slot >= 0) {
              found
                  .computeIfAbsent(row.file(), unused -> new Deletions.Builder())
                  .add(sortedStamps[slot], row.position());
            }
          };
      List<Long> wanted = ids.build().sorted().boxed().toList();
      files.search(table, places, columns, Filter.all(), wanted, match);
      Map<FileId, Deletions> positions = new TreeMap<>();
      found.forEach((file, builder) -> positions.put(file, builder.build()));
      // Rows with the same id and values are as good as each other.
      return new Answer(
          positions, taken.cardinality() == sortedKeys.length && (byValue || !ambiguous));
    }

    private void readSources(Map<FileTask, Deletions> sources) {
      List<FileTask> tasks = new ArrayList<>();
      Map<FileId, IntToLongFunction> stampAt = new HashMap<>();
      sources.forEach(
          (task, deleted) -> {
            RoaringBitmap positions = deleted.positions();
            Deletions others =
                Deletions.of(0, RoaringBitmap.flip(positions, 0, task.file().recordCount()));
            tasks.add(new FileTask(task.file(), task.mapping(), List.of(), others));
            int[] sorted = positions.toArray();
            long[] inOrder = deleted.stamps();
            stampAt.put(task.file().id(), at -> inOrder[Arrays.binarySearch(sorted, at)]);
          });
      Consumer<FileAccess.Found> seek =
          row ->
              seek(
                  row.rowId(),
                  row.values(),
                  requireNonNull(stampAt.get(row.file())).applyAsLong(row.position()));
      files.search(table, tasks, columns, Filter.all(), null, seek);
    }

    private void seek(long rowId, List<@Nullable Object> values, long stamp) {
      ids.add(rowId);
      keys.add(key(rowId, values));
      stamps.add(stamp);
    }

    /** The first free slot of the key, or -1. */
    private int take(long key, BitSet taken) {
      int slot = Arrays.binarySearch(sortedKeys, key);
      if (slot < 0) {
        return -1;
      }
      while (slot > 0 && sortedKeys[slot - 1] == key) {
        slot--;
      }
      for (; slot < sortedKeys.length && sortedKeys[slot] == key; slot++) {
        if (!taken.get(slot)) {
          taken.set(slot);
          return slot;
        }
        ambiguous = true;
      }
      return -1;
    }

    private long key(long rowId, List<@Nullable Object> values) {
      if (!byValue) {
        return rowId;
      }
      StringBuilder text = new StringBuilder().append(rowId);
      for (int i = 0; i < columns.size(); i++) {
        Object value = values.get(i);
        String shown = value == null ? "" : ValueText.format(columns.get(i).type(), value);
        text.append(value == null ? '-' : '+').append(shown.length()).append(':').append(shown);
      }
      return MurmurHash3.hash128x64(text.toString().getBytes(UTF_8))[0];
    }
  }
}
