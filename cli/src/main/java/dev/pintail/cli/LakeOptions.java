package dev.pintail.cli;

import dev.pintail.Lake;
import dev.pintail.cli.output.Console;
import dev.pintail.model.Names;
import dev.pintail.sql.Session;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of any command that opens a lake. */
final class LakeOptions {
  private static final String PREFIX = "ducklake:";

  @Option(
      names = "--data-path",
      paramLabel = "DIR",
      description =
          "Where a new lake keeps its files. For a catalog in a file, the default is FILE.files/.")
  private @Nullable String dataPath;

  @Option(names = "--read-only", description = "Refuse changes, and never create the lake.")
  private boolean readOnly;

  boolean anyGiven() {
    return dataPath != null || readOnly;
  }

  /**
   * Attaches the lake and makes it current. A lake created by a typing mistake must not go
   * unnoticed.
   */
  void use(String location, Session session, Console console) {
    Map<String, String> options = new HashMap<>();
    if (dataPath != null) {
      options.put("data_path", dataPath);
    }
    if (readOnly) {
      options.put("read_only", "true");
    }
    Lake lake =
        session.useLake(
            Names.fold(location).startsWith(PREFIX)
                ? location.substring(PREFIX.length())
                : location,
            options);
    if (lake.wasCreated()) {
      console.note("Created the lake %s, with its files in %s".formatted(lake, lake.dataPath()));
    }
  }
}
