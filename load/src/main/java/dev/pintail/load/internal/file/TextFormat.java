package dev.pintail.load.internal.file;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.pintail.engine.Row;
import dev.pintail.load.internal.value.Json;
import dev.pintail.load.internal.value.LoadOptions;
import dev.pintail.model.Type;
import dev.pintail.model.value.DuckSql;
import java.io.Closeable;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The rows of a file of text, as cells that are each null, a String or a value of {@link Json}'s.
 */
abstract class TextFormat {
  /** A row may lack cells at its end. */
  record Row(long line, List<? extends @Nullable Object> cells) {}

  /** One pass over the file. At its end it closes itself, and lets go of its buffers. */
  final class Pass implements AutoCloseable {
    private Supplier<@Nullable Row> rows;
    private Closeable reader;

    Pass(Supplier<@Nullable Row> rows, Closeable reader) {
      this.rows = rows;
      this.reader = reader;
    }

    /** Null after the last. */
    @Nullable Row next() {
      Row row = rows.get();
      if (row == null) {
        close();
      }
      return row;
    }

    Stream<Row> rows() {
      return Stream.generate(this::next).takeWhile(Objects::nonNull);
    }

    @Override
    public void close() {
      file.close(reader);
      rows = () -> null;
      reader = () -> {};
    }
  }

  final InputFile file;
  final LoadOptions options;

  /** Complete once a pass has ended, as is what follows. */
  final List<String> columns = new ArrayList<>();

  final Set<String> notes = new LinkedHashSet<>();

  TextFormat(InputFile file, LoadOptions options) {
    this.file = file;
    this.options = options;
  }

  abstract Pass open(String activity);

  /** A query in which the engine's own reader casts the cells, if it would find the same ones. */
  Optional<String> engineQuery(List<Type> types) {
    return Optional.empty();
  }

  /** Whether such files have this mark so often that one column's use of it speaks for others. */
  boolean isUsual(LoadOptions.DecimalMark mark) {
    return mark == LoadOptions.DecimalMark.POINT;
  }

  /** Whether the file says that a column is text, whatever its values look like. */
  boolean isText(int column) {
    return false;
  }

  /** Whether Pintail wrote it, so that its values are spelled as SQL prints them. */
  boolean isExport() {
    return false;
  }

  /** For a file on which any two parsers agree. They do not about the empty lines of one column. */
  Optional<String> engineReader(
      boolean header, CsvLines.Dialect dialect, boolean quotedNulls, List<Type> types) {
    if (types.size() == 1
        || dialect.separator() > 0x7F
        || !file.encoding(options.encoding()).equals(UTF_8)) {
      return Optional.empty();
    }
    return Optional.of(
        """
        FROM read_csv(%s, auto_detect = false, hive_partitioning = false, header = %s, delim = %s, quote = '"',
          escape = '"', allow_quoted_nulls = %s, compression = '%s', columns = {%s})
        """
            .formatted(
                file.sql(),
                header,
                DuckSql.literal(String.valueOf(dialect.separator())),
                quotedNulls,
                file.isGzip() ? "gzip" : "none",
                IntStream.range(0, types.size())
                    .mapToObj(i -> "c" + i + ": " + DuckSql.literal(types.get(i).sql()))
                    .collect(joining(", "))));
  }
}
