"""What one side defines, the other sees, obeys and can change."""

import pytest

from harness.engines import rows, text_rows

DEFAULTS = {
    "INTEGER": "-1",
    "BIGINT": "6 * 7",
    "DECIMAL(5,2)": "1.50",
    "DOUBLE": "1e300",
    "FLOAT": "'nan'::FLOAT",
    "BOOLEAN": "true",
    "VARCHAR": "'it''s \\'",
    "TEXT": "upper('a') || 'b'",
    "STRING": "''",
    "DATE": "DATE '2024-02-29'",
    "TIMESTAMP": "TIMESTAMP '2024-01-01 10:00:00' + INTERVAL 90 MINUTES",
    "TIMESTAMPTZ": "'2024-01-01 10:00:00+02'",
    "INTERVAL": "INTERVAL 3 DAYS",
    "BLOB": "'\\x00a'::BLOB",
    "SMALLINT": "CASE WHEN current_date > DATE '2000-01-01' THEN 1 ELSE 0 END",
    "BOOL": "now() IS NOT NULL AND current_timestamp IS NOT NULL AND uuid() IS NOT NULL",
    "HUGEINT": "12345678901234567890123",
}


def test_defaults_apply_to_inserts_of_both(lake, writer, plain):
    columns = (f"c{n} {kind} DEFAULT ({sql})" for n, (kind, sql) in enumerate(DEFAULTS.items()))
    create = f"CREATE TABLE t (k INTEGER, {', '.join(columns)})"
    plain.execute(create)
    writer.run(create)
    for key, side in enumerate(lake.sides):
        side.run(f"INSERT INTO t (k) VALUES ({key})")
        plain.execute(f"INSERT INTO t (k) VALUES ({key})")
    lake.expect("FROM t", text_rows(plain, "FROM t"))


def test_an_added_default_fills_old_rows_even_after_it_changes(lake, writer):
    writer.run(
        "CREATE TABLE t AS FROM range(20) r(k)",
        "INSERT INTO t VALUES (20)",
        "ALTER TABLE t ADD COLUMN n DECIMAL(5,2) DEFAULT 1.5",
        "ALTER TABLE t ADD COLUMN d DATE DEFAULT '2024-02-29'",
        "ALTER TABLE t ALTER n SET DEFAULT 7",
        "ALTER TABLE t ALTER d DROP DEFAULT",
    )
    writer.other.run("INSERT INTO t (k) VALUES (21)")
    lake.expect(
        "SELECT n, d, count(*) FROM t GROUP BY ALL",
        rows(("1.50", "2024-02-29", 21), ("7.00", None, 1)),
    )


def test_not_null_binds_the_other_side(lake, writer):
    writer.run(
        "CREATE TABLE t (a INTEGER NOT NULL, b INTEGER)",
        "INSERT INTO t SELECT i, i FROM range(20) r(i)",
    )
    writer.other.run("ALTER TABLE t ALTER b SET NOT NULL")
    for side in lake.sides:
        for values in ["(NULL, 1)", "(1, NULL)"]:
            with pytest.raises(side.error, match="NOT NULL"):
                side.run(f"INSERT INTO t VALUES {values}")
    writer.other.run("ALTER TABLE t ALTER a DROP NOT NULL")
    writer.run("INSERT INTO t VALUES (NULL, -1)")
    lake.expect("SELECT b FROM t WHERE a IS NULL", rows(-1))


def test_comments(lake, writer):
    comments = " UNION ALL ".join(
        f"SELECT comment FROM duckdb_{kind}() WHERE database_name = 'lake' AND comment IS NOT NULL"
        for kind in ["tables", "views", "columns"]
    )
    writer.run(
        "CREATE TABLE t (x INTEGER)",
        "CREATE VIEW v AS FROM t",
        "COMMENT ON TABLE t IS 'it''s a table'",
        "COMMENT ON VIEW v IS 'vue éphémère'",
        "COMMENT ON COLUMN t.x IS 'a column'",
    )
    lake.expect(comments, rows("it's a table", "vue éphémère", "a column"))
    writer.other.run("COMMENT ON TABLE t IS NULL", "COMMENT ON COLUMN t.x IS 'changed'")
    lake.expect(comments, rows("vue éphémère", "changed"))


def test_awkward_names(lake, writer):
    table = '"a ""schema"", é"."t/../it\'s"'
    writer.run(
        'CREATE SCHEMA "a ""schema"", é"',
        f'CREATE TABLE {table} ("MixedCase" INTEGER, "a.b" VARCHAR, "select" INTEGER)',
    )
    for side in lake.sides:
        side.run(
            f"INSERT INTO {table} VALUES (1, 'a', 2)",
            f"INSERT INTO {table} SELECT 1, 'a', 2 FROM range(20)",
        )
    query = f'SELECT mixedcase, "a.b", "select", count(*) FROM {table} GROUP BY ALL'
    lake.expect(query, rows((1, "a", 2, 42)))
    changes = "SELECT snapshot_id, changes FROM lake.snapshots()"
    assert lake.pintail.rows(changes) == lake.reference.rows(changes)
    writer.other.run('DROP SCHEMA "a ""schema"", é" CASCADE')
    lake.expect(
        "SELECT schema_name FROM duckdb_schemas() WHERE database_name = 'lake'", rows("main")
    )
