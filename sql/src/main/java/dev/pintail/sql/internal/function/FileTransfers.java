package dev.pintail.sql.internal.function;

import dev.pintail.load.internal.LoadOptions;
import dev.pintail.load.internal.Loader;
import dev.pintail.load.internal.export.Exporter;
import dev.pintail.model.CommitInfo;
import dev.pintail.model.Field;
import dev.pintail.model.RowSet;
import dev.pintail.model.Type;
import dev.pintail.sql.internal.session.LakeName;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The procedures that load files into a table, and export a table as files. */
final class FileTransfers {
  static final List<Field> LOADED =
      Stream.concat(
              RowSet.fields("file status rows:int64").stream(),
              Stream.of(new Field("notes", Type.list(Type.VARCHAR))))
          .toList();
  static final List<Field> EXPORTED = RowSet.fields("file rows:int64 bytes:int64 guarded:int64");

  private FileTransfers() {}

  static List<List<@Nullable Object>> load(Invocation invocation) {
    FunctionCall call = invocation.call();
    call.check(2, 2, LoadArguments.NAMES.toArray(String[]::new));
    Arguments arguments = invocation.arguments();
    LoadOptions options = new LoadArguments(arguments, invocation.state().engine).options();
    Optional<String> author = arguments.text("author");
    Optional<String> message = arguments.text("message");
    if (author.isPresent() || message.isPresent()) {
      invocation
          .writing()
          .setCommitInfo(new CommitInfo(author.orElse(null), message.orElse(null), null));
    }
    return new Loader(invocation.state(), new LakeName(call.lake(), call.tableName()), options)
        .load(arguments.positional().get(1).texts("The files")).stream()
            .map(
                file ->
                    RowSet.row(
                        file.file(),
                        file.loaded() ? "loaded" : "skipped",
                        file.rows(),
                        file.notes()))
            .toList();
  }

  static List<List<@Nullable Object>> export(Invocation invocation) {
    FunctionCall call = invocation.call();
    call.check(2, 2, "schema", "format", "version", "timestamp", "overwrite", "exact");
    Arguments arguments = invocation.arguments();
    arguments.requireAtMostOne("version", "timestamp");
    Long snapshot =
        arguments
            .number("version")
            .or(
                () ->
                    arguments
                        .time("timestamp")
                        .map(time -> invocation.reading().history().at(time).snapshot().id()))
            .orElse(null);
    return new Exporter(
            invocation.state(),
            new LakeName(call.lake(), call.tableName()),
            arguments.positional().get(1).text("The directory"))
            .export(
                arguments.choice("format", Exporter.Format.class).orElse(Exporter.Format.PARQUET),
                snapshot,
                arguments.flag("overwrite", false),
                arguments.flag("exact", false))
            .stream()
            .map(file -> RowSet.row(file.path(), file.rows(), file.bytes(), file.guarded()))
            .toList();
  }
}
