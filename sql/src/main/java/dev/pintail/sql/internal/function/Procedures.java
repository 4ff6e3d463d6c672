package dev.pintail.sql.internal.function;

import static java.util.Objects.requireNonNullElse;

import dev.pintail.engine.internal.upkeep.AddedFiles;
import dev.pintail.model.CommitInfo;
import dev.pintail.model.LakeOption;
import dev.pintail.model.Schema;
import dev.pintail.model.Table;
import dev.pintail.model.TableName;
import dev.pintail.model.Type;
import dev.pintail.model.file.ExternalFile;
import dev.pintail.transaction.Transaction;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The functions that change a lake's options, its next commit's message or its list of files. */
final class Procedures {
  private Procedures() {}

  static List<List<@Nullable Object>> setOption(Invocation invocation) {
    invocation.call().check(2, 2, "schema", "table_name");
    Arguments arguments = invocation.arguments();
    LakeOption option = LakeOption.named(arguments.positional().get(0).text("The option's name"));
    String value = arguments.positional().get(1).text("The option's value");
    Transaction transaction = invocation.writing();
    Optional<String> schema = arguments.text("schema");
    Optional<String> table = arguments.text("table_name");
    if (table.isPresent()) {
      transaction.setOption(
          option,
          value,
          transaction
              .table(
                  new TableName(
                      schema.orElse(requireNonNullElse(invocation.call().schema(), Schema.MAIN)),
                      table.get()))
              .id());
    } else if (schema.isPresent()) {
      transaction.setOption(option, value, transaction.definitions().schema(schema.get()).id());
    } else {
      transaction.setOption(option, value);
    }
    return List.of();
  }

  static List<List<@Nullable Object>> setCommitMessage(Invocation invocation) {
    invocation.call().check(2, 2, "extra_info");
    List<Argument> given = invocation.arguments().positional();
    String extra =
        invocation
            .arguments()
            .find("extra_info")
            .map(argument -> (String) argument.as(Type.VARCHAR))
            .orElse(null);
    invocation
        .reading()
        .setCommitInfo(
            new CommitInfo(
                (String) given.get(0).as(Type.VARCHAR),
                (String) given.get(1).as(Type.VARCHAR),
                extra));
    return List.of();
  }

  static List<List<@Nullable Object>> addDataFiles(Invocation invocation) {
    invocation
        .call()
        .check(2, 2, "schema", "allow_missing", "ignore_extra_columns", "hive_partitioning");
    Arguments arguments = invocation.arguments();
    Transaction transaction = invocation.writing();
    Table table = transaction.table(invocation.call().tableName());
    List<String> patterns = arguments.positional().get(1).texts("The files");
    ExternalFile.Rules rules =
        new ExternalFile.Rules(
            arguments.flag("allow_missing", false),
            arguments.flag("ignore_extra_columns", false),
            arguments.flag("hive_partitioning", true));
    AddedFiles.add(
        invocation.state().engine, transaction.storage(), transaction.rows(table), patterns, rules);
    return List.of();
  }
}
