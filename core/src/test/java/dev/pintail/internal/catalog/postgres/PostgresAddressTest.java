package dev.pintail.internal.catalog.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The addresses are only parsed. Nothing connects to them. */
class PostgresAddressTest {
  @TempDir Path home;

  @Test
  void theTextWinsOverASecretThatOverAServiceAndThatOverTheEnvironment() throws IOException {
    Files.writeString(
        home.resolve(".pg_service.conf"),
        "[other]\nport=1\n[lake]\n# ours\nuser=service\nport=6432\n\n[next]\nhost=wrong\n");
    PostgresAddress address =
        PostgresAddress.parse(
            "dbname=text service=lake",
            Map.of("database", "secret", "user", "secret"),
            Map.of(
                "HOME", home.toString(),
                "PGDATABASE", "env",
                "PGUSER", "env",
                "PGHOST", "db",
                "PGPORT", "7",
                "PGPASSWORD", "pw",
                "PGSSLMODE", "verify-full"));
    assertThat(summary(address)).isEqualTo("[db] [6432] text secret pw verify-full");
  }

  @Test
  void pairsMayBeQuotedAndEscaped() {
    assertThat(
            summary(
                parse(
                    " host = a,b port=1,2 dbname='my db' user=x\\ y password='it\\'s \\\\'"
                        + " sslmode=require")))
        .isEqualTo("[a, b] [1, 2] my db x y it's \\ require");
  }

  @Test
  void aUriIsPercentDecoded() {
    assertThat(summary(parse("postgresql://me%40x:a+b%2F@[::1]:7,other/my%20db?sslmode=disable")))
        .isEqualTo("[::1, other] [7, 5432] my db me@x a+b/ disable");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "postgresql://u@h:/d?ssl=true | [h] [5432] d u - require",
        "postgresql:///?host=a,b&port=1,&%75ser=u& | [a, b] [1, 5432] u u - prefer",
        "user=u host=a, port=7 requiressl=1 | [a, localhost] [7, 7] u u - require",
        "user=u sslrootcert=system | [localhost] [5432] u u - verify-full",
        "user=u hostaddr=127.0.0.2 sslmode='' | [127.0.0.2] [5432] u u - prefer"
      })
  void libpqsShortFormsAreUnderstood(String text, String expected) {
    assertThat(summary(parse(text))).isEqualTo(expected);
  }

  @Test
  void aHostKeepsItsNameBesideItsAddress() {
    assertThat(parse("host=db hostaddr=127.0.0.2").hosts())
        .containsExactly(new PostgresAddress.Host("db", "127.0.0.2", 5432));
  }

  @Test
  void eachHostHasItsOwnLineInThePasswordFile() throws IOException {
    Files.writeString(
        home.resolve(".pgpass"), "#a:*:*:*:no\na:1:*:u:no\na:*:d:u:o\\:n\\\\e\n*:*:*:u:two\n");
    PostgresAddress address = parse("host=a,b dbname=d user=u");
    assertThat(address.hosts().stream().map(host -> address.password(host).orElseThrow()))
        .containsExactly("o:n\\e", "two");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "sslrootcert=system sslmode=require | needs sslmode=verify-full",
        "sslnegotiation=direct | needs sslmode=require",
        "sslmode=verify | none of disable",
        "target_session_attrs=master | none of any",
        "keepalives=yes | keepalives is not a number",
        "host=a,b,c port=1,2 | differ in length",
        "port=70000 | from 1 to 65535",
        "replication=database | replication is not supported",
        "sslcertmode=require | sslcertmode is not supported",
        "oauth_issuer=x | oauth_issuer is not supported",
        "host=/tmp | Unix-domain",
        "service=none | service is not defined",
        "postgresql://h/d%00options | NUL"
      })
  void whatCannotBeHonouredIsRefusedWithItsCause(String text, String cause) {
    assertThatThrownBy(() -> parse(text)).hasMessageContaining(cause);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "password='hunter2",
        "password=a hunter2=b",
        "port=hunter2",
        "sslmode=hunter2",
        "postgres://me:hunter2"
      })
  void aMalformedAddressIsNotRepeated(String text) {
    assertThatThrownBy(() -> parse(text))
        .hasMessageContaining("malformed")
        .hasMessageNotContaining("hunter2");
  }

  private PostgresAddress parse(String text) {
    return PostgresAddress.parse(text, Map.of(), Map.of("HOME", home.toString()));
  }

  private static String summary(PostgresAddress address) {
    List<PostgresAddress.Host> hosts = address.hosts();
    return String.join(
        " ",
        hosts.stream().map(PostgresAddress.Host::name).toList().toString(),
        hosts.stream().map(PostgresAddress.Host::port).toList().toString(),
        address.database(),
        address.user(),
        address.password(hosts.get(0)).orElse("-"),
        address.sslMode());
  }
}
