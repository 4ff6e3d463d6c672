package dev.pintail.bridge.internal.source;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A table of another format.
 *
 * @param location its directory, which is absolute and ends in a slash
 * @param versions oldest first, and at least one
 */
public record SourceTable(
    String location, @Nullable String comment, List<SourceVersion> versions) {}
