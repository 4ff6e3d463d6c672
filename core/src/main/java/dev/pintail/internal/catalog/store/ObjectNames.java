package dev.pintail.internal.catalog.store;

import static java.util.stream.Collectors.groupingBy;

import dev.pintail.internal.catalog.connection.CatalogSession;
import dev.pintail.internal.catalog.connection.Row;
import dev.pintail.model.Names;
import dev.pintail.model.ObjectId;
import dev.pintail.model.TableId;
import dev.pintail.model.TableName;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Every name that the lake's schemas, tables, views and macros have had, as far as it is known. */
public final class ObjectNames {
  /**
   * One name of an object, over a span of snapshots. Objects of all kinds share one space of ids.
   *
   * @param kind {@code schema}, {@code table}, {@code view} or {@code macro}
   * @param schema null for a schema itself
   */
  public record Naming(
      ObjectId id,
      UUID uuid,
      String kind,
      @Nullable String schema,
      String name,
      long begin,
      long end) {
    public boolean isTable(TableName table) {
      return kind.equals("table")
          && schema != null
          && Names.same(schema, table.schema())
          && Names.same(name, table.name());
    }

    public String fullName() {
      return schema == null ? name : schema + "." + name;
    }
  }

  private final List<Naming> all;
  private final Map<ObjectId, List<Naming>> byId;
  private final Map<Long, List<Naming>> byBegin;

  private ObjectNames(List<Naming> namings) {
    this.all = namings.stream().sorted(Comparator.comparingLong(Naming::begin)).toList();
    this.byId = all.stream().collect(groupingBy(Naming::id));
    this.byBegin = all.stream().collect(groupingBy(Naming::begin));
  }

  public static ObjectNames read(CatalogSession session) {
    List<Naming> namings = new ArrayList<>();
    session.forEach(
        "SELECT schema_id, schema_uuid, NULL, schema_name, begin_snapshot, end_snapshot"
            + " FROM ducklake_schema",
        row -> namings.add(naming("schema", row)));
    for (String kind : List.of("table", "view", "macro")) {
      session.forEach(
          """
          SELECT o.%1$s_id, %2$s, s.schema_name, o.%1$s_name, o.begin_snapshot, o.end_snapshot
          FROM ducklake_%1$s o LEFT JOIN ducklake_schema s ON s.schema_id = o.schema_id
          """
              .formatted(kind, kind.equals("macro") ? "NULL" : "o." + kind + "_uuid"),
          row -> namings.add(naming(kind, row)));
    }
    return new ObjectNames(namings);
  }

  /** Oldest first. */
  public List<Naming> all() {
    return all;
  }

  /** Oldest first. */
  public List<Naming> of(ObjectId id) {
    return byId.getOrDefault(id, List.of());
  }

  /** The name that the object had at a snapshot or, if it had been dropped by then, its last. */
  public Optional<Naming> at(ObjectId id, long snapshot) {
    return of(id).stream()
        .filter(naming -> naming.begin <= snapshot)
        .reduce((earlier, later) -> later);
  }

  /** Whatever has this number. What has left no name behind is taken for a table. */
  ObjectId idOf(long number) {
    return byId.keySet().stream()
        .filter(id -> id.value() == number)
        .findAny()
        .orElse(new TableId(number));
  }

  /** The names that a snapshot gave, by creating or by renaming. */
  public List<Naming> givenAt(long snapshot) {
    return byBegin.getOrDefault(snapshot, List.of());
  }

  private static Naming naming(String kind, Row row) throws SQLException {
    ObjectId id = ObjectId.of(kind, row.number(1));
    return new Naming(
        id, row.uuid(2), kind, row.optionalText(3), row.text(4), row.number(5), row.end(6));
  }
}
