package dev.pintail.jdbc;

import dev.pintail.model.ErrorCode;
import dev.pintail.model.LakeException;
import dev.pintail.model.Names;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a URL and its properties ask for.
 *
 * @param sharedName the name under which connections share a database; empty for a private one
 * @param lake the lake to start in, if any
 * @param options those of ATTACH, under lower-case names
 */
record Address(String sharedName, @Nullable String lake, Map<String, String> options) {
  static final String PREFIX = "jdbc:pintail:";
  static final List<String> ATTACH_OPTIONS =
      List.of(
          "data_path",
          "override_data_path",
          "read_only",
          "create_if_not_exists",
          "encrypted",
          "snapshot_version",
          "snapshot_time",
          "metadata_schema",
          "metadata_catalog",
          "metadata_path",
          "metadata_parameters",
          "data_inlining_row_limit",
          "write_deletion_vectors",
          "automatic_migration",
          "busy_timeout");

  private static final String SHARED = PREFIX + "memory:";
  private static final String LAKE = PREFIX + "ducklake:";
  private static final Pattern PASSWORD_IN_AUTHORITY = Pattern.compile("(?s)(://[^:@/]*:)[^/]*@");

  /** As in libpq, an unquoted value ends only at a space. */
  private static final Pattern PASSWORD_PAIR =
      Pattern.compile(
          "(?is)(password\\s*=\\s*)(?:'(?:[^'\\\\]++|\\\\.)*+'|(?:[^\\s\\\\]++|\\\\.)*+)");

  static Address parse(String url, Properties properties) {
    if (url.equals(PREFIX)) {
      return new Address("", null, Map.of());
    }
    if (url.startsWith(SHARED)) {
      return new Address(url.substring(SHARED.length()), null, Map.of());
    }
    if (url.startsWith(LAKE) && url.length() > LAKE.length()) {
      String lake = url.substring(LAKE.length());
      return new Address("", lake, attachOptions(lake, properties));
    }
    // The URL is not quoted: being malformed, it may hold a password anywhere.
    throw new LakeException(
        ErrorCode.INVALID_ARGUMENT,
        "The URL must be %s, %sNAME or %sLAKE.".formatted(PREFIX, SHARED, LAKE));
  }

  /** The URL, with any password hidden. */
  @Override
  public String toString() {
    if (lake == null) {
      return sharedName.isEmpty() ? PREFIX : SHARED + sharedName;
    }
    String withoutLogin = PASSWORD_IN_AUTHORITY.matcher(lake).replaceAll("$1***@");
    return LAKE + PASSWORD_PAIR.matcher(withoutLogin).replaceAll("$1***");
  }

  /** Tools add properties of their own, and a login whether or not the catalog has one. */
  private static Map<String, String> attachOptions(String lake, Properties properties) {
    boolean hasLogin = Stream.of("postgres:", "postgresql:").anyMatch(Names.fold(lake)::startsWith);
    Map<String, String> given = new HashMap<>();
    properties
        .stringPropertyNames()
        .forEach(name -> given.put(Names.fold(name), properties.getProperty(name)));
    properties.forEach((name, value) -> given.put(Names.fold(name.toString()), value.toString()));
    given.values().removeIf(String::isEmpty);

    Map<String, String> options = new HashMap<>();
    given.forEach(
        (name, value) -> {
          if (ATTACH_OPTIONS.contains(name) || name.startsWith("meta_")) {
            options.put(name, value);
          } else if (hasLogin && (name.equals("user") || name.equals("password"))) {
            options.putIfAbsent("meta_" + name, value);
          }
        });
    return options;
  }
}
