package dev.pintail.model.file;

import java.io.Serializable;

/** The statistics of one shredded field of a variant column in one file. */
public record VariantStats(long columnId, String path, String shreddedType, ColumnStats stats)
    implements Serializable {}
