package dev.pintail.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pintail.Lake;
import dev.pintail.model.ColumnSpec;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.Filter;
import dev.pintail.model.LakeConfig;
import dev.pintail.model.LakeException;
import dev.pintail.model.LakeOption;
import dev.pintail.model.Table;
import dev.pintail.model.TableName;
import dev.pintail.model.Type;
import dev.pintail.model.file.InlinedRow;
import dev.pintail.procedure.Arguments;
import dev.pintail.procedure.Caller;
import dev.pintail.procedure.Procedures;
import dev.pintail.scan.LakeReader;
import dev.pintail.scan.ScanPlan;
import dev.pintail.testkit.TestCatalog;
import dev.pintail.transaction.Transaction;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A lake with a fake engine and clock. Its table has a key and a value, and inlines up to two rows.
 */
final class TestLake implements AutoCloseable {
  static final Instant START = Instant.parse("2031-03-01T00:00:00Z");

  private final LakeConfig config;
  private final Path data;
  private Instant now = START;
  TableName name = TableName.of("t");
  Lake lake;
  FakeEngine engine;

  TestLake(TestCatalog catalog, Path directory) {
    data = directory.resolve("data");
    config =
        LakeConfig.of(catalog.newLocation(directory))
            .withDataPath(data.toString())
            .withClock(() -> now);
    open();
    commit(transaction -> transaction.setOption(LakeOption.DATA_INLINING_ROW_LIMIT, "2"));
    commit(this::create);
  }

  void pass(Duration time) {
    now = now.plus(time);
  }

  /** What follows is read from the catalog, and not from a cache. */
  void reopen() {
    lake.close();
    open();
  }

  /** Gives the newest snapshot. */
  long commit(Consumer<Transaction> work) {
    lake.transact(work);
    return newest();
  }

  long newest() {
    return lake.history().newest();
  }

  void create(Transaction transaction) {
    transaction.createTable(
        name, List.of(ColumnSpec.of("k", Type.INT32), ColumnSpec.of("v", Type.INT32)));
  }

  long insert(int... keys) {
    return commit(transaction -> insert(transaction, keys));
  }

  /** Each other column gets 0. */
  void insert(Transaction transaction, int... keys) {
    Table table = transaction.table(name);
    List<List<Object>> rows = new ArrayList<>();
    for (int key : keys) {
      rows.add(table.columns().stream().<Object>map(column -> column.id() == 1 ? key : 0).toList());
    }
    engine.insert(transaction, table, rows, List.of());
  }

  long delete(int... keys) {
    return commit(transaction -> delete(transaction, keys));
  }

  List<InlinedRow> delete(Transaction transaction, int... keys) {
    return engine.delete(
        transaction,
        transaction.table(name),
        Filter.in("k", IntStream.of(keys).boxed().toList()),
        row -> IntStream.of(keys).anyMatch(key -> key == keyOf(row)));
  }

  /** Adds one to the value of each row. */
  void update(Transaction transaction, int... keys) {
    List<InlinedRow> old = delete(transaction, keys);
    engine.insert(
        transaction,
        transaction.table(name),
        old.stream()
            .map(row -> List.<Object>of(keyOf(row), (int) row.values().get(1) + 1))
            .toList(),
        old.stream().map(InlinedRow::rowId).toList());
  }

  List<InlinedRow> rows(LakeReader reader) {
    if (reader instanceof Transaction transaction) {
      transaction.useFiles(engine);
    }
    return engine.read(reader.plan(reader.table(name), Filter.all()));
  }

  List<Integer> keys(LakeReader reader) {
    return rows(reader).stream().map(TestLake::keyOf).sorted().toList();
  }

  List<Integer> keys() {
    return keys(lake.latest());
  }

  List<Integer> keysAt(long snapshot) {
    return keys(lake.history().at(snapshot));
  }

  ScanPlan plan(Filter filter) {
    LakeReader reader = lake.latest();
    return reader.plan(reader.table(name), filter);
  }

  List<List<Object>> call(String procedure) {
    return call(procedure, Map.of());
  }

  List<List<Object>> call(String procedure, Map<String, ?> arguments) {
    return Procedures.get(procedure)
        .runAlone(lake, "lake", lake::begin, engine, Arguments.of(arguments))
        .rows();
  }

  void call(Transaction transaction, String procedure, Map<String, ?> arguments) {
    Procedures.get(procedure)
        .run(new Caller.Plain(lake, "lake", transaction, engine, true), Arguments.of(arguments));
  }

  /** The data files and delete files that are in storage. */
  List<Path> files() {
    try (Stream<Path> paths = Files.walk(data)) {
      return paths.filter(path -> path.toString().endsWith(".parquet")).sorted().toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static int keyOf(InlinedRow row) {
    return (int) row.values().get(0);
  }

  static void fails(Runnable work, ErrorCode code, String words) {
    assertThatThrownBy(work::run)
        .isInstanceOfSatisfying(
            LakeException.class, e -> assertThat(e.code()).as(e.getMessage()).isEqualTo(code))
        .hasMessageContaining(words);
  }

  @Override
  public void close() {
    lake.close();
  }

  private void open() {
    lake = Lake.open(config);
    engine = new FakeEngine(lake.storage());
  }
}
