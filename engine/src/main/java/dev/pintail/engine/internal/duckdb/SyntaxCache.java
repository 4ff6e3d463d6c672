package dev.pintail.engine.internal.duckdb;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.pintail.engine.query.DuckConnection;
import dev.pintail.model.Names;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** DuckDB's latest answers about syntax, which are a quarter of a small query that comes again. */
public final class SyntaxCache {
  private static final int MAX_CHARS = 8 << 20;

  /** Some settings change what a text means. */
  private record Question(String settings, String function, String text) {}

  private final Cache<Question, String> answers =
      Caffeine.newBuilder()
          .executor(Runnable::run)
          .maximumWeight(MAX_CHARS)
          .weigher((Question question, String answer) -> question.text.length() + answer.length())
          .build();

  private volatile @Nullable Set<String> builtIns;

  /** The folded names of DuckDB's own functions, which it takes many milliseconds to list. */
  public Set<String> builtIns(DuckConnection connection) {
    Set<String> names = builtIns;
    if (names == null) {
      String query =
          "SELECT function_name FROM system.main.duckdb_functions() WHERE database_name = 'system'";
      names = Set.copyOf(connection.query(query, row -> Names.fold(row.getString(1))));
      builtIns = names;
    }
    return names;
  }

  public String call(DuckConnection connection, String function, String text) {
    Question question = new Question(connection.settings().key(), function, text);
    // Not under the cache's lock, where a long text would hold up other sessions.
    String answer = answers.getIfPresent(question);
    if (answer == null) {
      answer = connection.call(function, text);
      answers.put(question, answer);
    }
    return answer;
  }
}
