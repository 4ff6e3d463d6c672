package dev.pintail.sql;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;

/**
 * Makes up statements that change the table t of {@link StatementDifferenceTest}. No source has an
 * id twice, so each statement has one right outcome.
 */
final class RandomChanges {
  /** An item of FROM, with its expressions for an id and for a value. */
  private record Side(String reference, String id, String value) {}

  private static final List<Side> TARGETS =
      List.of(
          new Side("t", "t.id", "t.v"),
          new Side("t AS x", "x.id", "x.v"),
          new Side("lake.main.t", "main.t.id", "lake.main.t.v"),
          new Side("\"T\" \"a b\"", "\"a b\".id", "\"A B\".v"));
  private static final List<Side> SOURCES =
      List.of(
          new Side("s", "s.id", "s.v"),
          new Side("lake.main.s", "lake.s.id", "s.rowid"),
          new Side("vw AS y", "y.id", "y.v"),
          new Side("c", "c.id", "c.w"),
          new Side("memory.m", "m.id", "m.v"),
          new Side("t AS old", "old.id + 3", "old.v"),
          new Side("(FROM s WHERE id % 2 = 0) q", "q.id", "q.v"),
          new Side("(VALUES (2, 7), (13, NULL), (40, 9)) k(a, b)", "a", "k.b"),
          new Side("range(8, 18) r(j)", "j", "r.j * 2"),
          new Side("s JOIN u ON s.id = u.id", "u.id", "s.v + w"),
          new Side("s LEFT JOIN c USING (id)", "s.id", "c.w"),
          new Side("s FULL JOIN u USING (id)", "coalesce(s.id, u.id)", "u.w"),
          new Side("vw JOIN memory.m ON m.id = vw.id LEFT JOIN u ON u.id = m.id", "vw.id", "w"));

  private final Random random;

  RandomChanges(long seed) {
    this.random = new Random(seed);
  }

  String next() {
    Side target = pick(TARGETS);
    Side source = pick(SOURCES);
    List<Side> both = List.of(target, source);
    String on =
        target.id + " = " + source.id + (random.nextInt(3) == 0 ? " AND " + condition(both) : "");
    return "WITH c AS (FROM u WHERE id <> 14) "
        + switch (random.nextInt(8)) {
          case 0 ->
              "UPDATE %s SET %s FROM %s WHERE %s"
                  .formatted(target.reference, assignments(both), source.reference, on);
          case 1 ->
              "UPDATE %s SET %s WHERE %s"
                  .formatted(
                      target.reference, assignments(List.of(target)), condition(List.of(target)));
          case 2 ->
              "DELETE FROM %s USING %s WHERE %s".formatted(target.reference, source.reference, on);
          case 3 ->
              "INSERT INTO t BY NAME SELECT %s AS v, %s AS id FROM %s WHERE %s"
                  .formatted(
                      value(List.of(source)),
                      source.id,
                      source.reference,
                      condition(List.of(source)));
          default ->
              "MERGE INTO %s USING %s ON %s %s"
                  .formatted(target.reference, source.reference, on, clauses(target, source));
        };
  }

  private String clauses(Side target, Side source) {
    List<String> kinds =
        new ArrayList<>(List.of("MATCHED", "NOT MATCHED", "NOT MATCHED BY SOURCE"));
    Collections.shuffle(kinds, random);
    List<String> clauses = new ArrayList<>();
    for (String kind : kinds.subList(0, 1 + random.nextInt(3))) {
      boolean isNew = kind.equals("NOT MATCHED");
      List<Side> seen =
          kind.equals("MATCHED") ? List.of(target, source) : List.of(isNew ? source : target);
      for (int left = 1 + random.nextInt(2); left > 0; left--) {
        String insert =
            "INSERT (v, id) VALUES (%s, %s)".formatted(valueOrDefault(seen), value(seen));
        String update = "UPDATE SET " + assignments(seen);
        clauses.add(
            "WHEN %s%s THEN %s"
                .formatted(
                    kind,
                    left > 1 || random.nextBoolean() ? " AND " + condition(seen) : "",
                    isNew
                        ? pick(List.of(insert, insert, "INSERT DEFAULT VALUES", "DO NOTHING"))
                        : pick(List.of(update, update, "DELETE", insert, "DO NOTHING"))));
      }
    }
    return String.join(" ", clauses);
  }

  private String assignments(List<Side> seen) {
    return pick(List.of("v = %s", "note = %s, v = %s", "(v, note) = (%s, %s)"))
        .formatted(valueOrDefault(seen), valueOrDefault(seen));
  }

  private String valueOrDefault(List<Side> seen) {
    return random.nextInt(5) == 0 ? "DEFAULT" : value(seen);
  }

  private String value(List<Side> seen) {
    return filled(
        seen,
        "{v}",
        "{id} + 100",
        "twice({v})",
        "CASE WHEN {v} > 100 THEN {id} END",
        "(SELECT max(w) FROM c)",
        "(SELECT count(*) FROM t i WHERE i.id < {id})");
  }

  private String condition(List<Side> seen) {
    return filled(
        seen,
        "{id} % 2 = 0",
        "{id} BETWEEN 5 AND 12",
        "{v} IS DISTINCT FROM 110",
        "{id} IN (SELECT id FROM c)",
        "{id} NOT IN (SELECT i.id FROM other.t i)",
        "EXISTS (FROM u i WHERE i.id = {id} + 1)",
        "{v} > (SELECT avg(i.v) FROM s i WHERE i.id <> {id})");
  }

  private String filled(List<Side> seen, String... patterns) {
    return pick(List.of(patterns))
        .replace("{id}", "(" + pick(seen).id + ")")
        .replace("{v}", "(" + pick(seen).value + ")");
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
