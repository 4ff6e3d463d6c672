package dev.pintail.sql.internal.function;

import dev.pintail.model.Field;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The registry's procedures of these names come first. */
final class FileTransfers {
  static final List<Field> LOADED = List.of();
  static final List<Field> EXPORTED = List.of();

  private FileTransfers() {}

  static List<List<@Nullable Object>> load(Invocation invocation) {
    return List.of();
  }

  static List<List<@Nullable Object>> export(Invocation invocation) {
    return load(invocation);
  }
}
