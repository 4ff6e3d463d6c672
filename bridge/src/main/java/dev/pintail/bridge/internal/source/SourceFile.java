package dev.pintail.bridge.internal.source;

import dev.pintail.model.file.StoredFile;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A Parquet data file of a source table.
 *
 * @param stored by its absolute path
 * @param constants by the key of a top-level column, the text form of its value in every row
 * @param constantsWin whether they hold even for a column that the file has
 */
public record SourceFile(
    StoredFile stored,
    Map<String, Optional<String>> constants,
    boolean constantsWin,
    List<Deletes> deletes) {}
