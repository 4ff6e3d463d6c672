package dev.pintail.internal.value;

/** A position in a text that only moves forward, so that parsers on top of it take linear time. */
final class TextCursor {

  private final String text;
  private int position;

  TextCursor(String text) {
    this.text = text;
  }

  /** White space as DuckDB knows it: ASCII only. */
  static boolean isSpace(int c) {
    return c == ' ' || (c >= '\t' && c <= '\r');
  }

  static boolean isDigit(int c) {
    return c >= '0' && c <= '9';
  }

  boolean atEnd() {
    return position == text.length();
  }

  /** The next character, or -1 at the end. */
  int peek() {
    return atEnd() ? -1 : text.charAt(position);
  }

  char next() {
    if (atEnd()) {
      throw new Misfit("it ends too soon");
    }
    return text.charAt(position++);
  }

  boolean accept(char expected) {
    if (peek() != expected) {
      return false;
    }
    position++;
    return true;
  }

  /** Consumes the word, in any letter case, if it comes next. */
  boolean accept(String word) {
    if (!text.regionMatches(true, position, word, 0, word.length())) {
      return false;
    }
    position += word.length();
    return true;
  }

  /** Consumes a sign, if there is one, and tells whether it is a minus. */
  boolean acceptMinus() {
    return !accept('+') && accept('-');
  }

  void expect(char expected) {
    if (!accept(expected)) {
      throw expected("'" + expected + "'");
    }
  }

  void expect(String word) {
    if (!accept(word)) {
      throw expected("'" + word + "'");
    }
  }

  void expectEnd() {
    if (!atEnd()) {
      throw expected("the end");
    }
  }

  /** The value that has just been read, provided that nothing follows it. */
  <T> T last(T value) {
    expectEnd();
    return value;
  }

  void skipSpaces() {
    while (isSpace(peek())) {
      position++;
    }
  }

  /** The text up to the first of the given characters or the end, less trailing white space. */
  String takeUntil(String stops) {
    int start = position;
    while (!atEnd() && stops.indexOf(text.charAt(position)) < 0) {
      position++;
    }
    int end = position;
    while (end > start && isSpace(text.charAt(end - 1))) {
      end--;
    }
    return text.substring(start, end);
  }

  /** At least one digit. After a minus sign they reach {@link Long#MIN_VALUE}. */
  long number(boolean negative) {
    return readDigits(negative, Integer.MAX_VALUE, 1);
  }

  /** An unsigned number of exactly two digits. */
  int twoDigits() {
    return (int) readDigits(false, 2, 2);
  }

  private long readDigits(boolean negative, int most, int least) {
    long value = 0;
    int count = 0;
    for (; count < most && isDigit(peek()); count++) {
      int digit = next() - '0';

      try {
        value = Math.addExact(Math.multiplyExact(value, 10), negative ? -digit : digit);
      } catch (ArithmeticException overflow) {
        throw Misfit.outOfRange();
      }
    }
    if (count < least) {
      throw expected("a digit");
    }
    return value;
  }

  /** The fraction of a second that comes next, in nanoseconds; 0 if there is none. */
  int fractionNanos() {
    if (!accept('.')) {
      return 0;
    }
    if (!isDigit(peek())) {
      throw expected("a digit");
    }
    int nanos = 0;
    for (int weight = 100_000_000; isDigit(peek()); weight /= 10) {
      int digit = next() - '0';
      if (weight == 0 && digit != 0) {
        throw Misfit.losesDigits();
      }
      nanos += digit * weight;
    }
    return nanos;
  }

  Misfit expected(String what) {
    return new Misfit("expected " + what + " at character " + (position + 1));
  }
}
