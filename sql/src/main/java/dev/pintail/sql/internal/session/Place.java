package dev.pintail.sql.internal.session;

import dev.pintail.model.Names;
import dev.pintail.model.Schema;

/** A schema of some database, by name. */
public record Place(String database, String schema) {
  public static final Place TEMPORARY = new Place("temp", Schema.MAIN);

  public String sql() {
    return Names.quote(database) + "." + Names.quote(schema);
  }

  public String sql(String object) {
    return sql() + "." + Names.quote(object);
  }

  /** The form in which equal places are identical. */
  public Place folded() {
    return new Place(Names.fold(database), Names.fold(schema));
  }
}
