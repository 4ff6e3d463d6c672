package dev.pintail.model.file;

import dev.pintail.model.Column;
import dev.pintail.model.value.Widening;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Carries rows from the columns that they were stored with to other columns of the same table. */
public final class Projection {
  private final List<Column> from;
  private final List<Column> to;
  private final ZoneId zone;
  private final boolean identity;
  private final int[] sources;

  /** The zone is the one in which a timestamp is read after its column has gained a time zone. */
  public Projection(List<Column> from, List<Column> to, ZoneId zone) {
    this.from = from;
    this.to = to;
    this.zone = zone;
    this.identity = sameShape(from, to);
    this.sources =
        identity
            ? new int[0]
            : to.stream().mapToInt(column -> Column.indexOf(from, column.id())).toArray();
  }

  /** Whether rows of one list of columns are, unchanged, rows of the other. */
  public static boolean sameShape(List<Column> left, List<Column> right) {
    if (left.size() != right.size()) {
      return false;
    }
    for (int i = 0; i < left.size(); i++) {
      Column a = left.get(i);
      Column b = right.get(i);
      if (a.id() != b.id()
          || !a.type().equals(b.type())
          || !sameShape(a.children(), b.children())) {
        return false;
      }
    }
    return true;
  }

  public InlinedRow apply(InlinedRow row) {
    if (identity) {
      return row;
    }
    List<@Nullable Object> values = new ArrayList<>(sources.length);
    for (int i = 0; i < sources.length; i++) {
      int source = sources[i];
      values.add(
          source < 0
              ? to.get(i).initialValue()
              : convert(row.values().get(source), from.get(source), to.get(i)));
    }
    return row.withValues(values);
  }

  private @Nullable Object convert(@Nullable Object value, Column source, Column target) {
    if (value == null) {
      return null;
    }
    return switch (target.type().kind()) {
      case LIST -> {
        List<@Nullable Object> elements = new ArrayList<>();
        for (Object element : (List<?>) value) {
          elements.add(convertChild(element, source, target, 0));
        }
        yield elements;
      }
      case MAP -> {
        Map<@Nullable Object, @Nullable Object> entries = new LinkedHashMap<>();
        for (Map.Entry<?, ?> entry : ((Map<?, ?>) value).entrySet()) {
          Object key = convertChild(entry.getKey(), source, target, 0);
          entries.put(key, convertChild(entry.getValue(), source, target, 1));
        }
        yield entries;
      }
      case STRUCT -> {
        Map<String, @Nullable Object> fields = new LinkedHashMap<>();
        for (Column field : target.children()) {
          int index = Column.indexOf(source.children(), field.id());
          Column stored = index < 0 ? null : source.children().get(index);
          fields.put(
              field.name(),
              stored == null
                  ? field.initialValue()
                  : convert(((Map<?, ?>) value).get(stored.name()), stored, field));
        }
        yield fields;
      }
      default -> Widening.apply(source.type(), target.type(), value, zone);
    };
  }

  private @Nullable Object convertChild(
      @Nullable Object value, Column source, Column target, int child) {
    return convert(value, source.children().get(child), target.children().get(child));
  }
}
