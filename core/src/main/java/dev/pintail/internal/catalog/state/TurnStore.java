package dev.pintail.internal.catalog.state;

import dev.pintail.internal.catalog.connection.CatalogSession;
import dev.pintail.internal.catalog.connection.Writes;
import dev.pintail.internal.catalog.store.OptionStore;
import dev.pintail.model.OptionKey;
import dev.pintail.model.TableId;
import java.util.HashSet;
import java.util.OptionalLong;
import java.util.Set;

/** The queue of writers that wait for their turn at a table, or have it. */
public final class TurnStore {
  /**
   * Names a holder for whom blind appends wait too. It is among the options, which they read
   * anyway, so that they need not look at the queue at other times.
   */
  public static final OptionKey APPENDS_WAIT = OptionKey.global("pintail_appends_wait");

  /** A place in the queue. Its holder raises the beat for as long as it lives. */
  public record Place(long ticket, String holder, long beat) {}

  private TurnStore() {}

  /** Gives the ticket, or nothing if this role cannot queue. */
  public static OptionalLong join(CatalogSession session, String holder, Set<TableId> tables) {
    if (!State.prepare(session, StateTable.TURN) || !takesPart(session)) {
      return OptionalLong.empty();
    }
    removePlaces(session, holder);
    long ticket = 1 + session.one("SELECT max(ticket) FROM pintail_turn", row -> row.number(1));
    for (TableId table : tables) {
      session.execute("INSERT INTO pintail_turn VALUES (?, ?, ?, 0)", ticket, holder, table);
    }
    return OptionalLong.of(ticket);
  }

  /** Whether there is a queue, and this role could clear it of the dead. */
  public static boolean takesPart(CatalogSession session) {
    return StateTable.TURN.allows(session, "DELETE").orElse(false);
  }

  /** The places before a ticket at any of the tables. */
  public static Set<Place> ahead(CatalogSession session, Set<TableId> tables, long ticket) {
    Set<Place> places = new HashSet<>();
    session.forEach(
        "SELECT table_id, ticket, holder, beat FROM pintail_turn WHERE ticket < ?",
        row -> {
          if (tables.contains(new TableId(row.number(1)))) {
            places.add(new Place(row.number(2), row.text(3), row.number(4)));
          }
        },
        ticket);
    return places;
  }

  public static void beat(CatalogSession session, String holder) {
    session.execute("UPDATE pintail_turn SET beat = beat + 1 WHERE holder = ?", holder);
  }

  public static void holdAppends(CatalogSession session, String holder) {
    Writes writes = new Writes();
    OptionStore.set(writes, APPENDS_WAIT, holder);
    writes.applyTo(session);
  }

  public static void leave(CatalogSession session, String holder) {
    // Looked for first, as not every writer's role may change options.
    String mark = " FROM ducklake_metadata WHERE \"key\" = ? AND \"value\" = ?";
    if (session.finds("SELECT 1" + mark, APPENDS_WAIT.key(), holder)) {
      session.execute("DELETE" + mark, APPENDS_WAIT.key(), holder);
    }
    removePlaces(session, holder);
  }

  private static void removePlaces(CatalogSession session, String holder) {
    session.execute("DELETE FROM pintail_turn WHERE holder = ?", holder);
  }
}
