package dev.pintail.testkit.history;

import java.util.HashMap;
import java.util.Map;

/** The lake chooses row ids. Once committed, one belongs to its row, and to no other, for good. */
final class RowIds {
  private record Slot(int table, long rowId) {}

  private final Map<Long, Long> idsByKey = new HashMap<>();
  private final Map<Slot, Long> keysBySlot = new HashMap<>();

  void check(long key, long rowId) {
    Long known = idsByKey.get(key);
    if (known != null && known != rowId) {
      throw new Mismatch("The row id of k = %s was %s and is now %s".formatted(key, known, rowId));
    }
  }

  void learn(int table, long key, long rowId) {
    check(key, rowId);
    idsByKey.put(key, rowId);
    Long owner = keysBySlot.put(new Slot(table, rowId), key);
    if (owner != null && owner != key) {
      throw new Mismatch("Row id %s was given to k = %s and k = %s".formatted(rowId, owner, key));
    }
  }
}
