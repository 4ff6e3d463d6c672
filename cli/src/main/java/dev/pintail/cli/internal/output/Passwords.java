package dev.pintail.cli.internal.output;

import java.util.regex.Pattern;

/** Keeps passwords out of messages that repeat what the user typed. */
final class Passwords {
  private static final String HIDDEN = "***";
  private static final Pattern AFTER_KEYWORD =
      Pattern.compile("(?i)(password\\s*=\\s*)(?:'+[^']*'*|\\S+)");
  private static final Pattern IN_URL = Pattern.compile("(://[^:/@\\s]*:)\\S*@");

  private Passwords() {}

  /** Hides those of connection strings. */
  static String hide(String message) {
    String hidden = AFTER_KEYWORD.matcher(message).replaceAll("$1" + HIDDEN);
    return IN_URL.matcher(hidden).replaceAll("$1" + HIDDEN + "@");
  }
}
