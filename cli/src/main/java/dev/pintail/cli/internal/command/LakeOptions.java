package dev.pintail.cli.internal.command;

import java.util.HashMap;
import java.util.Map;

/** How a command opens its lake. Only the shell, load and import may create one. */
public final class LakeOptions {
  /** An existing lake, which is not changed. */
  public static final LakeOptions READ = new LakeOptions(Map.of("read_only", "true"));

  /** An existing lake. */
  public static final LakeOptions WRITE = new LakeOptions(Map.of("create_if_not_exists", "false"));

  private final Map<String, String> attachOptions;

  LakeOptions(Map<String, String> attachOptions) {
    this.attachOptions = Map.copyOf(attachOptions);
  }

  Map<String, String> attachOptions() {
    return new HashMap<>(attachOptions);
  }
}
