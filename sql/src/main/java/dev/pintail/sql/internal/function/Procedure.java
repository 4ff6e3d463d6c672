package dev.pintail.sql.internal.function;

import dev.pintail.model.Field;
import dev.pintail.sql.internal.session.SessionState;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A function of a lake that another module supplies, through {@link java.util.ServiceLoader}. It is
 * created for the first query that calls any table function, so it must load nothing heavy until it
 * runs.
 */
public interface Procedure {
  /**
   * In lower case. It is called as {@code ducklake_NAME('lake', ...)} or {@code lake.NAME(...)}. A
   * name that ends in {@code _to_ducklake} is instead called as {@code NAME(source, 'lake', ...)}.
   */
  String name();

  List<Field> columns();

  List<List<@Nullable Object>> run(FunctionCall call, SessionState state);
}
