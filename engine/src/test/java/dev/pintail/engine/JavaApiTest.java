package dev.pintail.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pintail.Lake;
import dev.pintail.model.ColumnSpec;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.Field;
import dev.pintail.model.Filter;
import dev.pintail.model.LakeConfig;
import dev.pintail.model.LakeException;
import dev.pintail.model.TableName;
import dev.pintail.model.Type;
import dev.pintail.testkit.TestCatalog;
import dev.pintail.transaction.Transaction;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

@ParameterizedClass
@EnumSource(TestCatalog.class)
class JavaApiTest {
  private static final TableName TREES = TableName.of("trees");
  private static Engine engine;

  @Parameter TestCatalog catalog;
  @TempDir Path directory;
  private LakeConfig config;
  private Lake lake;

  @BeforeAll
  static void start() {
    engine = Engine.start();
  }

  @AfterAll
  static void stop() {
    engine.close();
  }

  @BeforeEach
  void createTable() {
    config =
        LakeConfig.of(catalog.newLocation(directory))
            .withDataPath(directory.resolve("data").toString());
    lake = Lake.open(config);
    lake.transact(
        transaction ->
            transaction.createTable(
                TREES,
                List.of(
                    ColumnSpec.of("id", Type.INT64).notNull(),
                    ColumnSpec.of("species", Type.VARCHAR))));
  }

  @AfterEach
  void closeLake() {
    lake.close();
  }

  @Test
  void fewRowsAreInlinedAndManyGoToAFile() throws IOException {
    append(0, 3);
    assertThat(files()).isEmpty();
    append(3, 5000);
    assertThat(files()).hasSize(1);
    lake.close();
    lake = Lake.open(config.asReadOnly());
    assertThat(trees().count()).isEqualTo(5000);
    assertThat(trees().where(Filter.in("id", List.of(1, 4999))).toList())
        .map(Row::toString)
        .containsExactlyInAnyOrder("{id=1, species=oak}", "{id=4999, species=oak}");
    assertFails(ErrorCode.READ_ONLY, "read-only", () -> append(0, 1));
  }

  @Test
  void scanIsRefinedWithoutChanging() {
    append(0, 30);
    append(30, 33);
    Scan tall = trees().where(Filter.atLeast("ID", 28));
    Scan unnamed = tall.where(Filter.isNull("species").or(Filter.equalTo("species", "it's")));
    assertThat(unnamed.select("id").toList())
        .map(Row::values)
        .containsExactlyInAnyOrder(List.of(28L), List.of(30L), List.of(32L));
    assertThat(tall.count()).isEqualTo(5);
    assertThat(tall.where(Filter.in("id", List.of())).count()).isZero();
    assertFails(ErrorCode.NOT_FOUND, "girth", () -> tall.select("girth"));
    assertFails(ErrorCode.NOT_FOUND, "girth", () -> tall.where(Filter.isNull("girth")).count());
    assertFails(
        ErrorCode.INVALID_VALUE, "tall", () -> tall.where(Filter.equalTo("id", "tall")).count());
  }

  @Test
  void valuesComeBackInTheClassOfTheirType() {
    TableName plots = TableName.of("plots");
    List<Object> row =
        List.of(
            new BigDecimal("1.50"),
            LocalDate.of(2030, 3, 1),
            Instant.ofEpochSecond(86_400),
            new UUID(-1, 7),
            List.of(1, 2),
            Map.of("x", 0.5),
            Map.of("k", true));
    List<Type> types =
        List.of(
            Type.decimal(5, 2),
            Type.DATE,
            Type.TIMESTAMPTZ,
            Type.UUID,
            Type.list(Type.INT32),
            Type.struct(List.of(new Field("x", Type.FLOAT64))),
            Type.map(Type.VARCHAR, Type.BOOLEAN));
    lake.transact(
        transaction -> {
          transaction.createTable(
              plots,
              IntStream.range(0, types.size())
                  .mapToObj(i -> ColumnSpec.of("c" + i, types.get(i)))
                  .toList());
          engine.append(transaction, plots, List.of(row));
          engine.append(transaction, plots, Stream.generate(() -> row).limit(20).toList());
        });
    assertThat(engine.scan(lake.latest(), plots).toList())
        .map(Row::values)
        .hasSize(21)
        .allMatch(row::equals);
  }

  @Test
  void transactionReadsItsOwnWritesAndClosingRollsBack() throws IOException {
    try (Transaction transaction = lake.begin()) {
      engine.append(transaction, TREES, rows(0, 50));
      assertThat(engine.delete(transaction, TREES, Filter.lessThan("id", 20))).isEqualTo(20);
      assertThat(engine.scan(transaction, TREES).count()).isEqualTo(30);
      assertThat(trees().count()).isZero();
    }
    assertThat(files()).isEmpty();
    assertThat(lake.latest().snapshot().id()).isEqualTo(1);
  }

  @Test
  void badRowIsNamedAndLeavesNothing() throws IOException {
    for (int good : new int[] {0, 5000}) {
      assertFails(ErrorCode.INVALID_VALUE, "\"id\"", () -> appendAfter(good, List.of(1.5, "elm")));
      assertFails(ErrorCode.INVALID_VALUE, "2 columns", () -> appendAfter(good, List.of(1)));
      assertFails(ErrorCode.CONSTRAINT, "id", () -> appendAfter(good, Arrays.asList(null, "elm")));
    }
    assertThat(files()).isEmpty();
    assertThat(trees().count()).isZero();
  }

  @Test
  void clashingDeleteIsAConflict() {
    append(0, 30);
    try (Transaction slow = lake.begin()) {
      engine.delete(slow, TREES, Filter.equalTo("id", 4));
      lake.transact(quick -> engine.delete(quick, TREES, Filter.all()));
      assertFails(ErrorCode.CONFLICT, "trees", slow::commit);
    }
  }

  @Test
  void historySurvivesACheckpoint() {
    append(0, 20);
    append(20, 40);
    append(40, 42);
    Instant beforeDelete = lake.latest().snapshot().time();
    lake.transact(transaction -> engine.delete(transaction, TREES, Filter.equalTo("id", 41)));
    engine.checkpoint(lake);
    assertThat(lake.latest().layout(lake.latest().table(TREES)).files()).hasSize(2);
    assertThat(trees().count()).isEqualTo(41);
    assertThat(engine.scan(lake.history().at(2), TREES).count()).isEqualTo(20);
    assertThat(engine.scan(lake.history().at(beforeDelete), TREES).count()).isEqualTo(42);
    assertFails(ErrorCode.SNAPSHOT_NOT_FOUND, "99", () -> lake.history().at(99));
  }

  private Scan trees() {
    return engine.scan(lake.latest(), TREES);
  }

  private void append(int from, int to) {
    lake.transact(
        transaction ->
            assertThat(engine.append(transaction, TREES, rows(from, to))).isEqualTo(to - from));
  }

  private void appendAfter(int goodRows, List<Object> last) {
    List<List<Object>> rows = new ArrayList<>(rows(0, goodRows));
    rows.add(last);
    lake.transact(transaction -> engine.append(transaction, TREES, rows));
  }

  private static List<List<Object>> rows(int from, int to) {
    return IntStream.range(from, to)
        .mapToObj(id -> Arrays.<Object>asList(id, id % 2 == 0 ? null : "oak"))
        .toList();
  }

  private List<Path> files() throws IOException {
    try (Stream<Path> paths = Files.walk(directory)) {
      return paths.filter(path -> path.toString().endsWith(".parquet")).toList();
    }
  }

  private static void assertFails(ErrorCode code, String word, ThrowingCallable call) {
    assertThatThrownBy(call)
        .hasMessageContaining(word)
        .isInstanceOfSatisfying(LakeException.class, e -> assertThat(e.code()).isEqualTo(code));
  }

  @Test
  void aScanOfATransactionCountsItsRowsAsTheyAreNow() {
    try (Transaction transaction = lake.begin()) {
      Scan scan = engine.scan(transaction, TREES);
      assertThat(scan.count()).isZero();
      engine.append(transaction, TREES, List.of(List.of(1, "oak")));
      assertThat(scan.count()).isOne();
    }
  }
}
