package dev.pintail.internal.catalog.store;

import dev.pintail.internal.catalog.connection.CatalogSession;
import dev.pintail.model.ObjectId;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The rules that the rows of a sound catalog keep. */
public final class Invariants {
  /** A row that breaks a rule. The id is that of the table or other object that it concerns. */
  public record Violation(@Nullable ObjectId objectId, String description) {}

  /** The query gives the object's id, and then what fills the description. */
  private record Rule(String description, String query) {}

  private static final String NEWEST =
      "(SELECT %s FROM ducklake_snapshot ORDER BY snapshot_id DESC LIMIT 1)";

  private static final List<Rule> RULES =
      List.of(
          new Rule(
              "Snapshot %s has no row in ducklake_snapshot_changes.",
              "SELECT NULL, snapshot_id FROM ducklake_snapshot s WHERE NOT EXISTS (SELECT 1 FROM"
                  + " ducklake_snapshot_changes o WHERE o.snapshot_id = s.snapshot_id)"),
          new Rule(
              "Snapshot %s has a lower counter than the one before it, so ids may be given out"
                  + " twice.",
              """
              SELECT NULL, snapshot_id FROM (
                SELECT snapshot_id, schema_version - lag(schema_version) OVER w AS versions,
                       next_catalog_id - lag(next_catalog_id) OVER w AS objects, next_file_id - lag(next_file_id) OVER w AS files
                FROM ducklake_snapshot WINDOW w AS (ORDER BY snapshot_id)) steps
              WHERE versions < 0 OR objects < 0 OR files < 0
              """),
          new Rule(
              "File %s has an id that the next commit may give out again.",
              """
              SELECT table_id, id FROM (SELECT table_id, data_file_id AS id FROM ducklake_data_file
                UNION ALL SELECT table_id, delete_file_id FROM ducklake_delete_file) f WHERE id >=
              """
                  + NEWEST.formatted("next_file_id")),
          new Rule(
              "Object %s has an id that the next commit may give out again.",
              """
              SELECT id, id FROM (SELECT table_id AS id FROM ducklake_table UNION SELECT view_id FROM ducklake_view
                UNION SELECT schema_id FROM ducklake_schema UNION SELECT macro_id FROM ducklake_macro) o WHERE id >=
              """
                  + NEWEST.formatted("next_catalog_id")),
          spanRule("table", "table_id"),
          spanRule("column", "column_id"),
          spanRule("data_file", "data_file_id"),
          spanRule("delete_file", "delete_file_id"),
          new Rule(
              "%2$s tables or views of one schema are named \"%1$s\".",
              """
              SELECT min(id), name, count(*) FROM (
                SELECT table_id AS id, schema_id, table_name AS name FROM ducklake_table WHERE end_snapshot IS NULL
                UNION ALL SELECT view_id, schema_id, view_name FROM ducklake_view WHERE end_snapshot IS NULL) r
              GROUP BY schema_id, name HAVING count(*) > 1
              """),
          new Rule(
              "The table is in schema %s, which does not exist.",
              """
              SELECT table_id, schema_id FROM ducklake_table WHERE end_snapshot IS NULL
              AND schema_id NOT IN (SELECT schema_id FROM ducklake_schema WHERE end_snapshot IS NULL)
              """),
          new Rule(
              "The table has no columns.",
              """
              SELECT table_id FROM ducklake_table WHERE end_snapshot IS NULL
              AND table_id NOT IN (SELECT table_id FROM ducklake_column WHERE end_snapshot IS NULL)
              """),
          new Rule(
              "Column %s has %s current definitions.",
              """
              SELECT table_id, column_id, count(*) FROM ducklake_column WHERE end_snapshot IS NULL
              GROUP BY table_id, column_id HAVING count(*) > 1
              """),
          fileRule("belongs to table %s", "table", "table_id"),
          fileRule("needs the name mapping %s", "column_mapping", "mapping_id"),
          fileRule("was written under the partitioning %s", "partition_info", "partition_id"),
          new Rule(
              "Delete file %s is for data file %s, which the table does not have.",
              """
              SELECT d.table_id, d.delete_file_id, d.data_file_id FROM ducklake_delete_file d
              LEFT JOIN ducklake_data_file f ON f.data_file_id = d.data_file_id AND f.table_id = d.table_id
              WHERE f.data_file_id IS NULL
              """),
          new Rule(
              "Data file %s has the delete files %s and %s at once, so DuckDB reads its rows"
                  + " twice.",
              """
              SELECT a.table_id, a.data_file_id, a.delete_file_id, b.delete_file_id FROM ducklake_delete_file a
              JOIN ducklake_delete_file b ON b.data_file_id = a.data_file_id AND b.delete_file_id > a.delete_file_id
              WHERE (a.end_snapshot IS NULL OR b.begin_snapshot < a.end_snapshot)
                AND (b.end_snapshot IS NULL OR a.begin_snapshot < b.end_snapshot)
              """),
          new Rule(
              "Data file %s has row ids that the next insert may give out again.",
              """
              SELECT f.table_id, f.data_file_id FROM ducklake_data_file f
              LEFT JOIN ducklake_table_stats s ON s.table_id = f.table_id
              WHERE f.partial_max IS NULL AND f.row_id_start + f.record_count > coalesce(s.next_row_id, 0)
              """));

  private Invariants() {}

  public static List<Violation> check(CatalogSession session, ObjectNames names) {
    List<Violation> violations = new ArrayList<>();
    for (Rule rule : RULES) {
      session.forEach(
          rule.query,
          row -> {
            Object[] values = new Object[row.results().getMetaData().getColumnCount() - 1];
            for (int i = 0; i < values.length; i++) {
              values[i] = row.text(i + 2);
            }
            violations.add(
                new Violation(row.optionalId(1, names::idOf), rule.description.formatted(values)));
          });
    }
    Set<String> tables = Set.copyOf(session.tableNames());
    session.query(
        "SELECT table_id, table_name FROM ducklake_inlined_data_tables",
        row ->
            !tables.contains(row.text(2))
                && violations.add(
                    new Violation(
                        row.tableId(1),
                        "The inlined table %s is missing.".formatted(row.text(2)))));
    violations.addAll(LostDeletes.find(session, tables));
    return violations;
  }

  private static Rule spanRule(String table, String id) {
    return new Rule(
        "The row of ducklake_"
            + table
            + " with the id %s begins or ends at a snapshot that is not possible.",
        """
        SELECT table_id, %1$s FROM ducklake_%2$s WHERE begin_snapshot IS NULL OR end_snapshot < begin_snapshot
          OR begin_snapshot > %3$s OR end_snapshot > %3$s
        """
            .formatted(id, table, NEWEST.formatted("snapshot_id")));
  }

  private static Rule fileRule(String relation, String table, String id) {
    return new Rule(
        "Data file %s " + relation + ", which does not exist.",
        "SELECT table_id, data_file_id, %1$s FROM ducklake_data_file WHERE %1$s IS NOT NULL AND %1$s NOT IN (SELECT %1$s FROM ducklake_%2$s)"
            .formatted(id, table));
  }
}
