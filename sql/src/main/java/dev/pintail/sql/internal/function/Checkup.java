package dev.pintail.sql.internal.function;

import dev.pintail.Lake;
import dev.pintail.engine.internal.upkeep.DuckInspector;
import dev.pintail.engine.internal.upkeep.DuckJobRunner;
import dev.pintail.engine.query.DuckConnection;
import dev.pintail.maintenance.BrokenNotNull;
import dev.pintail.maintenance.Health;
import dev.pintail.maintenance.TableHealth;
import dev.pintail.maintenance.Verification;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.Field;
import dev.pintail.model.LakeException;
import dev.pintail.model.RowSet;
import dev.pintail.model.TableName;
import dev.pintail.model.Type;
import dev.pintail.model.value.FileSizes;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The functions that examine a lake's storage, and the one that acts on their advice. */
final class Checkup {
  private static final List<Field> SIZE_CLASS = RowSet.fields("size files:int64 bytes:int64");
  private static final List<Field> PARTITION = RowSet.fields("name files:int64 bytes:int64");

  static final List<Field> HEALTH =
      Stream.of(
              RowSet.fields(
                  "schema_name table_name dropped:boolean row_count:int64 inlined_rows:int64"
                      + " deleted_rows:int64 deleted_share:float64 data_files:int64"
                      + " data_bytes:int64 delete_files:int64 delete_bytes:int64"
                      + " history_files:int64 history_bytes:int64 partitioned_by"),
              List.of(
                  new Field("file_sizes", Type.list(Type.struct(SIZE_CLASS))),
                  new Field("partitions", Type.list(Type.struct(PARTITION)))))
          .flatMap(List::stream)
          .toList();

  static final List<Field> ADVICE =
      RowSet.fields("schema_name table_name kind finding fix routine:boolean");
  static final List<Field> PROBLEMS = RowSet.fields("table_name file problem");
  static final List<Field> STEPS =
      RowSet.fields(
          "step table_name detail files_before:int64 files_after:int64 bytes_before:int64"
              + " bytes_after:int64");

  private Checkup() {}

  static List<List<@Nullable Object>> health(Invocation invocation) {
    return examine(invocation).tables().stream().map(Checkup::row).toList();
  }

  static List<List<@Nullable Object>> advice(Invocation invocation) {
    return examine(invocation).advice().stream()
        .map(
            advice -> {
              Optional<TableName> table = Optional.ofNullable(advice.table());
              return RowSet.row(
                  table.map(TableName::schema).orElse(null),
                  table.map(TableName::name).orElse(null),
                  advice.kind().word(),
                  advice.finding(),
                  advice.fix(),
                  advice.routine());
            })
        .toList();
  }

  static List<List<@Nullable Object>> verify(Invocation invocation) {
    invocation.call().check(0, 0);
    Lake lake = invocation.lake();
    DuckConnection engine = invocation.state().engine;
    List<Verification.Problem> problems =
        new ArrayList<>(lake.verify(new DuckInspector(engine, lake.storage())));
    problems.addAll(
        BrokenNotNull.find(
            invocation.reading(),
            new DuckJobRunner(engine, lake.storage(), UnaryOperator.identity())::holdsNull));
    return problems.stream()
        .map(problem -> RowSet.row(problem.table(), problem.file(), problem.description()))
        .toList();
  }

  static List<List<@Nullable Object>> maintain(Invocation invocation) {
    invocation.call().check(0, 1, "schema", "dry_run");
    Arguments arguments = invocation.arguments();
    if (arguments.positional().isEmpty() && arguments.find("schema").isPresent()) {
      throw new LakeException(
          ErrorCode.INVALID_ARGUMENT, "maintain takes a schema only with a table.");
    }
    boolean dryRun = arguments.flag("dry_run", false);
    if (!dryRun) {
      invocation.requireNoTransaction();
      invocation.writing();
    }
    return invocation
        .lake()
        .maintain(
            arguments.positional().isEmpty() ? null : invocation.call().tableName(),
            invocation::runner,
            invocation.state().transactions.settings(invocation.call().lake()),
            dryRun)
        .stream()
        .map(
            step -> {
              Optional<FileSizes> after = Optional.ofNullable(step.after());
              return RowSet.row(
                  step.action(),
                  Objects.toString(step.table(), null),
                  step.detail(),
                  step.before().files(),
                  after.map(FileSizes::files).orElse(null),
                  step.before().bytes(),
                  after.map(FileSizes::bytes).orElse(null));
            })
        .toList();
  }

  private static Health examine(Invocation invocation) {
    invocation.call().check(0, 0);
    return invocation.lake().health(invocation.call().lake().name());
  }

  private static List<@Nullable Object> row(TableHealth table) {
    return RowSet.row(
        table.name().schema(),
        table.name().name(),
        table.dropped(),
        table.rows(),
        table.inlinedRows(),
        table.deletedRows(),
        table.deletedShare(),
        table.data().files(),
        table.data().bytes(),
        table.deletes().files(),
        table.deletes().bytes(),
        table.history().files(),
        table.history().bytes(),
        table.partitionedBy(),
        IntStream.range(0, table.histogram().size())
            .mapToObj(
                i ->
                    sized(
                        SIZE_CLASS,
                        TableHealth.SIZE_CLASSES.get(i).label(),
                        table.histogram().get(i)))
            .toList(),
        table.partitions().stream()
            .map(partition -> sized(PARTITION, partition.name(), partition.size()))
            .toList());
  }

  private static Map<String, @Nullable Object> sized(
      List<Field> fields, String name, FileSizes size) {
    return RowSet.struct(fields, name, size.files(), size.bytes());
  }
}
