package dev.pintail.model;

import java.io.Serializable;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A table or a view. The two share a namespace. */
public sealed interface Relation extends Serializable permits Table, View {
  String COMMENT_TAG = "comment";

  ObjectId id();

  SchemaId schemaId();

  String name();

  Map<String, String> tags();

  Relation withName(String newName);

  Relation withTags(Map<String, String> newTags);

  default @Nullable String comment() {
    return tags().get(COMMENT_TAG);
  }
}
