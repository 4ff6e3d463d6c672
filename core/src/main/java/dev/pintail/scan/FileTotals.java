package dev.pintail.scan;

import dev.pintail.model.Table;
import dev.pintail.model.file.DataFile;
import dev.pintail.model.file.DeleteFile;
import dev.pintail.model.file.TableLayout;
import dev.pintail.model.value.FileSizes;
import java.util.List;
import java.util.stream.Stream;

/** The number and size of the files that a table has at one snapshot. */
public record FileTotals(long dataFiles, long dataBytes, long deleteFiles, long deleteBytes) {
  public static FileTotals of(LakeReader reader, Table table) {
    TableLayout layout = reader.layout(table);
    long snapshot = reader.snapshot().id();
    List<DataFile> data =
        layout.files().stream().filter(file -> file.isVisibleAt(snapshot)).toList();
    Stream<DeleteFile> deletes =
        data.stream().flatMap(file -> layout.deleteFilesAt(file.id(), snapshot).stream());
    FileSizes ofData = FileSizes.of(data.stream().map(DataFile::stored));
    FileSizes ofDeletes = FileSizes.of(deletes.map(DeleteFile::stored));
    return new FileTotals(ofData.files(), ofData.bytes(), ofDeletes.files(), ofDeletes.bytes());
  }
}
