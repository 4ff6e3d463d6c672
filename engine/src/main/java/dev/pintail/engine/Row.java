package dev.pintail.engine;

import dev.pintail.model.ErrorCode;
import dev.pintail.model.Field;
import dev.pintail.model.Names;
import dev.pintail.model.value.ValueText;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** One row of a scan. {@link Values} lists the class of each type's values; SQL's NULL is null. */
public record Row(List<Field> fields, List<@Nullable Object> values) {
  public @Nullable Object get(String column) {
    for (int i = 0; i < fields.size(); i++) {
      if (Names.same(fields.get(i).name(), column)) {
        return values.get(i);
      }
    }
    throw ErrorCode.NOT_FOUND.error("The scan has no column \"%s\".", column);
  }

  public <T> @Nullable T get(String column, Class<T> type) {
    return type.cast(get(column));
  }

  @Override
  public String toString() {
    StringJoiner text = new StringJoiner(", ", "{", "}");
    for (int i = 0; i < fields.size(); i++) {
      Object value = values.get(i);
      text.add(
          fields.get(i).name()
              + "="
              + (value == null ? "NULL" : ValueText.format(fields.get(i).type(), value)));
    }
    return text.toString();
  }
}
