package dev.pintail.jdbc.internal;

import static java.util.stream.Collectors.joining;

import java.sql.SQLException;
import java.sql.Struct;
import java.util.Arrays;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A struct. Its type's name has the names of its fields. */
final class SqlStruct implements Struct {
  private final String type;
  private final @Nullable Object[] attributes;

  SqlStruct(String type, @Nullable Object[] attributes) {
    this.type = type;
    this.attributes = attributes;
  }

  @Override
  public String getSQLTypeName() {
    return type;
  }

  @Override
  public @Nullable Object[] getAttributes() {
    return attributes.clone();
  }

  @Override
  public @Nullable Object[] getAttributes(Map<String, Class<?>> classes) throws SQLException {
    PintailResultSet.requireNoTypeMap(classes);
    return getAttributes();
  }

  @Override
  public String toString() {
    return Arrays.stream(attributes).map(String::valueOf).collect(joining(", ", "(", ")"));
  }
}
