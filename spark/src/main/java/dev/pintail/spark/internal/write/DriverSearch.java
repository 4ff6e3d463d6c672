package dev.pintail.spark.internal.write;

import dev.pintail.model.ErrorCode;
import dev.pintail.model.FileId;
import dev.pintail.model.LakeException;
import dev.pintail.model.Type;
import dev.pintail.model.TypeKind;
import dev.pintail.model.file.Deletions;
import dev.pintail.scan.FileAccess;
import dev.pintail.scan.FileTask;
import dev.pintail.scan.ScanPlan;
import dev.pintail.spark.internal.lake.StorageAccess;
import dev.pintail.spark.internal.read.Output;
import dev.pintail.spark.internal.read.RowFact;
import dev.pintail.spark.internal.read.ScanTask;
import dev.pintail.spark.internal.read.TaskReaders;
import dev.pintail.spark.internal.types.SparkValues;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.unsafe.types.VariantVal;
import org.jspecify.annotations.Nullable;

/** Reads files for a commit. It asks about few, so the driver reads them itself. */
record DriverSearch(StorageAccess access, FileAccess.Search search) {
  private static final List<RowFact> FACTS =
      List.of(RowFact.POSITION, RowFact.KEPT_ID, RowFact.SNAPSHOT_ID);

  void run(Consumer<FileAccess.Found> rows) {
    ScanPlan plan = search.plan();
    TaskReaders readers =
        new TaskReaders(access, plan.columns(), Output.all(search.columns(), FACTS), search.zone());
    for (FileTask file : plan.files()) {
      try {
        readers.forEachRow(
            new ScanTask(plan, search.filter(), List.of(ScanTask.Slice.whole(file)), List.of()),
            row -> handOver(file.file().id(), row, rows));
      } catch (IOException e) {
        throw ErrorCode.STORAGE.error(e, "Cannot read \"%s\": %s", file.file().path(), e);
      } catch (LakeException e) {
        if (e.code() != ErrorCode.UNSUPPORTED) {
          throw e;
        }
        throw ErrorCode.CONFLICT.error(
            e,
            "Transaction conflict: others have changed the table, and Spark cannot compare the rows"
                + " of \"%s\". Nothing was committed; run the transaction again.",
            file.file().path());
      }
    }
  }

  private void handOver(FileId file, InternalRow row, Consumer<FileAccess.Found> rows) {
    int facts = search.columns().size();
    long rowId = row.isNullAt(facts + 1) ? -1 : row.getLong(facts + 1);
    List<Long> wanted = search.rowIds();
    if (wanted == null || Collections.binarySearch(wanted, rowId) >= 0) {
      List<@Nullable Object> values = new ArrayList<>(facts);
      search.columns().forEach(column -> values.add(valueOf(row, values.size(), column.type())));
      rows.accept(
          new FileAccess.Found(
              file, Deletions.position(row.getLong(facts)), rowId, row.getLong(facts + 2), values));
    }
  }

  private static @Nullable Object valueOf(InternalRow row, int index, Type type) {
    if (type.kind() != TypeKind.VARIANT || row.isNullAt(index)) {
      return SparkValues.get(row, index, type);
    }
    VariantVal variant = row.getVariant(index);
    return ByteBuffer.allocate(variant.getMetadata().length + variant.getValue().length)
        .put(variant.getMetadata())
        .put(variant.getValue())
        .array();
  }
}
