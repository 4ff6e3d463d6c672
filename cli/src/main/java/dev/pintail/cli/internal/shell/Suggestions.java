package dev.pintail.cli.internal.shell;

import dev.pintail.model.Names;
import dev.pintail.model.Schema;
import dev.pintail.sql.Session;
import dev.pintail.sql.SqlStatement;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** Chooses the names that make sense at the cursor, from the words around it. */
final class Suggestions {
  private static final Set<String> BEFORE_TABLE =
      Set.of(
          "from",
          "join",
          "into",
          "update",
          "table",
          "view",
          "describe",
          "summarize",
          "truncate",
          "copy",
          "schema");

  /** A column, with all that can qualify it. */
  record Entry(String database, String schema, String table, String column) {}

  private final List<Entry> entries;
  private final List<String> before;
  private final List<String> statement = new ArrayList<>();

  /** The texts are those on each side of the word that is being typed. */
  Suggestions(List<Entry> entries, String textBefore, String textAfter) {
    List<String> earlier = SqlStatement.words(textBefore);

    this.entries = entries;
    this.before = earlier.subList(earlier.lastIndexOf(";") + 1, earlier.size());
    statement.addAll(before);
    SqlStatement.words(textAfter).stream()
        .takeWhile(token -> !token.equals(";"))
        .forEach(statement::add);
  }

  /** Whether a keyword could come here too. */
  boolean allowsKeywords() {
    return !isQualified() && !BEFORE_TABLE.contains(wordBefore(1));
  }

  Set<String> names() {
    Set<String> names = new TreeSet<>();
    if (isQualified()) {
      addMembers(wordBefore(2), names);
      return names;
    }
    entries.forEach(entry -> names.addAll(List.of(entry.database, entry.schema, entry.table)));
    if (allowsKeywords()) {
      Set<String> words = Set.copyOf(statement);
      List<Entry> mentioned =
          entries.stream().filter(entry -> words.contains(Names.fold(entry.table))).toList();
      (mentioned.isEmpty() ? entries : mentioned).forEach(entry -> names.add(entry.column));
    }
    return names;
  }

  private void addMembers(String qualifier, Set<String> names) {
    Set<String> tables = new HashSet<>(Set.of(qualifier));
    for (int i = 1; i < statement.size(); i++) {
      if (statement.get(i).equals(qualifier)) {
        // Perhaps an alias, which follows its table.
        tables.add(statement.get(i > 1 && statement.get(i - 1).equals("as") ? i - 2 : i - 1));
      }
    }
    boolean isDatabase = false;
    for (Entry entry : entries) {
      if (tables.contains(Names.fold(entry.table))) {
        names.add(entry.column);
      }
      if (Names.same(entry.schema, qualifier)) {
        names.add(entry.table);
      }
      if (Names.same(entry.database, qualifier)) {
        names.add(entry.schema.equals(Schema.MAIN) ? entry.table : entry.schema);
        isDatabase = true;
      }
    }
    if (isDatabase) {
      names.addAll(Session.lakeFunctions());
    }
  }

  private boolean isQualified() {
    return wordBefore(1).equals(".");
  }

  private String wordBefore(int distance) {
    return before.size() < distance ? "" : before.get(before.size() - distance);
  }
}
