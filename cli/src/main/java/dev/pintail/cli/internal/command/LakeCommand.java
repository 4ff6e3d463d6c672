package dev.pintail.cli.internal.command;

import dev.pintail.Lake;
import java.util.Map;
import picocli.CommandLine.Parameters;

/**
 * {@code pintail NAME LAKE ...}. The lake is attached as {@code lake} and in use. The subclass's
 * own positional parameters start at index 1.
 */
abstract class LakeCommand extends Subcommand {
  /** As it was given, so it may hold a password. */
  @Parameters(
      index = "0",
      paramLabel = "LAKE",
      description = "sqlite:FILE, postgres:CONNECTION, a DuckDB file, or a ducklake secret's name.")
  String location = "";

  /** {@link #READ}, {@link #WRITE}, or those of {@link NewLakeOptions}. */
  Map<String, String> lakeOptions() {
    return READ;
  }

  abstract void run(Context context, Lake lake);

  @Override
  final void run(Context context) {
    run(context, context.use(location, lakeOptions()));
  }
}
