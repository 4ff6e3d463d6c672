package dev.pintail.cli.internal.command;

import dev.pintail.Lake;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of a command that makes one snapshot. */
final class CommitOptions {
  @Option(
      names = {"-m", "--message"},
      paramLabel = "TEXT",
      description = "The new snapshot's message.")
  private @Nullable String message;

  @Option(names = "--author", paramLabel = "NAME", description = "The new snapshot's author.")
  private @Nullable String author;

  LakeCall addTo(LakeCall call) {
    return call.named("author", author).named("message", message);
  }

  /** Says which snapshot a command has made, if any. */
  static void report(Context context, Lake lake) {
    OptionalLong snapshot = lake.lastCommitted();
    context.note(
        snapshot.isPresent()
            ? "Committed snapshot " + snapshot.getAsLong() + "."
            : "Nothing was changed.");
  }
}
