package dev.pintail.sql.contract;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pintail.model.Field;
import dev.pintail.model.Names;
import dev.pintail.model.RandomValues;
import dev.pintail.model.Type;
import dev.pintail.model.TypeKind;
import dev.pintail.model.value.DuckSql;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What is exported and then loaded is what it was. */
class ExportRoundTripTest extends WithFiles {
  private static final List<String> FORMATS =
      List.of("format => 'parquet'", "format => 'csv'", "format => 'csv', exact => true");

  /** As values, and as the names of columns. */
  private static final List<String> TEXTS =
      List.of(
          "=1+1",
          "'=1+1",
          "''=1+1",
          "'",
          "'tis",
          "'-5",
          "+49 151 1234",
          "'+49 151 1234",
          "-1 day",
          "@a,b",
          " =x",
          "\t",
          "\r",
          "a\r\nb",
          "\n",
          " ",
          " a ",
          "007",
          "12",
          "1.200",
          "1,5",
          "1e5",
          "2026-01-02",
          "3/4/2026",
          "10:00:00",
          "true",
          "NaN",
          "NULL",
          "N/A",
          "-",
          "Total",
          "sep=;",
          "a;b",
          "\"",
          "#",
          "[1]",
          "{\"a\": 1}",
          "e\u0301",
          "\uFEFFa",
          "n");

  private int exports;

  static LongStream seeds() {
    long first = Long.getLong("seed", 0);
    return LongStream.range(first, first + Long.getLong("seeds", 1));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void anyValueOfAnyType(long seed) {
    Random random = new Random(seed);
    RandomValues values = new RandomValues(random);
    List<String> names = new ArrayList<>(TEXTS);
    Collections.shuffle(names, random);
    List<Field> fields = new ArrayList<>();
    Stream.concat(RandomValues.scalarTypes().stream(), Stream.generate(() -> values.nestedType(2)))
        .filter(type -> !type.contains(kind -> kind == TypeKind.TIMESTAMPTZ_NS))
        .limit(RandomValues.scalarTypes().size() + 5)
        .forEach(
            type ->
                fields.add(
                    new Field(
                        fields.size() < 20 ? names.get(fields.size()) : "c" + fields.size(),
                        type)));
    create(
        fields,
        IntStream.range(0, 1 + random.nextInt(6))
            .mapToObj(
                row ->
                    fields.stream()
                        .map(
                            field ->
                                DuckSql.literal(field.type(), values.valueOrNull(field.type())))
                        .toList())
            .toList());
    requireRoundTrips(fields);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 12})
  void textThatLooksLikeSomethingElse(int width) {
    Random random = new Random(Long.getLong("seed", 0) + width);
    List<String> names = new ArrayList<>(TEXTS);
    Collections.shuffle(names, random);
    List<Field> fields =
        names.stream().limit(width).map(name -> new Field(name, Type.VARCHAR)).toList();
    List<List<String>> rows = new ArrayList<>();
    rows.add(fields.stream().map(field -> DuckSql.literal(field.name())).toList());
    rows.add(Collections.nCopies(fields.size(), "NULL"));
    rows.add(Collections.nCopies(fields.size(), "''"));
    for (int i = 0; i < TEXTS.size() / fields.size(); i++) {
      rows.add(
          fields.stream()
              .map(field -> DuckSql.literal(TEXTS.get(random.nextInt(TEXTS.size()))))
              .toList());
    }
    Collections.shuffle(rows, random);
    create(fields, rows);
    requireRoundTrips(fields);
  }

  @ParameterizedTest
  @ValueSource(strings = {"parquet", "csv"})
  void variantsAndGeometries(String format) {
    run(
        """
        CREATE TABLE source AS SELECT 'POINT (0.1 1e-7)'::GEOMETRY g, '{"a": [1, "=x"]}'::JSON::VARIANT v, '{"k": 1, "k": 2}'::JSON j, ['POINT (1 2)'::GEOMETRY, NULL] l
        UNION ALL SELECT NULL, NULL, NULL, NULL;
        CREATE TABLE t AS FROM source LIMIT 0; CALL export('source', %s, format => '%s'); %s
        """
            .formatted(file("out"), format, load(file("out/*"))));
    assertThat(rows("FROM t")).hasSize(2).containsExactlyInAnyOrderElementsOf(rows("FROM source"));
  }

  @Test
  void onlyFormulasAreGuardedAndTheyAreCounted() throws IOException {
    run(
        "CREATE TABLE source AS FROM (VALUES ('+49 151 1234', -INTERVAL 1 DAY), ('-2+3', NULL),"
            + " ('+1 cmd|x', NULL), ('-5 kg', -INTERVAL 1 HOUR)) v(s, i)");
    expect("SELECT guarded FROM export('source', %s, format => 'csv')".formatted(file("out")), "2");
    assertThat(Files.readAllLines(directory.resolve("out/part-0.csv"), UTF_8))
        .containsExactly("s,i", "+49 151 1234,-1 day", "'-2+3,", "'+1 cmd|x,", "-5 kg,-01:00:00");
  }

  @Test
  void otherFilesKeepTheirApostrophes() {
    run(load(write("a.csv", "n,s|1,'=1+1|2,'tis")));
    run(load(write("part-0.csv", "n;s|3;'=1+1")));
    run(load(write("b.csv", "n,s|4,'=1+1|5,'tis"), "input => 'exported'"));
    expect("FROM t", "1|'=1+1", "2|'tis", "3|'=1+1", "4|=1+1", "5|'tis");
  }

  @Test
  void aQuotedValueMayEndInACarriageReturn() {
    run(load(writeExactly("a.csv", "s\n\"a\r\"\nb\n\"c\r\"")));
    expect("FROM t", "a\r", "b", "c\r");
  }

  @Test
  void aTotalIsDataOnlyIfItWasExported() {
    run("CREATE TABLE source AS FROM (VALUES ('tea', 1), ('Total', 1)) v(s, n)");
    run("CALL export('source', %s, format => 'csv');".formatted(file("out")) + load(file("out/*")));
    expect("FROM t", "tea|1", "Total|1");
    refused(load(write("edited/part-0.csv", "s,n|cake,2|Total,2")), "22000", "--skip-footer");
  }

  private void create(List<Field> fields, List<List<String>> rows) {
    run(
        "CREATE TABLE source (%s); INSERT INTO source VALUES %s"
            .formatted(
                fields.stream()
                    .map(field -> Names.quote(field.name()) + " " + field.type().sql())
                    .collect(joining(", ")),
                rows.stream()
                    .map(row -> "(" + String.join(", ", row) + ")")
                    .collect(joining(", "))));
  }

  /** Into a table like the first, and into a new one, whose types may be others. */
  private void requireRoundTrips(List<Field> fields) {
    List<String> expected = rows(texts(fields, "source"));
    for (String format : FORMATS) {
      String folder = "out" + exports++;
      run("CALL export('source', %s, %s)".formatted(file(folder), format));
      for (String table :
          List.of("CREATE OR REPLACE TABLE t AS FROM source LIMIT 0", "DROP TABLE t")) {
        run(table + ";" + load(file(folder + "/*")));
        assertThat(client.labels("FROM t")).as(format).isEqualTo(client.labels("FROM source"));
        assertThat(rows(texts(fields, "t")))
            .as("%s after %s", format, table)
            .containsExactlyInAnyOrderElementsOf(expected);
      }
    }
  }

  /** The engine rounds when it casts a double to a decimal, and takes text for JSON too early. */
  private static String inItsType(Field field) {
    Type step =
        field
            .type()
            .mapLeaves(
                leaf ->
                    leaf.kind() == TypeKind.DECIMAL || leaf.kind() == TypeKind.JSON
                        ? Type.VARCHAR
                        : leaf);
    return DuckSql.cast(DuckSql.cast(Names.quote(field.name()), step), field.type());
  }

  private static String texts(List<Field> fields, String table) {
    return fields.stream()
        .map(field -> inItsType(field) + " AS " + Names.quote(field.name()))
        .collect(
            joining(
                ", ",
                fields.stream()
                    .map(
                        field ->
                            "'<' || " + DuckSql.toText(Names.quote(field.name()), field.type()))
                    .collect(joining(", ", "SELECT ", " FROM (SELECT ")),
                " FROM " + table + ")"));
  }
}
