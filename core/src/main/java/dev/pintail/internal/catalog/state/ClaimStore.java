package dev.pintail.internal.catalog.state;

import dev.pintail.internal.catalog.connection.CatalogSession;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The rows of claims, each under a name that is never used twice. A row without content says that
 * the claim file of its name no longer counts.
 */
public final class ClaimStore {
  private ClaimStore() {}

  /** For each name, whether it has content. */
  public static Map<String, Boolean> names(CatalogSession session) {
    Map<String, Boolean> names = new TreeMap<>();
    if (StateTable.CLAIM.exists(session)) {
      session.forEach(
          "SELECT name, content IS NOT NULL FROM pintail_claim",
          row -> names.put(row.text(1), row.flag(2)));
    }
    return names;
  }

  /** Empty if the claim has ended. */
  public static Optional<String> content(CatalogSession session, String name) {
    String sql = "SELECT content FROM pintail_claim WHERE name = ? AND content IS NOT NULL";
    return session.texts(sql, name).stream().findFirst();
  }

  public static void put(CatalogSession session, String name, @Nullable String content) {
    remove(session, name);
    session.execute("INSERT INTO pintail_claim VALUES (?, ?)", name, content);
  }

  public static void remove(CatalogSession session, String name) {
    session.execute("DELETE FROM pintail_claim WHERE name = ?", name);
  }
}
