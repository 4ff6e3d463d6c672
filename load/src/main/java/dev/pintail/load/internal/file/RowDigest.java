package dev.pintail.load.internal.file;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pintail.load.internal.value.Json;
import java.security.MessageDigest;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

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
          digests.put(count, rows.with(format.columns));
        }
        TextFormat.Row row = digests.size() < counts.size() ? pass.next() : null;
        if (row == null) {
          return digests;
        }
        rows.add(row);
      }
    }
  }

  /** For rows that the engine has hashed. */
  static String ofSum(@Nullable String sum, List<String> columns) {
    RowDigest rows = new RowDigest();
    rows.pending.append(sum);
    return rows.with(columns);
  }

  void add(TextFormat.Row row) {
    for (Object cell : row.cells()) {
      if (cell == null) {
        pending.append(',');
      } else {
        String text = cell instanceof String plain ? plain : Json.print(cell);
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
