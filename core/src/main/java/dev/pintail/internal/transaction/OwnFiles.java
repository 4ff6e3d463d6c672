package dev.pintail.internal.transaction;

import dev.pintail.model.LakeException;
import dev.pintail.storage.Storage;
import dev.pintail.transaction.Transaction;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.slf4j.LoggerFactory;

/** The files that a transaction has written, which are its to delete unless they get committed. */
final class OwnFiles {
  private final Storage storage;
  private final List<String> written = new ArrayList<>();

  /** The position in {@link #written} of each that is neither deleted nor committed. */
  private final Map<String, Integer> positions = new HashMap<>();

  OwnFiles(Storage storage) {
    this.storage = storage;
  }

  /** Takes charge of a file, which need not have been written yet. */
  String add(String path) {
    positions.put(path, written.size());
    written.add(path);
    return path;
  }

  /** A view: removing a path gives up the file. */
  Set<String> paths() {
    return positions.keySet();
  }

  int count() {
    return written.size();
  }

  boolean isAmongFirst(int count, String path) {
    return positions.getOrDefault(path, count) < count;
  }

  void deleteAllButFirst(int count) {
    List<String> later = written.subList(count, written.size());
    delete(later);
    later.clear();
  }

  /**
   * Deletes those of the files that are ours. What cannot be deleted is left for orphan removal.
   */
  void delete(Collection<String> paths) {
    List<String> ours = new ArrayList<>();
    for (String path : paths) {
      if (positions.remove(path) != null) {
        ours.add(path);
      }
    }
    try {
      if (!ours.isEmpty()) {
        storage.delete(ours);
      }
    } catch (LakeException e) {
      LoggerFactory.getLogger(Transaction.class)
          .warn("Left unused files for orphan removal: {}", e.getMessage());
    }
  }
}
