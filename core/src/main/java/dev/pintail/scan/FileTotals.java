package dev.pintail.scan;

import dev.pintail.model.Table;
import dev.pintail.model.file.DataFile;
import dev.pintail.model.file.DeleteFile;
import dev.pintail.model.file.TableLayout;
import java.util.List;

/** The number and size of the files that a table has at one snapshot. */
public record FileTotals(long dataFiles, long dataBytes, long deleteFiles, long deleteBytes) {
  public static FileTotals of(LakeReader reader, Table table) {
    TableLayout layout = reader.layout(table);
    long snapshot = reader.snapshot().id();
    List<DataFile> data =
        layout.files().stream().filter(file -> file.isVisibleAt(snapshot)).toList();
    List<DeleteFile> deletes =
        data.stream().flatMap(file -> layout.deleteFilesAt(file.id(), snapshot).stream()).toList();
    return new FileTotals(
        data.size(),
        data.stream().mapToLong(file -> file.stored().size()).sum(),
        deletes.size(),
        deletes.stream().mapToLong(file -> file.stored().size()).sum());
  }
}
