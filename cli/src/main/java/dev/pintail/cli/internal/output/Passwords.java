package dev.pintail.cli.internal.output;

import dev.pintail.sql.internal.syntax.ParsedStatement;
import dev.pintail.sql.internal.syntax.Tokens;
import java.util.regex.Pattern;
import org.antlr.v4.runtime.Token;

/** Keeps passwords out of messages that repeat what the user typed. */
public final class Passwords {
  private static final String HIDDEN = "***";
  private static final Pattern AFTER_KEYWORD =
      Pattern.compile("(?i)(password\\s*=\\s*)(?:'+[^']*'*|\\S+)");
  private static final Pattern IN_URL = Pattern.compile("(://[^:/@\\s]*:)\\S*@");
  private static final Pattern NEAR_TOKEN = Pattern.compile("(?s) at or near \".*\"");

  private Passwords() {}

  /** Hides those of connection strings. */
  static String hide(String message) {
    String hidden = AFTER_KEYWORD.matcher(message).replaceAll("$1" + HIDDEN);
    return IN_URL.matcher(hidden).replaceAll("$1" + HIDDEN + "@");
  }

  /** Hides what an error quotes from a statement that may hold a secret. */
  public static String hideQuotations(String message, ParsedStatement statement) {
    String hidden = NEAR_TOKEN.matcher(message).replaceAll("");
    for (Token token : Tokens.of(statement.sql())) {
      String value = Tokens.value(token);
      if (!Tokens.isName(token) && !value.equals(token.getText()) && !value.isBlank()) {
        hidden = hidden.replaceAll("(?<!\\w)" + Pattern.quote(value) + "(?!\\w)", HIDDEN);
      }
    }
    return hidden;
  }
}
