package dev.pintail.sql.internal.grammar;

import org.antlr.v4.runtime.CharStream;
import org.antlr.v4.runtime.IntStream;
import org.antlr.v4.runtime.Lexer;

/** Reads the two kinds of token that need memory: dollar-quoted strings and nested comments. */
abstract class ShellLexerBase extends Lexer {
  protected ShellLexerBase(CharStream input) {
    super(input);
  }

  /** Reads on to the tag that opened the string. */
  protected void readDollarString(int unterminated) {
    int[] tag = getText().codePoints().toArray();
    while (!skipOver(tag)) {
      if (!advance()) {
        setType(unterminated);
        return;
      }
    }
  }

  protected void readBlockComment(int unterminated) {
    for (int depth = 1; depth > 0; ) {
      if (skipOver('/', '*')) {
        depth++;
      } else if (skipOver('*', '/')) {
        depth--;
      } else if (!advance()) {
        setType(unterminated);
        return;
      }
    }
    skip();
  }

  private boolean skipOver(int... expected) {
    for (int i = 0; i < expected.length; i++) {
      if (_input.LA(i + 1) != expected[i]) {
        return false;
      }
    }
    for (int i = 0; i < expected.length; i++) {
      advance();
    }
    return true;
  }

  private boolean advance() {
    if (_input.LA(1) == IntStream.EOF) {
      return false;
    }
    getInterpreter().consume(_input);
    return true;
  }
}
