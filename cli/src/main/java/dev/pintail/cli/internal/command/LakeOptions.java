package dev.pintail.cli.internal.command;

import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** How a command opens its lake. Only the shell, load and import may create one. */
public record LakeOptions(Map<String, String> attachOptions) {
  /** An existing lake, which is not changed. */
  public static final LakeOptions READ = new LakeOptions(Map.of("read_only", "true"));

  /** An existing lake. */
  public static final LakeOptions WRITE = new LakeOptions(Map.of("create_if_not_exists", "false"));

  /** Null leaves the option out. */
  LakeOptions with(String option, @Nullable String value) {
    Map<String, String> all = new HashMap<>(attachOptions);
    all.compute(option, (name, former) -> value);
    return new LakeOptions(Map.copyOf(all));
  }
}
