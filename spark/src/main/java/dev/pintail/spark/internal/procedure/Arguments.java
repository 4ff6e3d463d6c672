package dev.pintail.spark.internal.procedure;

import dev.pintail.model.ErrorCode;
import dev.pintail.model.Field;
import dev.pintail.model.LakeException;
import dev.pintail.spark.internal.types.SparkValues;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.catalyst.InternalRow;

/** The arguments of a call, of which any may be left out. */
record Arguments(List<Field> parameters, InternalRow values) {
  <T> Optional<T> get(String name, Class<T> kind) {
    int index = parameters.stream().map(Field::name).toList().indexOf(name);
    return Optional.ofNullable(SparkValues.get(values, index, parameters.get(index).type()))
        .map(kind::cast);
  }

  String required(String name) {
    return get(name, String.class)
        .orElseThrow(
            () ->
                new LakeException(
                    ErrorCode.INVALID_ARGUMENT, "The argument %s must be given.".formatted(name)));
  }

  boolean flag(String name) {
    return get(name, Boolean.class).orElse(false);
  }

  void requireAtMostOne(String one, String other) {
    if (get(one, Object.class).isPresent() && get(other, Object.class).isPresent()) {
      throw new LakeException(
          ErrorCode.INVALID_ARGUMENT, "Give %s or %s, but not both.".formatted(one, other));
    }
  }
}
