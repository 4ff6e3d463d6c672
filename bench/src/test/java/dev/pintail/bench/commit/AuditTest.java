package dev.pintail.bench.commit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pintail.bench.harness.Database;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Test;

class AuditTest {
  @Test
  void findsEachKindOfDamage() throws SQLException {
    try (Database damaged = Database.bareEngine()) {
      damaged.execute(
          "CREATE VIEW events AS FROM (VALUES (1, 0), (2, 1), (2, 2), (9, 2)) v(id, rowid)");

      assertThat(Audit.of(damaged, List.of(1L, 2L, 3L, 4L, 5L))).isEqualTo(new Audit(3, 2, 1));
    }
  }
}
