package dev.pintail.sql;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pintail.testkit.TestCatalog;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** The optimizer draws conclusions from the footers of large joined tables. They must be right. */
class JoinStatisticsTest {
  private static final long SEED = Long.getLong("joins.seed", 1);

  private static final List<String> QUERIES =
      List.of(
          "SELECT (SELECT min(c) FROM {t}) = v, (SELECT max(c) FROM {t}) = v FROM {v} ORDER BY n",
          "SELECT (SELECT count(c) FROM {t}), (SELECT count(*) FROM {t} WHERE c IS NULL)",
          "SELECT n, count(*) FROM {t} JOIN {v} ON c = v GROUP BY n ORDER BY n",
          "SELECT n, count(*) FROM {t} JOIN {v} ON c > v GROUP BY n ORDER BY n",
          "SELECT min(id), count(*) FROM {t} JOIN range(1) ON true GROUP BY c ORDER BY c");

  @Test
  void edgeValuesJoinAsInAPlainTable() {
    Random random = new Random(SEED);
    try (ScratchLake lake = new ScratchLake(TestCatalog.SQLITE)) {
      for (EdgeValues values : EdgeValues.values()) {
        List<String> literals = new ArrayList<>(List.of("NULL"));
        values.texts.forEach(text -> literals.add("'" + text + "'"));
        String type = values.firstType;
        lake.run(
            "CREATE OR REPLACE TABLE memory.t (id BIGINT, c %s)".formatted(type),
            "CREATE OR REPLACE TABLE lake.t (id BIGINT, c %s)".formatted(type),
            "CREATE OR REPLACE TABLE memory.v AS SELECT row_number() OVER () AS n, unnest AS v FROM unnest(%s)"
                .formatted(list(literals, type)));
        for (int file = 0; file < 2; file++) {
          Collections.shuffle(literals, random);
          String rows =
              "SELECT i, %s[i %% 2 + 1] FROM range(1000) r(i)"
                  .formatted(list(literals.subList(0, 2), type));
          lake.run("INSERT INTO memory.t " + rows, "INSERT INTO lake.t " + rows);
          List<String> queries = new ArrayList<>(QUERIES);
          for (String operator : List.of("<", "<=", "=", "<>", ">=", ">")) {
            queries.add(
                "SELECT (SELECT count(*) FROM {t} WHERE c %s %s::%s)"
                    .formatted(operator, literals.get(random.nextInt(3)), type));
          }
          for (String query : queries) {
            String sql = query.replace("{v}", "memory.v");
            assertThat(lake.rows(sql.replace("{t}", "lake.t")))
                .as("%s after %s", sql, rows)
                .isEqualTo(lake.rows(sql.replace("{t}", "memory.t")));
          }
        }
      }
    }
  }

  private static String list(List<String> literals, String type) {
    return literals.stream().map(text -> text + "::" + type).collect(joining(", ", "([", "])"));
  }
}
