package dev.pintail.cli.internal.shell;

import dev.pintail.sql.SqlStatement;
import java.util.List;
import org.jline.reader.CompletingParsedLine;
import org.jline.reader.EOFError;
import org.jline.reader.ParsedLine;
import org.jline.reader.Parser;

/** Tells the line editor when input is complete, and which word the cursor is in. */
final class InputParser implements Parser {
  @Override
  public ParsedLine parse(String line, int cursor, ParseContext context) {
    if (context == ParseContext.ACCEPT_LINE
        && !DotCommand.matches(line)
        && !SqlStatement.isComplete(line)) {
      throw new EOFError(-1, -1, "The statement has no semicolon yet");
    }
    int start = cursor;
    while (start > 0 && isWordPart(line.charAt(start - 1))) {
      start--;
    }
    if (line.substring(0, start).strip().equals(".")) {
      start = line.indexOf('.');
    }
    return new Word(line, cursor, line.substring(start, cursor));
  }

  /** A backslash means nothing in SQL, and must reach it. */
  @Override
  public boolean isEscapeChar(char c) {
    return false;
  }

  private static boolean isWordPart(char c) {
    return Character.isLetterOrDigit(c) || c == '_' || c == '"';
  }

  private record Word(String line, int cursor, String word) implements CompletingParsedLine {
    @Override
    public int wordCursor() {
      return word.length();
    }

    @Override
    public int wordIndex() {
      return 0;
    }

    @Override
    public List<String> words() {
      return List.of(word);
    }

    @Override
    public CharSequence escape(CharSequence candidate, boolean complete) {
      return candidate;
    }

    @Override
    public int rawWordCursor() {
      return word.length();
    }

    @Override
    public int rawWordLength() {
      return word.length();
    }
  }
}
