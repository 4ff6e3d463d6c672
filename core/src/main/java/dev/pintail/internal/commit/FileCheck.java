package dev.pintail.internal.commit;

import dev.pintail.internal.catalog.connection.CatalogSession;
import dev.pintail.internal.catalog.state.DeletionSignal;
import dev.pintail.internal.catalog.state.DeletionStore;
import dev.pintail.internal.transaction.ChangeLog;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.OptionKey;
import dev.pintail.model.file.StoredFile;
import dev.pintail.storage.Parallel;
import dev.pintail.storage.Storage;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a commit from registering a file that a cleanup has deleted, or is about to. Outside the
 * lock it looks for the files; under the lock, for deletions that have named them since. While no
 * cleanup runs, the options that a commit reads anyway are proof enough.
 */
final class FileCheck {
  private static final int PARALLEL_LOOKS = 16;

  private final Storage storage;
  private final String dataPath;
  private final @Nullable String signalAtBase;

  /** Of the files that were seen after the signal had become {@link #survived}. */
  private final Map<String, String> digestsByPath = new HashMap<>();

  private @Nullable String survived;

  FileCheck(ChangeLog log) {
    this.storage = log.storage;
    this.dataPath = log.catalog.dataPath();
    this.signalAtBase = log.baseOptions.get(DeletionSignal.KEY);
    this.survived = signalAtBase;
  }

  /** Orphan removal cannot tell an open transaction's files from leftovers. */
  void requirePresent(List<StoredFile> files) {
    if (files.isEmpty()) {
      return;
    }
    Parallel.forEach(
        files,
        PARALLEL_LOOKS,
        file -> {
          if (storage.find(file.path()).isEmpty()) {
            throw ErrorCode.CONFLICT.error(
                "Transaction conflict: the file \"%s\" was removed before this transaction could"
                    + " commit it, perhaps as an orphan. Nothing was committed; run the transaction"
                    + " again.",
                file.path());
          }
        });
  }

  /** Outside the lock, with options that were read before. */
  void catchUp(Map<OptionKey, String> options, List<StoredFile> files) {
    String signal = options.get(DeletionSignal.KEY);
    if (!Objects.equals(signal, survived)) {
      survived = signal;
      digestsByPath.clear();
    }
    List<StoredFile> unseen =
        files.stream().filter(file -> !digestsByPath.containsKey(file.path())).toList();
    if (!isQuiet(signal) && !unseen.isEmpty()) {
      requirePresent(unseen);
      UnaryOperator<String> digester = DeletionStore.digester(storage, dataPath);
      unseen.forEach(file -> digestsByPath.put(file.path(), digester.apply(file.path())));
    }
  }

  /** Under the lock. Deletions of other files do not send the commit back. */
  void requireSpared(
      CatalogSession session, Map<OptionKey, String> options, List<StoredFile> files) {
    String signal = options.get(DeletionSignal.KEY);
    if (files.isEmpty() || isQuiet(signal)) {
      return;
    }
    if (!DeletionSignal.isRecordedBetween(survived, signal)
        || !files.stream().map(StoredFile::path).allMatch(digestsByPath::containsKey)) {
      throw Unready.refusal(Unready.Need.FILE_CHECK);
    }
    DeletionStore.Digests deletions = DeletionStore.since(session, survived);
    for (StoredFile file : files) {
      String digest = digestsByPath.get(file.path());
      if (deletions.doomed().contains(digest)) {
        throw ErrorCode.CONFLICT.error(
            "Transaction conflict: a cleanup is removing the file \"%s\", perhaps as an orphan."
                + " Nothing was committed; run the transaction again. If that cleanup was killed,"
                + " run another first.",
            file.path());
      } else if (deletions.ended().contains(digest)) {
        throw Unready.refusal(Unready.Need.FILE_CHECK);
      }
    }
  }

  private boolean isQuiet(@Nullable String signal) {
    return Objects.equals(signal, signalAtBase)
        && DeletionSignal.parse(signal).filter(DeletionSignal::underWay).isEmpty();
  }
}
