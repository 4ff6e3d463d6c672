package dev.pintail.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.pintail.model.ErrorCode;
import dev.pintail.model.LakeException;
import dev.pintail.model.Names;
import java.net.URLDecoder;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.postgresql.ds.PGSimpleDataSource;

/**
 * Where a PostgreSQL database is and how to log in, as libpq would work it out. No message here
 * shows a value, which could be part of a password.
 */
final class PostgresAddress {
  /** For each libpq keyword, its environment variable and its name in the JDBC driver. */
  private enum Keyword {
    HOST("PGHOST", null),
    HOSTADDR("PGHOSTADDR", null),
    PORT("PGPORT", null),
    DBNAME("PGDATABASE", null),
    USER("PGUSER", "user"),
    PASSWORD("PGPASSWORD", "password"),
    SSLMODE("PGSSLMODE", "sslmode"),
    SSLCERT("PGSSLCERT", "sslcert"),
    SSLKEY("PGSSLKEY", "sslkey"),
    SSLPASSWORD("PGSSLPASSWORD", "sslpassword"),
    SSLROOTCERT("PGSSLROOTCERT", "sslrootcert"),
    SSLNEGOTIATION("PGSSLNEGOTIATION", "sslNegotiation"),
    CHANNEL_BINDING("PGCHANNELBINDING", "channelBinding"),
    GSSENCMODE("PGGSSENCMODE", "gssEncMode"),
    CONNECT_TIMEOUT("PGCONNECT_TIMEOUT", "connectTimeout"),
    APPLICATION_NAME("PGAPPNAME", "ApplicationName"),
    OPTIONS("PGOPTIONS", "options");

    private final String variable;
    private final @Nullable String property;

    Keyword(String variable, @Nullable String property) {
      this.variable = variable;
      this.property = property;
    }
  }

  private static final Pattern PAIR =
      Pattern.compile(
          "\\s*(\\w++)\\s*=\\s*(?:'((?:[^'\\\\]++|\\\\.)*+)'|((?:[^\\s'\\\\]|\\\\.)(?:[^\\s\\\\]++|\\\\.)*+)|$)\\s*",
          Pattern.DOTALL);
  private static final Pattern URI_FORM =
      Pattern.compile(
          "postgres(?:ql)?://(?:([^:@/]*)(?::([^/]*))?@)?([^/?@]*)(?:/([^?@]*))?(?:\\?(.*))?",
          Pattern.CASE_INSENSITIVE);
  private static final Pattern PASSWORD =
      Pattern.compile("password\\s*=|://[^/]*:.*@", Pattern.CASE_INSENSITIVE);
  private static final Pattern HOST_AND_PORT = Pattern.compile("(\\[[^\\]]*]|[^:]*)(?::(.*))?");

  private final Map<Keyword, String> values = new EnumMap<>(Keyword.class);

  private PostgresAddress() {}

  /** The text wins over the parameters, and those over the environment. */
  static PostgresAddress parse(
      String text, Map<String, String> parameters, Map<String, String> environment) {
    PostgresAddress address = new PostgresAddress();
    for (Keyword keyword : Keyword.values()) {
      address.set(keyword, environment.get(keyword.variable));
    }
    parameters.forEach(address::set);
    if (Names.fold(text).startsWith("postgres://")
        || Names.fold(text).startsWith("postgresql://")) {
      address.readUri(text);
    } else {
      address.readPairs(text.strip());
    }
    // Messages show these, and so do the server's.
    if (Stream.of(address.host(), address.user(), address.database())
        .anyMatch(PostgresAddress::mayHoldPassword)) {
      throw malformed(
          "its host, user or dbname holds other settings. Separate key=value pairs with spaces");
    }
    return address;
  }

  /** Whether text that should be a plain name looks like a connection string with a password. */
  static boolean mayHoldPassword(String text) {
    return PASSWORD.matcher(text).find();
  }

  String description() {
    return "postgres:host=%s port=%s dbname=%s".formatted(host(), port(), database());
  }

  PGSimpleDataSource dataSource() throws SQLException {
    PGSimpleDataSource source = new PGSimpleDataSource();
    String[] hosts = values.getOrDefault(Keyword.HOSTADDR, host()).split(",", -1);
    String[] ports = port().split(",", -1);
    int[] portNumbers = new int[hosts.length];
    for (int i = 0; i < hosts.length; i++) {
      if (hosts[i].startsWith("/")) {
        throw new LakeException(
            ErrorCode.UNSUPPORTED,
            "Unix-domain sockets are not supported. Reach PostgreSQL with host=localhost.");
      }
      String port = ports[Math.min(i, ports.length - 1)];
      if (!port.matches("\\d{1,5}") || !hosts[i].matches("[\\w.:\\[\\]%-]+")) {
        throw malformed("its host or port is not valid");
      }
      hosts[i] =
          hosts[i].contains(":") && !hosts[i].startsWith("[") ? "[" + hosts[i] + "]" : hosts[i];
      portNumbers[i] = Integer.parseInt(port);
    }
    source.setServerNames(hosts);
    source.setPortNumbers(portNumbers);
    source.setDatabaseName(database());
    source.setUser(user());
    source.setApplicationName("pintail");
    for (Map.Entry<Keyword, String> entry : values.entrySet()) {
      if (entry.getKey().property != null) {
        source.setProperty(entry.getKey().property, entry.getValue());
      }
    }
    return source;
  }

  private String host() {
    return values.getOrDefault(Keyword.HOST, "localhost");
  }

  private String port() {
    return values.getOrDefault(Keyword.PORT, "5432");
  }

  private String user() {
    return values.getOrDefault(Keyword.USER, System.getProperty("user.name"));
  }

  String database() {
    return values.getOrDefault(Keyword.DBNAME, user());
  }

  private void readPairs(String text) {
    Matcher pair = PAIR.matcher(text);
    for (int start = 0; start < text.length(); start = pair.end()) {
      if (!pair.region(start, text.length()).lookingAt()) {
        throw malformed("expected key=value at character " + (start + 1));
      }
      String value = requireNonNullElse(pair.group(2), requireNonNullElse(pair.group(3), ""));
      set(pair.group(1), value.replaceAll("(?s)\\\\(.)", "$1"));
    }
  }

  private void readUri(String text) {
    Matcher uri = URI_FORM.matcher(text);
    if (!uri.matches()) {
      throw malformed(
          "expected postgresql://user:password@host:port/database, with special characters"
              + " percent-encoded");
    }
    set(Keyword.USER, decode(uri.group(1)));
    set(Keyword.PASSWORD, decode(uri.group(2)));
    set(Keyword.DBNAME, decode(uri.group(4)));
    List<String> hosts = new ArrayList<>();
    List<String> ports = new ArrayList<>();
    for (String server : uri.group(3).split(",", -1)) {
      Matcher parts = HOST_AND_PORT.matcher(server);
      if (!parts.matches() || (parts.group(2) != null && !parts.group(2).matches("\\d+"))) {
        throw malformed("its host or port is not valid");
      }
      hosts.add(decode(parts.group(1)));
      ports.add(requireNonNullElse(parts.group(2), port()));
    }
    set(Keyword.HOST, String.join(",", hosts));
    set(Keyword.PORT, String.join(",", ports));
    if (uri.group(5) != null) {
      for (String parameter : uri.group(5).split("&", -1)) {
        String[] sides = parameter.split("=", 2);
        set(sides[0], sides.length == 2 ? decode(sides[1]) : "");
      }
    }
  }

  private void set(String name, String value) {
    String wanted = Names.same(name, "database") ? "dbname" : name;
    Keyword keyword =
        Arrays.stream(Keyword.values())
            .filter(known -> Names.same(known.name(), wanted))
            .findFirst()
            .orElseThrow(
                () ->
                    malformed(
                        "it has a key other than "
                            + Arrays.stream(Keyword.values())
                                .map(known -> Names.fold(known.name()))
                                .collect(joining(", "))));
    if (keyword == Keyword.PORT && !value.matches("[\\d,]*")) {
      throw malformed("its port is not a number");
    }
    set(keyword, value);
  }

  private void set(Keyword keyword, @Nullable String value) {
    if (value != null && !value.isEmpty()) {
      values.put(keyword, value);
    }
  }

  private static String decode(@Nullable String text) {
    try {
      return text == null ? "" : URLDecoder.decode(text.replace("+", "%2B"), UTF_8);
    } catch (IllegalArgumentException showsTheText) {
      throw malformed("it has a % that is not followed by two hexadecimal digits");
    }
  }

  private static LakeException malformed(String reason) {
    return new LakeException(
        ErrorCode.INVALID_ARGUMENT,
        "The PostgreSQL connection string is malformed: " + reason + ".");
  }
}
