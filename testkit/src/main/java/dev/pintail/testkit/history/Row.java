package dev.pintail.testkit.history;

import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One version of a row.
 *
 * @param key unique in the whole history, and never updated
 * @param version tells an update that changed no value from no update
 * @param cells by column id; a column that came after the row has no entry
 */
record Row(long key, int version, Map<Integer, @Nullable Long> cells) {
  Row updated(Map<Integer, @Nullable Long> changes) {
    Map<Integer, @Nullable Long> merged = new HashMap<>(cells);
    merged.putAll(changes);
    return new Row(key, version + 1, merged);
  }
}
