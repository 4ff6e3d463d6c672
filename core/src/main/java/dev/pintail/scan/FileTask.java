package dev.pintail.scan;

import dev.pintail.model.LakeException;
import dev.pintail.model.Names;
import dev.pintail.model.Type;
import dev.pintail.model.TypeKind;
import dev.pintail.model.file.DataFile;
import dev.pintail.model.file.DeleteFile;
import dev.pintail.model.file.Deletions;
import dev.pintail.model.file.LakePaths;
import dev.pintail.model.file.NameMapping;
import dev.pintail.model.file.StoredFile;
import dev.pintail.model.value.ValueText;
import java.io.Serializable;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/**
 * One data file to read, with the deletes that matter to the scan.
 *
 * @param mapping present if the file's columns are found by name, and not by field id
 */
public record FileTask(
    DataFile file,
    @Nullable NameMapping mapping,
    List<DeleteFile> deleteFiles,
    Deletions inlinedDeletions)
    implements Serializable {
  /** How a table would read a file that is part of none. */
  public static FileTask alone(StoredFile file, long rows, @Nullable NameMapping mapping) {
    return new FileTask(DataFile.alone(file, rows), mapping, List.of(), Deletions.NONE);
  }

  public FileTask withoutDeletes() {
    return new FileTask(file, mapping, List.of(), Deletions.NONE);
  }

  public boolean hasDeletes() {
    return !deleteFiles.isEmpty() || !inlinedDeletions.isEmpty();
  }

  /** For a scan of live or inserted rows: the positions to leave out. */
  public RoaringBitmap excluded(RowSelection selection, DeleteFileCodec codec) {
    // A row that was deleted by the commit that wrote it never existed.
    UnaryOperator<Deletions> hiding =
        selection.kind() == RowSelection.Kind.LIVE
            ? some -> some.at(selection.last())
            : some -> some.stamped(stamp -> stamp == file.begin());
    // Each by itself: a later snapshot may have deleted a row that the transaction has deleted too.
    return RoaringBitmap.or(
        hiding.apply(codec.readAll(deleteFiles)).positions(),
        hiding.apply(inlinedDeletions).positions());
  }

  /** For a scan of deleted rows: the positions to return, with the snapshots that deleted them. */
  public Deletions deleted(RowSelection selection, DeleteFileCodec codec) {
    Deletions all = codec.readAll(deleteFiles).plus(inlinedDeletions);
    if (selection.covers(file.end())) {
      RoaringBitmap rows = RoaringBitmap.bitmapOfRange(0, Deletions.position(file.recordCount()));
      all = all.plus(Deletions.of(file.end(), rows));
    }
    return all.stamped(stamp -> selection.covers(stamp) && stamp != file.begin());
  }

  /** The value of a column that the mapping takes from the file's path. */
  public @Nullable Object pathValue(NameMapping.Entry entry, Type type) {
    return pathValue(file.path(), entry.sourceName(), type);
  }

  /** The value in a path's {@code key=value} directory. */
  public static @Nullable Object pathValue(String path, String key, Type type) {
    String text = LakePaths.hiveValues(path).get(Names.fold(key));
    if (text == null
        || (type.kind() != TypeKind.VARCHAR && (text.isEmpty() || Names.same(text, "null")))) {
      return null;
    }
    try {
      return ValueText.parse(type, text);
    } catch (LakeException e) {
      throw e.code()
          .error(
              e,
              "The directory %s=%s of \"%s\" does not hold a value of type %s.",
              key,
              text,
              path,
              type);
    }
  }
}
