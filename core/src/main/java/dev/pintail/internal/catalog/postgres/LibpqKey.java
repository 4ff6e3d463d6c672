package dev.pintail.internal.catalog.postgres;

import dev.pintail.model.ErrorCode;
import dev.pintail.model.Names;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The keys of libpq 18, each with its environment variable and the values that it takes. */
enum LibpqKey {
  HOST("PGHOST"),
  HOSTADDR("PGHOSTADDR"),
  PORT("PGPORT"),
  DBNAME("PGDATABASE"),
  SERVICE("PGSERVICE"),
  TARGET_SESSION_ATTRS(
      "PGTARGETSESSIONATTRS",
      "any",
      "read-write",
      "read-only",
      "primary",
      "standby",
      "prefer-standby"),
  LOAD_BALANCE_HOSTS("PGLOADBALANCEHOSTS", "disable", "random"),
  CONNECT_TIMEOUT("PGCONNECT_TIMEOUT"),
  KEEPALIVES(null),
  KEEPALIVES_IDLE(null),
  KEEPALIVES_INTERVAL(null),
  KEEPALIVES_COUNT(null),
  USER("PGUSER"),
  PASSWORD("PGPASSWORD"),
  PASSFILE("PGPASSFILE"),
  REQUIRE_AUTH("PGREQUIREAUTH"),
  CHANNEL_BINDING("PGCHANNELBINDING", "disable", "prefer", "require"),
  GSSENCMODE("PGGSSENCMODE", "disable", "allow", "prefer", "require"),
  KRBSRVNAME("PGKRBSRVNAME"),
  GSSLIB("PGGSSLIB", "gssapi", "sspi"),
  APPLICATION_NAME("PGAPPNAME"),
  FALLBACK_APPLICATION_NAME(null),
  OPTIONS("PGOPTIONS"),
  REQUIRESSL("PGREQUIRESSL", "0", "1"),
  SSLMODE("PGSSLMODE", "disable", "allow", "prefer", "require", "verify-ca", "verify-full"),
  SSLNEGOTIATION("PGSSLNEGOTIATION", "postgres", "direct"),
  SSLROOTCERT("PGSSLROOTCERT"),
  SSLCRL("PGSSLCRL"),
  SSLCRLDIR("PGSSLCRLDIR"),
  SSLCERT("PGSSLCERT"),
  SSLKEY("PGSSLKEY"),
  SSLPASSWORD("PGSSLPASSWORD"),
  SSLCERTMODE("PGSSLCERTMODE", "disable", "allow", "require"),
  SSLSNI("PGSSLSNI", "0", "1"),
  SSL_MIN_PROTOCOL_VERSION("PGSSLMINPROTOCOLVERSION", "TLSv1", "TLSv1.1", "TLSv1.2", "TLSv1.3"),
  SSL_MAX_PROTOCOL_VERSION("PGSSLMAXPROTOCOLVERSION", "TLSv1", "TLSv1.1", "TLSv1.2", "TLSv1.3"),

  // These have no effect, and no protection or result depends on them.
  CLIENT_ENCODING("PGCLIENTENCODING"),
  TCP_USER_TIMEOUT(null),
  SSLCOMPRESSION("PGSSLCOMPRESSION"),
  SSLKEYLOGFILE(null),
  REQUIREPEER("PGREQUIREPEER"),
  GSSDELEGATION("PGGSSDELEGATION"),
  MAX_PROTOCOL_VERSION("PGMAXPROTOCOLVERSION", "3.0", "3.2", "latest"),

  // These are refused, unless they ask for nothing.
  MIN_PROTOCOL_VERSION("PGMINPROTOCOLVERSION", "3.0", "3.2", "latest"),
  REPLICATION(null),
  SCRAM_CLIENT_KEY(null),
  SCRAM_SERVER_KEY(null),
  OAUTH_ISSUER(null),
  OAUTH_CLIENT_ID(null),
  OAUTH_CLIENT_SECRET(null),
  OAUTH_SCOPE(null);

  final @Nullable String variable;

  @SuppressWarnings("ImmutableEnumChecker") // It is made by List.of.
  final List<String> choices;

  LibpqKey(@Nullable String variable, String... choices) {
    this.variable = variable;
    this.choices = List.of(choices);
  }

  static Optional<LibpqKey> find(String name) {
    String wanted = Names.same(name, "database") ? "dbname" : name;
    return Arrays.stream(values()).filter(key -> Names.same(key.name(), wanted)).findFirst();
  }

  String word() {
    return Names.fold(name());
  }

  /** The value in its usual spelling. No message shows it, as it could be part of a password. */
  String check(String value) {
    String known =
        choices.stream().filter(each -> Names.same(each, value)).findFirst().orElse(value);
    if (!choices.isEmpty() && !choices.contains(known)) {
      throw PostgresAddress.malformed(
          "its %s is none of %s".formatted(word(), String.join(", ", choices)));
    }
    if (isNumber() && !known.matches("\\s*[+-]?\\d{1,9}\\s*")) {
      throw PostgresAddress.malformed("its %s is not a number".formatted(word()));
    }
    String refusal = refusal(known);
    if (refusal != null) {
      throw ErrorCode.UNSUPPORTED.error(
          "The PostgreSQL setting %s is not supported: %s.", word(), refusal);
    }
    return isNumber() ? known.strip() : known;
  }

  private boolean isNumber() {
    return this == CONNECT_TIMEOUT || this == TCP_USER_TIMEOUT || name().startsWith("KEEPALIVES");
  }

  private @Nullable String refusal(String value) {
    return switch (this) {
      case MIN_PROTOCOL_VERSION -> value.equals("3.0") ? null : "Pintail speaks version 3.0";
      case SSLCERTMODE ->
          value.equals("require")
              ? "Pintail cannot tell whether the server asked for a certificate. Use allow"
              : null;
      case REPLICATION ->
          List.of("0", "off", "false", "no").contains(Names.fold(value))
              ? null
              : "a catalog needs an ordinary connection";
      case SCRAM_CLIENT_KEY,
          SCRAM_SERVER_KEY,
          OAUTH_ISSUER,
          OAUTH_CLIENT_ID,
          OAUTH_CLIENT_SECRET,
          OAUTH_SCOPE ->
          "log in with a password, a certificate or GSSAPI";
      default -> null;
    };
  }
}
