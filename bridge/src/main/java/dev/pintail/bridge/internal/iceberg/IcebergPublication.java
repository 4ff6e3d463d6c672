package dev.pintail.bridge.internal.iceberg;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pintail.bridge.internal.view.Publication;
import dev.pintail.bridge.internal.view.TableView;
import dev.pintail.bridge.internal.view.Workbench;
import dev.pintail.model.Table;
import dev.pintail.scan.LakeReader;
import dev.pintail.storage.Storage;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/**
 * An Iceberg table that readers open by its directory, or by one of its numbered metadata files.
 */
public final class IcebergPublication implements Publication {
  /** Each metadata file lists them all. Older ones stay readable through the earlier files. */
  private static final int MAX_SNAPSHOTS = 1_000;

  private final Storage storage;
  private final String root;
  private final IcebergLog log;
  private long number;
  private boolean changed;

  /** {@code root} is absolute, and ends in a slash. */
  public IcebergPublication(Workbench bench, String root) {
    this.storage = bench.storage();
    this.root = root;
    Map.Entry<Long, String> newest = IcebergTables.numberedFiles(storage, root).lastEntry();
    this.number = newest == null ? 0 : newest.getKey();
    this.log =
        newest == null
            ? new IcebergLog(bench, root)
            : IcebergLog.read(bench, root, newest.getValue());
  }

  @Override
  public long snapshotId() {
    return log.newestSnapshotId();
  }

  @Override
  public TableView add(LakeReader reader, Table table) {
    long before = log.newestSnapshotId();
    TableView view = log.add(reader, table);
    changed |= log.newestSnapshotId() != before;
    log.keepNewest(MAX_SNAPSHOTS, id -> true);
    return view;
  }

  @Override
  public Span span() {
    return new Span(number, changed ? number + 1 : number);
  }

  @Override
  public void commit() {
    if (exists(number + 1) || isRemoved()) {
      throw Publication.overtaken(root);
    }
    if (changed) {
      if (!storage.writeIfAbsent(
          numbered(number + 1), file -> Files.write(file, log.json().getBytes(UTF_8)))) {
        throw Publication.overtaken(root);
      }
      if (isRemoved()) {
        storage.delete(List.of(numbered(number + 1)));
        throw Publication.overtaken(root);
      }
      number++;
      changed = false;
    }
    // Even if nothing has changed: the last run may have ended before this.
    long newest = number;
    do {
      writeHint(newest);
    } while (exists(++newest)); // After a stall, the hint may have replaced a later publisher's.
  }

  private void writeHint(long version) {
    String hint = root + IcebergLog.METADATA + IcebergTables.VERSION_HINT;
    byte[] text = Long.toString(version).getBytes(UTF_8);
    if (storage.find(hint).filter(file -> Arrays.equals(storage.read(file), text)).isEmpty()) {
      storage.write(hint, text);
    }
  }

  /** Whether the table has been unpublished since it was opened. */
  private boolean isRemoved() {
    return number > 0 && !exists(number);
  }

  private boolean exists(long version) {
    return storage.find(numbered(version)).isPresent();
  }

  @Override
  public long version() {
    return log.newestSnapshotId();
  }

  @Override
  public String metadataFile() {
    return numbered(number);
  }

  private String numbered(long version) {
    return root + IcebergLog.METADATA + "v" + version + ".metadata.json";
  }
}
