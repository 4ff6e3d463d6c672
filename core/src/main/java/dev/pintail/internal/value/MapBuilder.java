package dev.pintail.internal.value;

import dev.pintail.model.Type;
import dev.pintail.model.value.ValueText;
import dev.pintail.model.value.Values;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Collects the entries of a map, whose keys must be distinct and not NULL. */
final class MapBuilder {
  private final Type keyType;
  private final Map<Object, @Nullable Object> entries = new LinkedHashMap<>();

  /** Java's equality will not do: it tells apart equal blobs, and 0.0 from -0.0. */
  private final Set<Object> keys;

  MapBuilder(Type map) {
    this.keyType = map.fieldType(0);
    this.keys = new TreeSet<>((left, right) -> Values.compare(keyType, left, right));
  }

  void put(@Nullable Object key, @Nullable Object value) {
    if (key == null) {
      throw new Misfit("a key is NULL");
    }
    if (!keys.add(key)) {
      throw new Misfit("the key " + Misfit.show(ValueText.format(keyType, key)) + " is repeated");
    }
    entries.put(key, value);
  }

  Map<Object, @Nullable Object> build() {
    return entries;
  }
}
