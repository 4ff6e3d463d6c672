package dev.pintail.spark.internal.procedure;

import dev.pintail.maintenance.Compaction;
import dev.pintail.maintenance.Deletion;
import dev.pintail.maintenance.Expiry;
import dev.pintail.maintenance.Flush;
import dev.pintail.maintenance.JobRunner;
import dev.pintail.model.Definitions;
import dev.pintail.model.Field;
import dev.pintail.model.LakeOption;
import dev.pintail.model.Options;
import dev.pintail.model.RowSet;
import dev.pintail.model.Schema;
import dev.pintail.model.Table;
import dev.pintail.model.Type;
import dev.pintail.spark.internal.lake.SparkLake;
import dev.pintail.spark.internal.table.InspectionTables;
import dev.pintail.spark.internal.table.TableNames;
import dev.pintail.spark.internal.write.SparkJobRunner;
import dev.pintail.transaction.Transaction;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.util.QuotingUtils;
import org.apache.spark.sql.connector.catalog.procedures.UnboundProcedure;
import org.jspecify.annotations.Nullable;

/** A lake's maintenance, under the names of DuckLake's own functions. */
public final class Procedures {
  private static final RowSet NO_RESULT = new RowSet(List.of(), List.of());
  private static final String DELETION_PARAMETERS =
      "older_than:timestamptz cleanup_all:boolean dry_run:boolean";

  private final SparkLake lake;
  private final JobRunner runner;

  public Procedures(SparkLake lake) {
    this.lake = lake;
    this.runner = new SparkJobRunner(lake);
    lake.lake()
        .ownership()
        .setClaimCommand(
            "CALL %s.system.claim_data_path()".formatted(QuotingUtils.quoteIfNeeded(lake.name())));
  }

  public List<UnboundProcedure> all() {
    return List.of(
        new LakeProcedure(
            "flush_inlined_data",
            "Moves inlined rows and deletes to files",
            RowSet.fields("table"),
            this::flush),
        new LakeProcedure(
            "merge_adjacent_files",
            "Merges small files",
            RowSet.fields(
                "table min_file_size:int64 max_file_size:int64 max_compacted_files:int64"),
            this::merge),
        new LakeProcedure(
            "rewrite_data_files",
            "Rewrites files without their deleted rows",
            RowSet.fields("table delete_threshold:float64"),
            this::rewrite),
        new LakeProcedure(
            "expire_snapshots",
            "Removes old snapshots",
            List.of(
                new Field("older_than", Type.TIMESTAMPTZ),
                new Field("versions", Type.list(Type.INT64)),
                new Field("dry_run", Type.BOOLEAN)),
            this::expire),
        new LakeProcedure(
            "cleanup_old_files",
            "Deletes the files that no snapshot needs",
            RowSet.fields(DELETION_PARAMETERS),
            this::cleanUp),
        new LakeProcedure(
            "delete_orphaned_files",
            "Deletes the files that failed writes left",
            RowSet.fields(DELETION_PARAMETERS),
            this::deleteOrphans),
        new LakeProcedure(
            "claim_data_path",
            "Makes this catalog the only one that deletes in its data path",
            List.of(),
            this::claimDataPath),
        new LakeProcedure(
            "checkpoint",
            "Runs all maintenance, as the lake's options say",
            List.of(),
            this::checkpoint),
        new LakeProcedure(
            "set_option",
            "Sets an option of the lake, a schema or a table",
            RowSet.fields("option value table schema"),
            this::setOption));
  }

  private RowSet flush(Arguments arguments) {
    return forEachTable(
        arguments,
        "rows_flushed:int64",
        (transaction, table) ->
            Stream.of(Flush.run(transaction, table, runner))
                .filter(rows -> rows > 0)
                .map(List::of));
  }

  private RowSet merge(Arguments arguments) {
    Compaction.MergeLimits limits =
        new Compaction.MergeLimits(
            arguments.get("min_file_size", Long.class).orElse(0L),
            arguments.get("max_file_size", Long.class).orElse(Long.MAX_VALUE),
            arguments.get("max_compacted_files", Long.class).orElse(Long.MAX_VALUE));
    return compact(
        arguments,
        (transaction, table) -> new Compaction(transaction, table, runner).merge(limits));
  }

  private RowSet rewrite(Arguments arguments) {
    return compact(
        arguments,
        (transaction, table) ->
            new Compaction(transaction, table, runner)
                .rewrite(
                    arguments
                        .get("delete_threshold", Double.class)
                        .orElseGet(() -> transaction.options().rewriteThreshold(table))));
  }

  private RowSet compact(
      Arguments arguments, BiFunction<Transaction, Table, List<Compaction.Result>> step) {
    return forEachTable(
        arguments,
        "files_processed:int64 files_created:int64",
        (transaction, table) ->
            step.apply(transaction, table).stream()
                .map(job -> List.of((long) job.filesProcessed(), (long) job.filesCreated())));
  }

  /** Works on the named table, or on all, in one transaction. */
  private RowSet forEachTable(
      Arguments arguments, String counts, BiFunction<Transaction, Table, Stream<List<Long>>> step) {
    return lake.transact(
        transaction -> {
          Definitions definitions = transaction.definitions();
          List<List<@Nullable Object>> rows = new ArrayList<>();
          for (Table table :
              namedTable(arguments, transaction)
                  .map(List::of)
                  .orElseGet(
                      () ->
                          definitions.tables().stream()
                              .filter(any -> any.unsupported() == null)
                              .toList())) {
            step.apply(transaction, table)
                .forEach(
                    numbers ->
                        rows.add(
                            Stream.<Object>concat(
                                    Stream.of(
                                        definitions.schemaName(table.schemaId()), table.name()),
                                    numbers.stream())
                                .toList()));
          }
          return new RowSet(RowSet.fields("schema_name table_name " + counts), rows);
        });
  }

  private Optional<Table> namedTable(Arguments arguments, Transaction transaction) {
    return arguments
        .get("table", String.class)
        .map(name -> transaction.table(TableNames.parse(lake.name(), name)));
  }

  private RowSet expire(Arguments arguments) {
    arguments.requireAtMostOne("versions", "older_than");
    Expiry expiry =
        Expiry.of(
            arguments.get("versions", Object.class).map(ids -> (List<?>) ids),
            arguments.get("older_than", Instant.class),
            optionsFor(arguments));
    return InspectionTables.rowsOf(
        lake.lake().retention().expireSnapshots(expiry, arguments.flag("dry_run")));
  }

  private RowSet cleanUp(Arguments arguments) {
    return paths(lake.lake().retention().cleanUp(deletion(arguments), arguments.flag("dry_run")));
  }

  private RowSet deleteOrphans(Arguments arguments) {
    return paths(
        lake.lake().retention().deleteOrphans(deletion(arguments), arguments.flag("dry_run")));
  }

  private RowSet claimDataPath(Arguments unused) {
    lake.lake().ownership().claim();
    return new RowSet(RowSet.fields("data_path"), List.of(RowSet.row(lake.lake().dataPath())));
  }

  private Deletion deletion(Arguments arguments) {
    boolean all = arguments.flag("cleanup_all");
    if (all) {
      arguments.requireAtMostOne("cleanup_all", "older_than");
    }
    return Deletion.of(arguments.get("older_than", Instant.class), all, optionsFor(arguments));
  }

  /** Any but a dry run needs a lake that may be changed. */
  private Options optionsFor(Arguments arguments) {
    return lake.read(
        transaction -> {
          if (!arguments.flag("dry_run")) {
            transaction.requireWritable();
          }
          return transaction.options();
        });
  }

  private RowSet checkpoint(Arguments unused) {
    lake.lake().checkpoint(runner, SparkLake.settings());
    return NO_RESULT;
  }

  private RowSet setOption(Arguments arguments) {
    arguments.requireAtMostOne("table", "schema");
    LakeOption option = LakeOption.named(arguments.required("option"));
    String value = arguments.required("value");
    lake.change(
        transaction -> {
          Optional<Table> table = namedTable(arguments, transaction);
          Optional<Schema> schema =
              arguments.get("schema", String.class).map(transaction.definitions()::schema);
          if (table.isPresent()) {
            transaction.setOption(option, value, table.get().id());
          } else if (schema.isPresent()) {
            transaction.setOption(option, value, schema.get().id());
          } else {
            transaction.setOption(option, value);
          }
        });
    return NO_RESULT;
  }

  private static RowSet paths(List<String> paths) {
    return new RowSet(RowSet.fields("path"), paths.stream().map(RowSet::row).toList());
  }
}
