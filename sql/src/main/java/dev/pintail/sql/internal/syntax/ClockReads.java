package dev.pintail.sql.internal.syntax;

import dev.pintail.sql.internal.grammar.ShellLexer;
import java.util.List;
import java.util.Set;
import org.antlr.v4.runtime.Token;

/** Finds the functions of DuckDB that give the start, or the number, of its transaction. */
public final class ClockReads {
  private static final Set<String> KEYWORDS =
      Set.of("current_date", "current_time", "current_timestamp", "localtime", "localtimestamp");
  private static final Set<String> FUNCTIONS =
      Set.of(
          ("age ago current_localtime current_localtimestamp current_transaction_id"
                  + " get_current_time get_current_timestamp now pg_conf_load_time"
                  + " pg_postmaster_start_time today transaction_timestamp txid_current")
              .split(" "));

  private ClockReads() {}

  public static boolean areIn(String sql) {
    List<Token> tokens = Tokens.of(sql);
    for (int i = 0; i < tokens.size(); i++) {
      String word = Tokens.word(tokens.get(i));
      boolean isCall = i + 1 < tokens.size() && tokens.get(i + 1).getType() == ShellLexer.OPEN;
      if (KEYWORDS.contains(word) || (isCall && FUNCTIONS.contains(word))) {
        return true;
      }
    }
    return false;
  }
}
