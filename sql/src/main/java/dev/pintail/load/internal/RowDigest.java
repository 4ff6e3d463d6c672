package dev.pintail.load.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.pintail.engine.internal.parquet.ParquetFiles;
import dev.pintail.engine.internal.parquet.ParquetInput;
import dev.pintail.engine.query.DuckConnection;
import dev.pintail.model.Type;
import dev.pintail.model.TypeKind;
import dev.pintail.model.value.DuckSql;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/**
 * A digest of a file's first rows and of its columns' names. A file has only grown if that of the
 * rows that it had before is the same, however it is compressed, encoded or closed at its end.
 */
final class RowDigest {
  private static final int BUFFER_CHARS = 1 << 14;

  private final MessageDigest digest = Hashes.sha256();
  private final StringBuilder pending = new StringBuilder();

  /** For each of the numbers of rows that the file has. */
  static Map<Long, String> ofText(TextFormat format, Set<Long> counts) {
    Map<Long, String> digests = new HashMap<>();
    RowDigest rows = new RowDigest();
    try (TextFormat.Pass pass = format.open("Comparing")) {
      for (long count = 0; ; count++) {
        if (counts.contains(count)) {
          digests.put(count, rows.with(format.columns()));
        }
        TextFormat.Row row = digests.size() < counts.size() ? pass.next() : null;
        if (row == null) {
          return digests;
        }
        rows.add(row);
      }
    }
  }

  /**
   * The engine's hash may change with its version. A file then counts as changed, which is safe.
   */
  static Map<Long, String> ofParquet(Source source, DuckConnection engine, Set<Long> counts) {
    List<String> names = new ArrayList<>();
    List<String> hashes = new ArrayList<>();
    for (int i = 0; i < source.columns().size(); i++) {
      Type type = source.declaredType(i).orElseThrow();
      names.add(source.columns().get(i) + " " + type);
      // The hash of these would take some different values for equal.
      boolean asText = type.isNested() || type.kind() == TypeKind.INTERVAL;
      hashes.add("hash(%s)".formatted(asText ? DuckSql.toText("c" + i, type) : "c" + i));
      if (type.kind().isFloat()) {
        hashes.add("signbit(c" + i + ")");
      }
    }
    String file = source.file().sql();
    UnaryOperator<String> reader = options -> ParquetFiles.reader(file + options);
    List<Long> ends = List.copyOf(counts);
    Map<Long, String> digests = new HashMap<>();
    engine.forEachRow(
        "SELECT %s FROM (SELECT n, hash(hash(n, %s)) AS h FROM (SELECT row_number() OVER () AS n, * FROM %s p(%s)))"
            .formatted(
                ends.stream()
                    .map("CAST(sum(h) FILTER (n <= %s) AS VARCHAR)"::formatted)
                    .collect(joining(", ")),
                String.join(", ", hashes),
                reader.apply(new ParquetInput(engine, file).timestampOption(reader)),
                IntStream.range(0, names.size()).mapToObj(i -> "c" + i).collect(joining(", "))),
        row -> {
          for (int i = 0; i < ends.size(); i++) {
            RowDigest sum = new RowDigest();
            sum.pending.append(row.getString(i + 1));
            digests.put(ends.get(i), sum.with(names));
          }
        });
    return digests;
  }

  void add(TextFormat.Row row) {
    for (Object cell : row.cells()) {
      if (cell == null) {
        pending.append(',');
      } else {
        String text = cell.toString();
        pending.append(text.length()).append(':').append(text);
      }
    }
    pending.append('\n');
    if (pending.length() > BUFFER_CHARS) {
      flush();
    }
  }

  /** Of the rows so far. */
  String with(List<String> columns) {
    flush();
    MessageDigest copy = Hashes.copy(digest);
    copy.update(String.join("\0", columns).getBytes(UTF_8));
    return Hashes.text(copy);
  }

  private void flush() {
    digest.update(pending.toString().getBytes(UTF_8));
    pending.setLength(0);
  }
}
