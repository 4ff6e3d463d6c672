package dev.pintail.cli.internal.command;

import dev.pintail.Lake;
import picocli.CommandLine.Parameters;

/**
 * {@code pintail NAME LAKE ...}. The lake is attached as {@code lake} and in use. The subclass's
 * own positional parameters start at index 1.
 */
abstract class LakeCommand extends Subcommand {
  @Parameters(
      index = "0",
      paramLabel = "LAKE",
      description = "sqlite:FILE, postgres:CONNECTION, a DuckDB file, or a ducklake secret's name.")
  private String location = "";

  /**
   * {@link LakeOptions#READ} or {@link LakeOptions#WRITE}, or for a command that may create a lake,
   * {@link NewLakeOptions#creating}.
   */
  LakeOptions lakeOptions() {
    return LakeOptions.READ;
  }

  /** Returns the exit status. */
  abstract int run(Context context, Lake lake);

  /** As it was given, so it may hold a password. */
  final String location() {
    return location;
  }

  @Override
  final int run(Context context) {
    return run(context, context.use(location, lakeOptions()));
  }
}
