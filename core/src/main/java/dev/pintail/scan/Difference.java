package dev.pintail.scan;

import static java.util.stream.Collectors.toSet;

import dev.pintail.model.FileId;
import dev.pintail.model.file.DataFile;
import dev.pintail.model.file.Deletions;
import dev.pintail.model.file.InlinedRow;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.roaringbitmap.RoaringBitmap;

/**
 * Two scans of one table, less the stored rows that both return. What is left may still hold equal
 * rows on both sides, as maintenance moves rows.
 */
public record Difference(ScanPlan before, ScanPlan after) {
  /** Both plans select live rows. No data file is opened. */
  public static Difference between(ScanPlan before, ScanPlan after, DeleteFileCodec codec) {
    return new Difference(without(before, after, codec), without(after, before, codec));
  }

  public boolean isEmpty() {
    return before.maxRows() == 0 && after.maxRows() == 0;
  }

  /** Whether a row could be on both sides, so that values have to be compared. */
  public boolean hasBothSides() {
    return before.maxRows() > 0 && after.maxRows() > 0;
  }

  private static ScanPlan without(ScanPlan plan, ScanPlan other, DeleteFileCodec codec) {
    Map<FileId, FileTask> otherTasks = new HashMap<>();
    other.files().forEach(task -> otherTasks.put(task.file().id(), task));
    List<FileTask> tasks = new ArrayList<>();
    for (FileTask task : plan.files()) {
      DataFile file = task.file();
      FileTask twin = otherTasks.get(file.id());
      // Only the file itself knows which of its rows an earlier snapshot sees.
      if (twin == null || plan.selection().splits(file) || other.selection().splits(file)) {
        tasks.add(task);
        continue;
      }
      RoaringBitmap onlyHere =
          RoaringBitmap.andNot(
              twin.excluded(other.selection(), codec), task.excluded(plan.selection(), codec));
      if (!onlyHere.isEmpty()) {
        RoaringBitmap rest = RoaringBitmap.flip(onlyHere, 0, file.recordCount());
        tasks.add(new FileTask(file, task.mapping(), List.of(), Deletions.of(0, rest)));
      }
    }
    Set<List<Object>> otherRows =
        other.inlinedRows().stream().map(Difference::place).collect(toSet());
    return new ScanPlan(
        plan.columns(),
        plan.selection(),
        tasks,
        plan.inlinedRows().stream().filter(row -> !otherRows.contains(place(row))).toList());
  }

  private static List<Object> place(InlinedRow row) {
    return List.of(row.source(), row.key());
  }
}
