package dev.pintail.model;

import org.jspecify.annotations.Nullable;

/** What the author of a commit said about it. */
public record CommitInfo(
    @Nullable String author, @Nullable String message, @Nullable String extraInfo) {
  public static final CommitInfo NONE = new CommitInfo(null, null, null);
}
