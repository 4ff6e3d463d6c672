package dev.pintail.model;

import java.io.Serializable;
import java.util.UUID;

/** A namespace of tables, views and macros. */
public record Schema(SchemaId id, UUID uuid, String name, String directory)
    implements Serializable {
  public static final String MAIN = "main";
}
