package dev.pintail.sql.query;

import dev.pintail.model.Names;
import dev.pintail.model.View;
import dev.pintail.sql.grammar.ShellLexer;
import dev.pintail.sql.session.Attachment;
import dev.pintail.sql.syntax.Tokens;
import java.util.List;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.antlr.v4.runtime.Token;

/** A view's SQL names its lake by a placeholder, as the lake may be attached under any name. */
public final class StoredSql {
  private static final String PLACEHOLDER_WORD = "DUCKLAKE_CATALOG";

  private StoredSql() {}

  /** Puts other text in place of a database's name wherever that qualifies another name. */
  public static String renameDatabase(String sql, String database, String replacement) {
    List<Token> tokens = Tokens.of(sql);
    IntPredicate isTheName =
        i -> Tokens.isName(tokens.get(i)) && Names.same(Tokens.value(tokens.get(i)), database);
    // Where it also stands alone it is a table or an alias, and only a three-part name is sure to
    // start with the database.
    boolean hasOtherMeaning =
        IntStream.range(0, tokens.size()).anyMatch(i -> isTheName.test(i) && !isDot(tokens, i + 1));
    return Tokens.replace(
        tokens,
        i ->
            isTheName.test(i)
                    && isDot(tokens, i + 1)
                    && !isDot(tokens, i - 1)
                    && (!hasOtherMeaning || isDot(tokens, i + 3) || startsTableName(tokens, i))
                ? replacement
                : null);
  }

  public static String forUse(String stored, Attachment attachment) {
    if (!stored.contains(View.CATALOG_PLACEHOLDER)) {
      return stored;
    }
    List<Token> tokens = Tokens.of(stored);
    IntPredicate isPlaceholder =
        i ->
            i > 0
                && i + 2 < tokens.size()
                && Tokens.text(tokens.subList(i - 1, i + 3)).equals(View.CATALOG_PLACEHOLDER + ".")
                && tokens.get(i).getText().equals(PLACEHOLDER_WORD);
    return Tokens.replace(
        tokens,
        i ->
            isPlaceholder.test(i)
                ? Names.quote(attachment.name())
                : isPlaceholder.test(i + 1) || isPlaceholder.test(i - 1) ? "" : null);
  }

  private static boolean startsTableName(List<Token> tokens, int index) {
    return index > 0
        && Set.of("from", "join").contains(Names.fold(tokens.get(index - 1).getText()));
  }

  private static boolean isDot(List<Token> tokens, int index) {
    return index >= 0 && index < tokens.size() && tokens.get(index).getType() == ShellLexer.DOT;
  }
}
