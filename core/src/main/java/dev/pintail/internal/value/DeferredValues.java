package dev.pintail.internal.value;

import java.io.Serializable;
import java.lang.ref.WeakReference;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The values of a row that is not kept in memory, and is fetched whenever it is looked at. */
public final class DeferredValues extends AbstractList<@Nullable Object> implements Serializable {
  /** Where such rows are. */
  public interface Source {
    List<@Nullable Object> read(long position);
  }

  private final transient Source source;
  private final long position;
  private final int size;
  private final long bytes;

  /** It lasts long enough for a reader to go through the row. */
  private transient volatile @Nullable WeakReference<List<@Nullable Object>> recent;

  public DeferredValues(Source source, long position, int size, long bytes) {
    this.source = source;
    this.position = position;
    this.size = size;
    this.bytes = bytes;
  }

  public Source source() {
    return source;
  }

  /** What the values take once they are fetched. */
  public long bytes() {
    return bytes;
  }

  /** Other values, which are worked out from these whenever they are looked at. */
  public DeferredValues map(int newSize, UnaryOperator<List<@Nullable Object>> change) {
    return new DeferredValues(unused -> change.apply(fetch()), 0, newSize, bytes);
  }

  @Override
  public @Nullable Object get(int index) {
    return fetch().get(index);
  }

  @Override
  public int size() {
    return size;
  }

  private List<@Nullable Object> fetch() {
    WeakReference<List<@Nullable Object>> known = recent;
    List<@Nullable Object> values = known == null ? null : known.get();
    if (values == null) {
      values = source.read(position);
      recent = new WeakReference<>(values);
    }
    return values;
  }

  private Object writeReplace() {
    return new ArrayList<>(fetch());
  }
}
