package dev.pintail.bridge.internal.view;

import dev.pintail.model.file.ExternalFile;
import dev.pintail.model.file.StoredFile;
import dev.pintail.scan.DeletionVectors;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/**
 * One data file of a table, as another format is to list it.
 *
 * @param file a file of the lake or a copy, by its absolute path
 * @param mark begins the names of the files that are made for this one
 * @param footer null if the previous version has the file, and its columns have not changed since
 */
public record Part(
    StoredFile file, long rows, RoaringBitmap deleted, String mark, @Nullable ExternalFile footer) {

  /** A name for the file that lists {@link #deleted}. It changes only if they do. */
  public UUID deletesName() {
    return Fingerprint.name(mark, file.path(), DeletionVectors.encode(deleted));
  }
}
