package dev.pintail.load.internal;

import dev.pintail.model.Type;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The rows of a file of text, as cells that are each null, a String or a JsonElement. */
interface TextFormat {
  /** A row may lack cells at its end. */
  record Row(long line, List<? extends @Nullable Object> cells) {}

  /** One pass over the file. */
  interface Pass extends AutoCloseable {
    /** Null after the last. */
    @Nullable Row next();

    @Override
    void close();
  }

  Pass open(String activity);

  /** Complete once a pass has ended, as is what follows. */
  List<String> columns();

  List<String> notes();

  /** A query in which the engine's own reader casts the cells, if it would find the same ones. */
  Optional<String> engineQuery(List<Type> types);

  /** Whether such files have this mark so often that one column's use of it speaks for others. */
  boolean isUsual(LoadOptions.DecimalMark mark);

  /** Whether the file says that a column is text, whatever its values look like. */
  default boolean isText(int column) {
    return false;
  }

  /** Whether Pintail wrote it, so that its values are spelled as SQL prints them. */
  default boolean isExport() {
    return false;
  }
}
