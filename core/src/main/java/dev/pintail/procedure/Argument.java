package dev.pintail.procedure;

import static java.time.temporal.ChronoField.MICRO_OF_SECOND;

import dev.pintail.model.ErrorCode;
import dev.pintail.model.LakeException;
import dev.pintail.model.Type;
import dev.pintail.model.value.Values;
import dev.pintail.scan.History;
import java.time.Instant;
import java.time.temporal.Temporal;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** An argument of a procedure. It may be evaluated only when its value is asked for. */
public interface Argument {
  /** A Java value, which must fit what is asked of it as {@link Values#coerce} says. */
  static Argument of(@Nullable Object value) {
    return new Argument() {
      @Override
      public Type type() {
        if (value instanceof Collection<?> || value instanceof Object[]) {
          return Type.list(Type.VARCHAR);
        }
        if (value instanceof Number) {
          return Type.INT64;
        }
        return value instanceof Temporal ? Type.TIMESTAMPTZ : Type.VARCHAR;
      }

      @Override
      public @Nullable Object as(Type type) {
        if (type.equals(Type.VARCHAR) && (value instanceof Number || value instanceof Boolean)) {
          return value.toString();
        }
        // A clock gives nanoseconds, and a snapshot's time has none.
        if (value instanceof Temporal time && time.isSupported(MICRO_OF_SECOND)) {
          return Values.coerce(type, time.with(MICRO_OF_SECOND, time.get(MICRO_OF_SECOND)));
        }
        return value == null ? null : Values.coerce(type, value);
      }
    };
  }

  /** What was given, as far as it takes to tell a number, a time, a text and a list apart. */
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
      throw ErrorCode.INVALID_ARGUMENT.error(what + " cannot hold NULL.");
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
    Object value;
    try {
      value = as(type);
    } catch (LakeException e) {
      throw e.code() == ErrorCode.INVALID_VALUE
          ? new LakeException(e.code(), what + ": " + e.getMessage(), e)
          : e;
    }
    if (value == null) {
      throw ErrorCode.INVALID_ARGUMENT.error(what + " cannot be NULL.");
    }
    return value;
  }
}
