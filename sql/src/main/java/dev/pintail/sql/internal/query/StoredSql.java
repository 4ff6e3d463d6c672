package dev.pintail.sql.internal.query;

import static java.util.stream.Collectors.toSet;

import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import dev.pintail.model.Definitions;
import dev.pintail.model.Names;
import dev.pintail.model.View;
import dev.pintail.sql.internal.grammar.ShellLexer;
import dev.pintail.sql.internal.session.Attachment;
import dev.pintail.sql.internal.syntax.Tokens;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.antlr.v4.runtime.Token;

/**
 * Stored SQL must find its lake under whatever name that is attached. A view has a placeholder for
 * the name. The format gives macros none, so a comment before the body tells which name was meant.
 */
public final class StoredSql {
  private static final String PLACEHOLDER_WORD = "DUCKLAKE_CATALOG";
  private static final String NOTE = "-- This lake was attached as ";

  private StoredSql() {}

  /** A view's query as it is stored. {@code hasNamesake} if a schema has the lake's name. */
  public static String forStorage(Trees trees, String query, String lake, boolean hasNamesake) {
    // Readers must get what the session's settings have made of the text.
    String meant =
        trees.parseByDefault(query).isEmpty()
            ? query
            : trees.parse(query).map(trees::print).orElse(query);
    return rename(trees, meant, lake, hasNamesake, View.CATALOG_PLACEHOLDER);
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
                && tokens.get(i).getText().equals(PLACEHOLDER_WORD)
                && Tokens.text(tokens.subList(i - 1, i + 3)).equals(View.CATALOG_PLACEHOLDER + ".");
    return Tokens.replace(
        tokens,
        i ->
            isPlaceholder.test(i)
                ? Names.quote(attachment.name())
                : isPlaceholder.test(i + 1) || isPlaceholder.test(i - 1) ? "" : null);
  }

  /** A stored query, spelled so that it means the same whatever the session has set. */
  static String settled(Trees trees, String query) {
    JsonObject tree = trees.parseByDefault(query).orElse(null);
    if (tree == null) {
      return query;
    }
    Predicate<JsonObject> divides = node -> Trees.text(node, "function_name").equals("/");
    for (JsonObject node : Trees.nodes(tree)) {
      trees.pinNames(node, divides);
      if (divides.test(node)) {
        // As an operator it would be subject to integer_division again.
        Trees.setPath(node, List.of("/"));
      }
    }
    return trees.print(tree);
  }

  /** A macro's body as it is stored. */
  public static String notingLake(String body, String lake) {
    List<Token> tokens = Tokens.of(body);
    return IntStream.range(0, tokens.size()).anyMatch(i -> qualifies(tokens, i, lake))
        ? NOTE + new JsonPrimitive(lake) + "\n" + body
        : body;
  }

  static String macroForUse(
      Trees trees, boolean returnsTable, String stored, Attachment lake, Definitions definitions) {
    Optional<String> noted = notedLake(stored);
    String body = noted.isPresent() ? stored.substring(stored.indexOf('\n') + 1) : stored;
    String then = noted.orElse(lake.name());
    if (!Names.same(then, lake.name())) {
      boolean hasNamesake = definitions.findSchema(then).isPresent();
      UnaryOperator<String> rename =
          query -> rename(trees, query, then, hasNamesake, Names.quote(lake.name()));
      body = returnsTable ? rename.apply(body) : Trees.asQuery(body, rename);
    }
    return returnsTable ? settled(trees, body) : Trees.asQuery(body, sql -> settled(trees, sql));
  }

  /** For SQL that is copied to another database. It may be any part of a statement. */
  public static String renameDatabase(String stored, String database, String replacement) {
    String name = notedLake(stored).orElse(database);
    List<Token> tokens = Tokens.of(stored);
    // Where it also stands alone it is a table or an alias, and only a three-part name is sure to
    // start with the database.
    boolean hasOtherMeaning =
        IntStream.range(0, tokens.size())
            .anyMatch(i -> isName(tokens, i, name) && !isDot(tokens, i + 1));
    return Tokens.replace(
        tokens,
        i ->
            qualifies(tokens, i, name)
                    && (!hasOtherMeaning || isDot(tokens, i + 3) || startsTableName(tokens, i))
                ? replacement
                : null);
  }

  private static String rename(
      Trees trees, String query, String lake, boolean hasNamesake, String replacement) {
    List<Token> tokens = Tokens.of(query);
    if (IntStream.range(0, tokens.size()).noneMatch(i -> qualifies(tokens, i, lake))) {
      return query;
    }
    List<JsonObject> nodes = trees.parse(query).map(Trees::nodes).orElse(List.of());
    Set<String> tables =
        nodes.stream().map(node -> Names.fold(Trees.text(node, "table_name"))).collect(toSet());
    Set<Integer> others =
        nodes.stream()
            .filter(node -> startsWithColumnOrTable(trees, node, lake, tables))
            .flatMap(node -> Span.of(query, node).stream())
            .map(Span::start)
            .collect(toSet());
    return Tokens.replace(
        tokens,
        i ->
            qualifies(tokens, i, lake)
                    && (!hasNamesake || isDot(tokens, i + 3))
                    && !others.contains(tokens.get(i).getStartIndex())
                ? replacement
                : null);
  }

  /** Whether the node's name starts with something that is only called like the lake. */
  private static boolean startsWithColumnOrTable(
      Trees trees, JsonObject node, String lake, Set<String> tables) {
    if (Trees.isCall(node)) {
      List<String> path = Trees.path(node);
      return path.size() == 2 && Names.same(path.get(0), lake) && trees.isBuiltIn(path.get(1));
    }
    List<String> parts =
        Trees.is(node, "STAR")
            ? List.of(Trees.text(node, "relation_name"))
            : Trees.columnNames(node);
    return !parts.isEmpty()
        && Names.same(parts.get(0), lake)
        && IntStream.range(1, Math.min(3, parts.size() - 1))
            .noneMatch(i -> tables.contains(Names.fold(parts.get(i))));
  }

  private static Optional<String> notedLake(String stored) {
    int end = stored.indexOf('\n');
    return stored.startsWith(NOTE) && end > 0
        ? Optional.of(Trees.read(stored.substring(NOTE.length(), end)).getAsString())
        : Optional.empty();
  }

  private static boolean qualifies(List<Token> tokens, int index, String database) {
    return isName(tokens, index, database) && isDot(tokens, index + 1) && !isDot(tokens, index - 1);
  }

  private static boolean isName(List<Token> tokens, int index, String name) {
    return Tokens.isName(tokens.get(index)) && Names.same(Tokens.value(tokens.get(index)), name);
  }

  private static boolean startsTableName(List<Token> tokens, int index) {
    return index > 0
        && Set.of("from", "join").contains(Names.fold(tokens.get(index - 1).getText()));
  }

  private static boolean isDot(List<Token> tokens, int index) {
    return index >= 0 && index < tokens.size() && tokens.get(index).getType() == ShellLexer.DOT;
  }
}
