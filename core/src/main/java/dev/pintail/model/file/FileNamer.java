package dev.pintail.model.file;

import java.io.Serializable;
import java.util.UUID;

/**
 * Names a lake's new files. Each name's UUID ends in the lake's mark, by which orphan removal tells
 * its files from those of another lake in the same directory.
 *
 * @param mark its low 20 bits are the same for all writers of one lake
 */
public record FileNamer(int mark) implements Serializable {
  /** Whose a file is, to judge by its name. */
  public enum Owner {
    THIS_LAKE,
    ANOTHER_LAKE,
    /** It is named as DuckDB names the files of any lake. */
    UNKNOWN_LAKE,
    NO_LAKE
  }

  private static final int MARK_BITS = 20;
  private static final long MARK_MASK = (1 << MARK_BITS) - 1;

  /**
   * Comes before the mark, to show that there is one. That leaves 46 random bits for each
   * millisecond.
   */
  private static final long SIGNATURE = 0x9A;

  private static final long SIGNED_MASK = (1 << (MARK_BITS + Byte.SIZE)) - 1;
  private static final String PREFIX = "ducklake-";

  public String newDataFile(String directory) {
    return directory + PREFIX + newUuid() + ".parquet";
  }

  public String newDeleteFile(String directory) {
    return directory + PREFIX + newUuid() + "-delete.parquet";
  }

  public Owner ownerOf(String path) {
    if (!LakePaths.isWriterNamed(path)) {
      return Owner.NO_LAKE;
    }
    long ending =
        Long.parseLong(LakePaths.fileName(path), PREFIX.length() + 29, PREFIX.length() + 36, 16);
    if (ending >>> MARK_BITS != SIGNATURE) {
      return Owner.UNKNOWN_LAKE;
    }
    return ending == ending() ? Owner.THIS_LAKE : Owner.ANOTHER_LAKE;
  }

  private UUID newUuid() {
    UUID random = LakePaths.newUuid();
    return new UUID(
        random.getMostSignificantBits(),
        (random.getLeastSignificantBits() & ~SIGNED_MASK) | ending());
  }

  private long ending() {
    return SIGNATURE << MARK_BITS | (mark & MARK_MASK);
  }
}
