package dev.pintail.model;

import java.io.Serializable;

/** The name of a table or view within a lake. */
public record TableName(String schema, String name) implements Serializable {
  /** A name in the schema {@code main}. */
  public static TableName of(String name) {
    return new TableName(Schema.MAIN, name);
  }

  @Override
  public String toString() {
    return schema + "." + name;
  }
}
