package dev.pintail.model;

import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;

/** The kinds of entry in {@code changes_made}, in the order in which they are written. */
public enum ChangeKind {
  DROPPED_SCHEMA,
  DROPPED_TABLE,
  DROPPED_VIEW,
  CREATED_SCHEMA,
  CREATED_TABLE,
  CREATED_VIEW,
  CREATED_SCALAR_MACRO,
  CREATED_TABLE_MACRO,
  DROPPED_SCALAR_MACRO,
  DROPPED_TABLE_MACRO,
  INSERTED_INTO_TABLE,
  DELETED_FROM_TABLE,
  ALTERED_TABLE,
  ALTERED_VIEW,
  INLINED_INSERT,
  INLINED_DELETE,
  INLINE_FLUSH,
  MERGE_ADJACENT,
  REWRITE_DELETE,
  /** Written by old versions only. */
  COMPACTED_TABLE;

  private final String token = name().toLowerCase(Locale.ROOT);

  public String token() {
    return token;
  }

  /** Whether entries of this kind hold a quoted name. The others hold an id. */
  public boolean holdsName() {
    return token.startsWith("created_");
  }

  static Optional<ChangeKind> fromToken(String text) {
    String lower = Names.fold(text);
    if (lower.equals("flushed_inlined")) {
      return Optional.of(INLINE_FLUSH);
    }
    return Arrays.stream(values()).filter(kind -> kind.token.equals(lower)).findFirst();
  }
}
