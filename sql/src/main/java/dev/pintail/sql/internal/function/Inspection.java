package dev.pintail.sql.internal.function;

import static java.util.Objects.requireNonNullElse;

import dev.pintail.Lake;
import dev.pintail.model.Definitions;
import dev.pintail.model.Filter;
import dev.pintail.model.LakeOption;
import dev.pintail.model.OptionKey;
import dev.pintail.model.Options;
import dev.pintail.model.RowSet;
import dev.pintail.model.Schema;
import dev.pintail.model.SchemaId;
import dev.pintail.model.file.StoredFile;
import dev.pintail.scan.FileTotals;
import dev.pintail.scan.LakeReader;
import dev.pintail.transaction.Transaction;
import java.math.BigInteger;
import java.util.Base64;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The functions that only look. */
final class Inspection {
  private Inspection() {}

  static List<List<@Nullable Object>> snapshots(Invocation invocation) {
    invocation.call().check(0, 0);
    return SnapshotRows.of(invocation.reading().history().snapshots(), invocation.state().engine);
  }

  static List<List<@Nullable Object>> currentSnapshot(Invocation invocation) {
    invocation.call().check(0, 0);
    return List.of(RowSet.row(BigInteger.valueOf(invocation.reading().snapshot().id())));
  }

  static List<List<@Nullable Object>> lastCommittedSnapshot(Invocation invocation) {
    invocation.call().check(0, 0);
    OptionalLong id = invocation.lake().lastCommitted();
    return List.of(RowSet.row(id.isPresent() ? BigInteger.valueOf(id.getAsLong()) : null));
  }

  static List<List<@Nullable Object>> tableInfo(Invocation invocation) {
    invocation.call().check(0, 0);
    Transaction transaction = invocation.reading();
    return transaction.definitions().tables().stream()
        .filter(table -> table.isCommitted() && table.unsupported() == null)
        .map(
            table -> {
              FileTotals files = FileTotals.of(transaction, table);
              return RowSet.row(
                  table.name(),
                  table.schemaId().value(),
                  table.id().value(),
                  table.uuid(),
                  files.dataFiles(),
                  files.dataBytes(),
                  files.deleteFiles(),
                  files.deleteBytes());
            })
        .toList();
  }

  static List<List<@Nullable Object>> listFiles(Invocation invocation) {
    invocation.call().check(1, 1, "schema", "snapshot_version", "snapshot_time");
    Arguments arguments = invocation.arguments();
    arguments.requireAtMostOne("snapshot_version", "snapshot_time");
    Transaction transaction = invocation.reading();
    LakeReader reader =
        arguments
            .number("snapshot_version")
            .<LakeReader>map(transaction.history()::at)
            .or(() -> arguments.time("snapshot_time").map(transaction.history()::at))
            .orElse(transaction);
    return reader.plan(reader.table(invocation.call().tableName()), Filter.all()).files().stream()
        .map(
            task -> {
              StoredFile deletes =
                  task.deleteFiles().isEmpty()
                      ? null
                      : task.deleteFiles().get(task.deleteFiles().size() - 1).stored();
              return Stream.concat(
                      fileColumns(task.file().stored()).stream(), fileColumns(deletes).stream())
                  .toList();
            })
        .toList();
  }

  static List<List<@Nullable Object>> options(Invocation invocation) {
    invocation.call().check(0, 0);
    Transaction transaction = invocation.reading();
    Definitions definitions = transaction.definitions();
    return transaction.options().stored().entrySet().stream()
        .filter(option -> !Options.isBookkeeping(option.getKey()))
        .sorted(Comparator.comparing(option -> option.getKey().key()))
        .map(
            option -> {
              OptionKey key = option.getKey();
              Optional<String> entry =
                  key.scope() instanceof SchemaId schema
                      ? definitions.findSchema(schema).map(Schema::name)
                      : Optional.ofNullable(key.scope())
                          .flatMap(definitions::findTable)
                          .map(table -> definitions.nameOf(table).toString());
              return RowSet.row(
                  key.key(),
                  LakeOption.find(key.key()).map(LakeOption::description).orElse(null),
                  option.getValue(),
                  key.scopeKind().toUpperCase(Locale.ROOT),
                  entry.orElse(null));
            })
        .toList();
  }

  static List<List<@Nullable Object>> settings(Invocation invocation) {
    invocation.call().check(0, 0);
    String version =
        requireNonNullElse(Lake.class.getPackage().getImplementationVersion(), "development");
    return List.of(
        RowSet.row(
            invocation.lake().catalogKind().word(),
            "Pintail " + version,
            invocation.lake().dataPath()));
  }

  private static List<@Nullable Object> fileColumns(@Nullable StoredFile file) {
    if (file == null) {
      return RowSet.row(null, null, null, null);
    }
    Long footer = file.footerSize();
    String key = file.encryptionKey();
    return RowSet.row(
        file.path(),
        BigInteger.valueOf(file.size()),
        footer == null ? null : BigInteger.valueOf(footer),
        key == null ? null : Base64.getDecoder().decode(key));
  }
}
