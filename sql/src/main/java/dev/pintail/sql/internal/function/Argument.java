package dev.pintail.sql.internal.function;

import dev.pintail.model.ErrorCode;
import dev.pintail.model.LakeException;
import dev.pintail.model.Type;
import dev.pintail.scan.History;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** An argument of a function. It is evaluated when its value is asked for. */
public interface Argument {
  Type type();

  /** The value, cast to the given type. */
  @Nullable Object as(Type type);

  default String text(String what) {
    return (String) required(Type.VARCHAR, what);
  }

  /** One text, or a list of them. */
  default List<String> texts(String what) {
    if (!type().isNested()) {
      return List.of(text(what));
    }
    List<?> texts = (List<?>) required(Type.list(Type.VARCHAR), what);
    if (texts.stream().anyMatch(Objects::isNull)) {
      throw new LakeException(ErrorCode.INVALID_ARGUMENT, what + " cannot hold NULL.");
    }
    return texts.stream().map(String::valueOf).toList();
  }

  default long number(String what) {
    return (Long) required(Type.INT64, what);
  }

  default Instant time(String what) {
    return (Instant) required(Type.TIMESTAMPTZ, what);
  }

  /** The lake at a snapshot, which is given by its id or by a time. */
  default History.Version version(History history, String what) {
    return type().kind().isInteger()
        ? history.at(number(what))
        : history.atOrAtCreation(time(what));
  }

  default Object required(Type type, String what) {
    Object value = as(type);
    if (value == null) {
      throw new LakeException(ErrorCode.INVALID_ARGUMENT, what + " cannot be NULL.");
    }
    return value;
  }
}
