package dev.pintail.model;

/** The id of a data file or a delete file. */
public record FileId(long value) implements Id {
  /** For a file that no transaction has numbered. */
  public static final FileId NONE = new FileId(Long.MIN_VALUE);

  @Override
  public String toString() {
    return Long.toString(value);
  }
}
