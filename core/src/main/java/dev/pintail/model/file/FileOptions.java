package dev.pintail.model.file;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * How to write Parquet files. Null leaves the choice to the writer.
 *
 * @param targetSize the bytes after which the writer starts another file
 */
public record FileOptions(
    String compression,
    @Nullable Long compressionLevel,
    boolean version2,
    @Nullable Long rowGroupRows,
    @Nullable Long rowGroupBytes,
    long targetSize,
    boolean hiveDirectories,
    boolean filePerThread)
    implements Serializable {}
