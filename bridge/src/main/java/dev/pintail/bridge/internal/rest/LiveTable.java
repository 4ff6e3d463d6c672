package dev.pintail.bridge.internal.rest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.pintail.bridge.internal.iceberg.IcebergLog;
import dev.pintail.bridge.internal.iceberg.IcebergTables;
import dev.pintail.bridge.internal.view.Versions;
import dev.pintail.bridge.internal.view.Workbench;
import dev.pintail.model.ChangeKind;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.LakeException;
import dev.pintail.model.Snapshot;
import dev.pintail.model.SnapshotInfo;
import dev.pintail.model.Table;
import dev.pintail.model.TableId;
import dev.pintail.model.file.LakePaths;
import dev.pintail.scan.History;
import dev.pintail.scan.LakeReader;
import dev.pintail.storage.Storage;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * The Iceberg metadata of one table, brought up to date whenever a client asks for it. Clients read
 * manifests from storage, so these go there. No file is ever replaced, and several servers can
 * share the directory.
 */
final class LiveTable {
  /** How long a query may go on reading the files of metadata that has been replaced. */
  private static final Duration GRACE = Duration.ofHours(6);

  /** It has the id and the time of the lake's snapshot up to which it is complete. */
  private static final Pattern METADATA_FILE =
      Pattern.compile("(\\d{19})-(\\d{1,18})-[\\p{XDigit}-]{36}\\.metadata\\.json");

  /** What a client gets. */
  record Metadata(String location, String json) {}

  private record State(IcebergLog log, long checkedUpTo, @Nullable Metadata served) {}

  private final Workbench bench;
  private final String root;
  private final int maxSnapshots;
  private final Clock clock;
  private @Nullable State state;
  private @Nullable Snapshot lastHead;
  private Instant nextSweep = Instant.MIN;

  LiveTable(Workbench bench, String root, int maxSnapshots, Clock clock) {
    this.bench = bench;
    this.root = root;
    this.maxSnapshots = maxSnapshots;
    this.clock = clock;
  }

  /** Empty if the table has been dropped. */
  synchronized Optional<Metadata> load(TableId tableId) {
    // Read here, so that requests which have queued never go back in time.
    LakeReader newest = bench.lake().latest();
    Optional<Table> table = newest.definitions().findTable(tableId);
    if (table.isEmpty()) {
      return Optional.empty();
    }
    State last = state;
    // A failure leaves the log half changed.
    state = null;
    History history = bench.lake().history();
    if (last == null
        || !continues(history, newest.snapshot())
        || bench.storage().find(requireNonNull(last.served).location).isEmpty()) {
      last = resume(history, newest.snapshot().id());
    }
    State next = advance(last, history, newest, table.get());
    state = next;
    lastHead = newest.snapshot();
    return Optional.of(requireNonNull(next.served));
  }

  /** After a restore or a failover, the id of the last snapshot seen may be another's. */
  private boolean continues(History history, Snapshot head) {
    Snapshot seen = requireNonNull(lastHead);
    return seen.equals(head)
        || history.snapshots(seen.id(), seen.id()).stream()
            .anyMatch(info -> info.snapshot().equals(seen));
  }

  private State empty() {
    return new State(new IcebergLog(bench, root), -1, null);
  }

  /** Carries on from the newest file that an earlier server wrote for this very history. */
  private State resume(History history, long head) {
    List<Storage.Entry> files = metadataFiles();
    if (files.isEmpty()) {
      return empty();
    }
    String path = files.get(files.size() - 1).path();
    MatchResult name = METADATA_FILE.matcher(path).results().findFirst().orElseThrow();
    long id = Long.parseLong(name.group(1));
    if (id > head
        || history.snapshots(id, id).stream()
            .noneMatch(
                info -> info.snapshot().time().toEpochMilli() == Long.parseLong(name.group(2)))) {
      return empty();
    }
    IcebergLog log = IcebergLog.read(bench, root, path);
    return log.newestSnapshotId() < 0
        ? empty()
        : new State(log, id, new Metadata(path, log.json()));
  }

  private State advance(State last, History history, LakeReader newest, Table table) {
    long head = newest.snapshot().id();
    List<SnapshotInfo> versions =
        last.checkedUpTo == head
            ? List.of()
            : Versions.of(history, newest.definitions().nameOf(table), table, last.checkedUpTo)
                .stream()
                .filter(info -> info.snapshot().id() <= head)
                .toList();
    // A merge replaces files in earlier snapshots too, and cleanup will delete the old ones.
    if (last.served != null
        && versions.stream()
            .anyMatch(info -> info.changes().has(ChangeKind.MERGE_ADJACENT, table.id()))) {
      return advance(empty(), history, newest, table);
    }
    IcebergLog log = last.log;
    List<Long> before = log.snapshotIds();
    for (SnapshotInfo info :
        versions.subList(Math.max(0, versions.size() - maxSnapshots), versions.size())) {
      try {
        LakeReader reader =
            info.snapshot().id() == head ? newest : history.at(info.snapshot().id());
        Optional<Table> then = reader.definitions().findTable(table.id());
        if (then.isPresent()) {
          log.add(reader, then.get());
        }
      } catch (LakeException e) {
        if (info.snapshot().id() == head
            || !EnumSet.of(ErrorCode.UNSUPPORTED, ErrorCode.SNAPSHOT_NOT_FOUND)
                .contains(e.code())) {
          throw e;
        }
        // History starts after a version that cannot be shown, as a gap would mislead travel by
        // time.
        log = new IcebergLog(bench, root);
      }
    }
    if (log.newestSnapshotId() < 0) {
      log.add(newest, table);
    }
    log.keepNewest(maxSnapshots, id -> !history.snapshots(id, id).isEmpty());
    return new State(
        log, head, log.snapshotIds().equals(before) ? last.served : store(log, newest.snapshot()));
  }

  private Metadata store(IcebergLog log, Snapshot head) {
    String name = String.format(Locale.ROOT, "%019d-%s-", head.id(), head.time().toEpochMilli());
    String path = root + IcebergLog.METADATA + name + LakePaths.newUuid() + ".metadata.json";
    String json = log.json();
    bench.storage().write(path, json.getBytes(UTF_8));
    if (clock.instant().isAfter(nextSweep)) {
      nextSweep = clock.instant().plus(GRACE);
      try {
        sweep(path);
      } catch (LakeException e) {
        LoggerFactory.getLogger(LiveTable.class)
            .warn("Left unused files in {}: {}", root, e.getMessage());
      }
    }
    return new Metadata(path, json);
  }

  /** Deletes the old files that no metadata of the last hours uses. */
  private void sweep(String current) {
    Instant cutoff = clock.instant().minus(GRACE);
    Storage storage = bench.storage();
    List<String> old =
        storage.list(root).stream()
            .filter(file -> file.modified().isBefore(cutoff))
            .map(Storage.Entry::path)
            .toList();
    if (old.isEmpty()) {
      return;
    }
    List<String> replaced = new ArrayList<>();
    List<String> inUse = new ArrayList<>(List.of(current));
    for (Storage.Entry file : metadataFiles()) {
      boolean isOld = file.modified().isBefore(cutoff) && !file.path().equals(current);
      (isOld ? replaced : inUse).add(file.path());
    }
    // However old it is, the last of these may have been served until a moment ago.
    inUse.addAll(replaced.subList(Math.max(0, replaced.size() - 1), replaced.size()));
    Set<String> used = IcebergTables.filesUsedBy(bench, inUse);
    // These go first: another server trusts its log for as long as its metadata file is there.
    storage.delete(replaced.stream().filter(path -> !used.contains(path)).toList());
    storage.delete(old.stream().filter(path -> !used.contains(path)).toList());
  }

  /** Oldest first. */
  private List<Storage.Entry> metadataFiles() {
    return bench.storage().list(root + IcebergLog.METADATA).stream()
        .filter(file -> METADATA_FILE.matcher(LakePaths.fileName(file.path())).matches())
        .sorted(Comparator.comparing(Storage.Entry::path))
        .toList();
  }
}
