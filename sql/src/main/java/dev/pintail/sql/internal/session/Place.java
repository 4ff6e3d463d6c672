package dev.pintail.sql.internal.session;

import dev.pintail.model.Names;

/** A schema of some database, by name. */
public record Place(String database, String schema) {
  public String sql() {
    return Names.quote(database) + "." + Names.quote(schema);
  }

  public String sql(String object) {
    return sql() + "." + Names.quote(object);
  }
}
