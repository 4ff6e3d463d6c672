package dev.pintail.load.internal.file;

import java.io.IOException;
import java.io.PushbackReader;
import java.io.Reader;
import java.io.StringReader;
import org.jspecify.annotations.Nullable;

/** A CSV file's text on its way to the parser, with a last line of {@link #END}. */
final class MarkedText extends Reader {
  /** No file decodes to this. If it arrives inside a field, that field's quote was never closed. */
  static final String END = "\uDC01";

  private static final int MAX_READ = 8_192;

  private final PushbackReader text;
  private @Nullable Reader ending;
  private char last = '\n';
  private char lastButOne;
  private boolean inQuotes;
  private long returns;
  private long feeds;
  private long pairs;

  MarkedText(Reader text) {
    this.text = new PushbackReader(text, MAX_READ);
  }

  /** Whether all so far are LF, or all are CRLF. */
  boolean hasOneKindOfLineEnd() {
    return returns == 0 || (returns == pairs && feeds == pairs);
  }

  @Override
  public int read(char[] buffer, int offset, int length) throws IOException {
    int count = text.read(buffer, offset, Math.min(length, MAX_READ));
    if (count < 0) {
      if (ending == null) {
        ending = new StringReader(last == '\n' || last == '\r' ? END : "\r\n" + END);
      }
      return ending.read(buffer, offset, length);
    }
    for (int i = 0; i < count; i++) {
      if (buffer[offset + i] == '\n' && last == '"' && lastButOne == '\r' && !inQuotes) {
        // FastCSV pairs this LF with the CR inside the quotes, and drops the field. CRLF is safe.
        text.unread(buffer, offset + i, count - i);
        buffer[offset + i] = '\r';
        count = i + 1;
      }
      note(buffer[offset + i]);
    }
    return count;
  }

  @Override
  public void close() throws IOException {
    text.close();
  }

  private void note(char c) {
    if (c == '\n') {
      feeds++;
      pairs += last == '\r' ? 1 : 0;
    } else if (c == '\r') {
      returns++;
    } else if (c == '"') {
      inQuotes = !inQuotes;
    }
    lastButOne = last;
    last = c;
  }
}
