package dev.pintail.catalog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.sql.SQLException;
import java.util.Arrays;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.postgresql.ds.PGSimpleDataSource;

class PostgresAddressTest {
  @Test
  void theTextWinsOverASecretAndASecretOverTheEnvironment() throws SQLException {
    PGSimpleDataSource source =
        PostgresAddress.parse(
                "dbname=text",
                Map.of("database", "secret", "user", "secret"),
                Map.of(
                    "PGDATABASE",
                    "env",
                    "PGUSER",
                    "env",
                    "PGHOST",
                    "db",
                    "PGPORT",
                    "6432",
                    "PGPASSWORD",
                    "pw",
                    "PGSSLMODE",
                    "verify-full"))
            .dataSource();
    assertThat(summary(source)).isEqualTo("[db] [6432] text secret pw verify-full");
  }

  @Test
  void pairsMayBeQuotedAndEscaped() throws SQLException {
    assertThat(
            summary(
                parse(
                    " host = a,b port=1,2 dbname='my db' user=x\\ y password='it\\'s \\\\'"
                        + " sslmode=require")))
        .isEqualTo("[a, b] [1, 2] my db x y it's \\ require");
  }

  @Test
  void aUriIsPercentDecoded() throws SQLException {
    assertThat(summary(parse("postgresql://me%40x:a+b%2F@[::1]:7,other/my%20db?sslmode=disable")))
        .isEqualTo("[[::1], other] [7, 5432] my db me@x a+b/ disable");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "password='hunter2",
        "password=a hunter2=b",
        "port=hunter2",
        "postgres://me:hunter2"
      })
  void aMalformedAddressIsNotRepeated(String text) {
    assertThatThrownBy(() -> parse(text))
        .hasMessageContaining("malformed")
        .hasMessageNotContaining("hunter2");
  }

  private static PGSimpleDataSource parse(String text) throws SQLException {
    return PostgresAddress.parse(text, Map.of(), Map.of()).dataSource();
  }

  private static String summary(PGSimpleDataSource source) {
    return String.join(
        " ",
        Arrays.toString(source.getServerNames()),
        Arrays.toString(source.getPortNumbers()),
        source.getDatabaseName(),
        source.getUser(),
        source.getPassword(),
        source.getSslMode());
  }
}
