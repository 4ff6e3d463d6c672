package dev.pintail.cli.internal.shell;

import dev.pintail.cli.internal.output.Printable;
import dev.pintail.cli.internal.output.Rows;
import dev.pintail.cli.internal.run.Workspace;
import dev.pintail.model.LakeException;
import dev.pintail.model.Names;
import dev.pintail.sql.Result;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jline.reader.Candidate;
import org.jline.reader.Completer;
import org.jline.reader.LineReader;
import org.jline.reader.ParsedLine;

/** Offers dot commands, keywords, and the names of tables and columns as they are now. */
record Completions(Workspace workspace) implements Completer {
  private static final Pattern PLAIN_NAME = Pattern.compile("[\\p{L}_][\\p{L}\\d_]*");

  private static final String NAMES =
      """
      SELECT table_catalog, table_schema, table_name, column_name
      FROM information_schema.columns WHERE NOT starts_with(table_catalog, '__ducklake_metadata_')
      """;

  @Override
  public void complete(LineReader reader, ParsedLine line, List<Candidate> candidates) {
    words(line)
        .forEach(word -> candidates.add(new Candidate(word, word, null, null, null, null, false)));
  }

  private List<String> words(ParsedLine line) {
    String typed = line.word();
    List<String> words = new ArrayList<>();
    if (DotCommand.matches(typed)) {
      for (DotCommand command : DotCommand.values()) {
        words.add(command.word());
      }
      return words;
    }
    Set<String> reserved = Set.copyOf(keywords("keyword_category = 'reserved'"));
    Suggestions suggestions =
        new Suggestions(
            query(
                NAMES,
                row ->
                    new Suggestions.Entry(text(row, 0), text(row, 1), text(row, 2), text(row, 3))),
            line.line().substring(0, line.cursor() - typed.length()),
            line.line().substring(line.cursor()));
    for (String name : suggestions.names()) {
      boolean plain = PLAIN_NAME.matcher(name).matches() && !reserved.contains(Names.fold(name));
      if (name.equals(Printable.line(name))) {
        words.add(plain && !typed.startsWith("\"") ? name : Names.quote(name));
      }
    }
    boolean lowerCase = typed.equals(Names.fold(typed));
    if (suggestions.allowsKeywords()) {
      keywords("true")
          .forEach(keyword -> words.add(lowerCase ? keyword : keyword.toUpperCase(Locale.ROOT)));
    }
    return words;
  }

  private List<String> keywords(String condition) {
    return query(
        "SELECT keyword_name FROM duckdb_keywords() WHERE " + condition, row -> text(row, 0));
  }

  private static String text(Rows row, int column) {
    return String.valueOf(row.text(column));
  }

  private <T> List<T> query(String sql, Function<Rows, T> reader) {
    List<T> values = new ArrayList<>();
    try (Result result = workspace.call(session -> session.executeOwn(sql, List.of()))) {
      Rows rows = new Rows(result, workspace::checkCancelled);
      while (rows.next()) {
        values.add(reader.apply(rows));
      }
      return values;
    } catch (LakeException transactionIsAborted) {
      return List.of();
    }
  }
}
