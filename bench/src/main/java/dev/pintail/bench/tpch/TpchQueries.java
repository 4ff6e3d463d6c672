package dev.pintail.bench.tpch;

import dev.pintail.bench.harness.Database;
import java.io.IOException;
import java.io.InputStream;
import java.io.Serializable;
import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The 22 queries.
 *
 * @param views the statements that must run before them
 */
public record TpchQueries(List<String> views, List<String> queries) implements Serializable {
  /** Reads the texts that come with the generator. */
  public static TpchQueries read() throws IOException {
    List<String> views = new ArrayList<>();
    List<String> queries = new ArrayList<>();
    for (int number = 1; number <= 22; number++) {
      List<String> statements = statements("/io/trino/tpch/queries/q" + number + ".sql");
      views.addAll(statements.subList(0, statements.size() - 1));
      queries.add(statements.get(statements.size() - 1));
    }
    return new TpchQueries(views, queries);
  }

  private static List<String> statements(String resource) throws IOException {
    try (InputStream in =
        Objects.requireNonNull(TpchQueries.class.getResourceAsStream(resource), resource)) {
      String text =
          new String(in.readAllBytes(), StandardCharsets.UTF_8)
              .lines()
              .filter(line -> !line.startsWith("--"))
              .collect(Collectors.joining("\n"));
      return Stream.of(text.split(";")).filter(statement -> !statement.isBlank()).toList();
    }
  }

  public void createViews(Database database) throws SQLException {
    database.execute(views.toArray(String[]::new));
  }

  public Answers run(Database database) throws SQLException {
    List<List<List<String>>> results = new ArrayList<>();
    for (String query : queries) {
      results.add(database.rows(query));
    }
    return new Answers(results);
  }
}
