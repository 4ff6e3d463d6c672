package dev.pintail.internal.value;

import dev.pintail.model.Field;
import dev.pintail.model.Names;
import dev.pintail.model.Type;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Collects the fields of a struct, named in any order and letter case. Missing ones are NULL. */
final class StructBuilder {
  private final List<Field> fields;
  private final @Nullable Object[] values;
  private final boolean[] given;
  private int likelyIndex;

  StructBuilder(Type struct) {
    this.fields = struct.fields();
    this.values = new Object[fields.size()];
    this.given = new boolean[fields.size()];
  }

  void put(String name, Function<Type, @Nullable Object> valueOfType) {
    int index = indexOf(name);
    if (given[index]) {
      throw new Misfit("the field " + Misfit.show(name) + " is given twice");
    }
    given[index] = true;
    likelyIndex = index + 1;
    try {
      values[index] = valueOfType.apply(fields.get(index).type());
    } catch (Misfit misfit) {
      throw misfit.within("the field " + Misfit.show(name));
    }
  }

  Map<String, @Nullable Object> build() {
    Map<String, @Nullable Object> struct = new LinkedHashMap<>();
    for (int i = 0; i < values.length; i++) {
      struct.put(fields.get(i).name(), values[i]);
    }
    return struct;
  }

  private int indexOf(String name) {
    for (int step = 0; step < fields.size(); step++) {
      int index = (likelyIndex + step) % fields.size();
      if (Names.same(fields.get(index).name(), name)) {
        return index;
      }
    }
    throw new Misfit("there is no field " + Misfit.show(name));
  }
}
