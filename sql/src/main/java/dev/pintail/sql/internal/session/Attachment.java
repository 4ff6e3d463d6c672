package dev.pintail.sql.internal.session;

import dev.pintail.Lake;
import org.jspecify.annotations.Nullable;

/**
 * A lake under the name that ATTACH gave it.
 *
 * @param metadataName the name under which its {@code ducklake_*} tables can be queried
 * @param pinnedSnapshot the snapshot that it was attached at, if not the newest
 * @param inliningLimit applies where the lake stores no limit
 */
public record Attachment(
    String name,
    Lake lake,
    String metadataName,
    String metadataSchema,
    boolean metadataHidden,
    boolean readOnly,
    @Nullable Long pinnedSnapshot,
    @Nullable Long inliningLimit) {
  // Each has a lake of its own. Every statement looks its attachment up, so this must be quick.
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Attachment that && lake.equals(that.lake);
  }

  @Override
  public int hashCode() {
    return lake.hashCode();
  }
}
