package dev.pintail.cli.internal.command;

import dev.pintail.model.TableName;
import picocli.CommandLine.Parameters;

/** {@code pintail NAME LAKE TABLE ...}. */
abstract class TableCommand extends LakeCommand {
  @Parameters(index = "1", paramLabel = "TABLE", description = TableArgument.DESCRIPTION)
  TableName table = TableName.of("");

  final LakeCall call(String function) {
    return new LakeCall(function).withTable(table);
  }
}
