package dev.pintail.model;

/** The id of a schema or of something in one. No two of them have the same number. */
public sealed interface ObjectId extends Id permits SchemaId, TableId, ViewId, MacroId {
  /** The kind is {@code schema}, {@code table}, {@code view} or {@code macro}. */
  static ObjectId of(String kind, long value) {
    return switch (kind) {
      case "schema" -> new SchemaId(value);
      case "table" -> new TableId(value);
      case "view" -> new ViewId(value);
      case "macro" -> new MacroId(value);
      default -> throw new IllegalArgumentException(kind);
    };
  }
}
