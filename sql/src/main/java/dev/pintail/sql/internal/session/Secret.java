package dev.pintail.sql.internal.session;

import dev.pintail.model.ErrorCode;
import dev.pintail.model.LakeException;
import dev.pintail.model.Type;
import dev.pintail.model.value.ValueText;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeSet;

/**
 * A named set of connection options.
 *
 * @param options under lower-case names
 */
public record Secret(String name, String type, Map<String, String> options) {
  private static final Set<String> PRIVATE_OPTIONS =
      Set.of("secret", "session_token", "password", "key_id", "metadata_path", "options");

  /** The prefixes of the paths that the secret is for; none if it is for all. */
  public List<String> scopes() {
    String scope = options.getOrDefault("scope", "");
    if (!scope.startsWith("[") && !scope.startsWith("(")) {
      return scope.isEmpty() ? List.of() : List.of(scope);
    }
    // DuckDB takes a row of paths as well as a list, and prints the two alike.
    String list = scope.replaceFirst("(?s)^\\((.*)\\)$", "[$1]");
    try {
      return ((List<?>) ValueText.parse(Type.list(Type.VARCHAR), list))
          .stream().map(String::valueOf).toList();
    } catch (LakeException showsTheText) {
      throw ErrorCode.INVALID_ARGUMENT.error("The SCOPE must be a path, or a list of paths.");
    }
  }

  /** The name of a secret that was created without one. */
  public static String defaultName(String type) {
    return "__default_" + type;
  }

  /** The options, with those that may hold a password or a key hidden. */
  @Override
  public String toString() {
    StringJoiner text = new StringJoiner(";").add("name=" + name).add("type=" + type);
    for (String key : new TreeSet<>(options.keySet())) {
      boolean hidden =
          PRIVATE_OPTIONS.contains(key) || key.contains("password") || key.startsWith("meta_");
      text.add(key + "=" + (hidden ? "redacted" : options.get(key)));
    }
    return text.toString();
  }
}
