package dev.pintail.sql.internal.function;

import dev.pintail.maintenance.Compaction;
import dev.pintail.maintenance.Deletion;
import dev.pintail.maintenance.Expiry;
import dev.pintail.maintenance.Flush;
import dev.pintail.model.Definitions;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.LakeException;
import dev.pintail.model.Names;
import dev.pintail.model.RowSet;
import dev.pintail.model.SchemaId;
import dev.pintail.model.Table;
import dev.pintail.model.Type;
import dev.pintail.transaction.Transaction;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** The maintenance functions. */
final class Upkeep {
  private Upkeep() {}

  static List<List<@Nullable Object>> flush(Invocation invocation) {
    invocation.call().check(0, 0, "schema_name", "table_name");
    Transaction transaction = invocation.writing();
    Definitions definitions = transaction.definitions();
    Optional<SchemaId> schemaId =
        invocation.arguments().text("schema_name").map(name -> definitions.schema(name).id());
    Optional<String> name = invocation.arguments().text("table_name");
    List<Table> tables =
        definitions.tables().stream()
            .filter(
                table ->
                    schemaId.map(table.schemaId()::equals).orElse(true)
                        && name.map(wanted -> Names.same(wanted, table.name()))
                            .orElse(table.unsupported() == null))
            .toList();
    if (name.isPresent() && tables.isEmpty()) {
      throw new LakeException(
          ErrorCode.NOT_FOUND, "Table \"%s\" does not exist.".formatted(name.get()));
    }
    List<List<@Nullable Object>> rows = new ArrayList<>();
    for (Table table : tables) {
      long flushed = Flush.run(transaction, table, invocation.runner(table));
      if (flushed > 0) {
        rows.add(
            RowSet.row(
                definitions.schemaName(table.schemaId()),
                table.name(),
                BigInteger.valueOf(flushed)));
      }
    }
    return rows;
  }

  static List<List<@Nullable Object>> merge(Invocation invocation) {
    invocation
        .call()
        .check(0, 1, "schema", "min_file_size", "max_file_size", "max_compacted_files");
    Arguments arguments = invocation.arguments();
    Compaction.MergeLimits limits =
        new Compaction.MergeLimits(
            arguments.number("min_file_size").orElse(0L),
            arguments.number("max_file_size").orElse(Long.MAX_VALUE),
            arguments.number("max_compacted_files").orElse(Long.MAX_VALUE));
    return compact(invocation, (compaction, table) -> compaction.merge(limits));
  }

  static List<List<@Nullable Object>> rewrite(Invocation invocation) {
    invocation.call().check(0, 1, "schema", "delete_threshold");
    Optional<Double> threshold =
        invocation
            .arguments()
            .find("delete_threshold")
            .map(argument -> (Double) argument.required(Type.FLOAT64, "delete_threshold"));
    return compact(
        invocation,
        (compaction, table) ->
            compaction.rewrite(
                threshold.orElseGet(() -> invocation.reading().options().rewriteThreshold(table))));
  }

  static List<List<@Nullable Object>> expire(Invocation invocation) {
    invocation.call().check(0, 0, "versions", "older_than", "dry_run");
    Arguments arguments = invocation.arguments();
    arguments.requireAtMostOne("versions", "older_than");
    boolean dryRun = isDryRun(invocation);
    Expiry expiry =
        Expiry.of(
            arguments
                .find("versions")
                .map(ids -> (List<?>) ids.required(Type.list(Type.INT64), "versions")),
            arguments.time("older_than"),
            invocation.reading().options());
    return SnapshotRows.of(
        invocation.lake().retention().expireSnapshots(expiry, dryRun), invocation.state().engine);
  }

  static List<List<@Nullable Object>> cleanUp(Invocation invocation) {
    return paths(invocation.lake().retention().cleanUp(deletion(invocation), isDryRun(invocation)));
  }

  static List<List<@Nullable Object>> deleteOrphans(Invocation invocation) {
    return paths(
        invocation.lake().retention().deleteOrphans(deletion(invocation), isDryRun(invocation)));
  }

  static List<List<@Nullable Object>> claimDataPath(Invocation invocation) {
    invocation.call().check(0, 0);
    invocation.requireNoTransaction();
    invocation.writing();
    invocation.lake().ownership().claim();
    return paths(List.of(invocation.lake().dataPath()));
  }

  private static List<List<@Nullable Object>> compact(
      Invocation invocation, BiFunction<Compaction, Table, List<Compaction.Result>> step) {
    Transaction transaction = invocation.writing();
    Definitions definitions = transaction.definitions();
    List<Table> tables;
    if (invocation.arguments().positional().isEmpty()) {
      Optional<SchemaId> schemaId =
          invocation.arguments().text("schema").map(name -> definitions.schema(name).id());
      tables =
          definitions.tables().stream()
              .filter(
                  table ->
                      table.unsupported() == null
                          && schemaId.map(table.schemaId()::equals).orElse(true))
              .toList();
    } else {
      tables = List.of(transaction.table(invocation.call().tableName()));
    }
    List<List<@Nullable Object>> rows = new ArrayList<>();
    for (Table table : tables) {
      step.apply(new Compaction(transaction, table, invocation.runner(table)), table)
          .forEach(
              result ->
                  rows.add(
                      RowSet.row(
                          definitions.schemaName(table.schemaId()),
                          table.name(),
                          (long) result.filesProcessed(),
                          (long) result.filesCreated())));
    }
    return rows;
  }

  private static Deletion deletion(Invocation invocation) {
    invocation.call().check(0, 0, "older_than", "cleanup_all", "dry_run");
    Arguments arguments = invocation.arguments();
    boolean all = arguments.flag("cleanup_all", false);
    if (all) {
      arguments.requireAtMostOne("cleanup_all", "older_than");
    }
    return Deletion.of(arguments.time("older_than"), all, invocation.reading().options());
  }

  /** Any other run needs a lake that may be changed. */
  private static boolean isDryRun(Invocation invocation) {
    boolean dryRun = invocation.arguments().flag("dry_run", false);
    if (!dryRun) {
      invocation.writing();
    }
    return dryRun;
  }

  private static List<List<@Nullable Object>> paths(List<String> paths) {
    return paths.stream().map(RowSet::row).toList();
  }
}
