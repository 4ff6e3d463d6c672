"""Defaults that the reference cannot define, in lakes that it must still read and write."""

from harness.engines import rows, text_rows

NESTED = {
    "VARCHAR[]": "[]",
    "INTEGER[]": "ARRAY[1, 2]::INTEGER[]",
    "DATE[]": "'[2024-02-29]'",
    "STRUCT(a INTEGER, b VARCHAR[])": "{'a': 1, 'b': ['it''s']}",
    "MAP(VARCHAR, INTEGER)": "MAP {'k': 1}",
    "MAP(INTEGER, INTEGER)": "MAP {}",
    "BIGINT[]": "range(3) || [7]",
}


def test_nested_defaults_fill_old_and_new_rows(lake, plain):
    statements = ["CREATE TABLE t AS SELECT range AS k FROM range(20)", "INSERT INTO t VALUES (20)"]
    for n, (kind, sql) in enumerate(NESTED.items()):
        statements.append(f"ALTER TABLE t ADD c{n} {kind} DEFAULT {sql}")
    statements += [
        "INSERT INTO t (k) VALUES (21)",
        "ALTER TABLE t ALTER c0 SET DEFAULT ['x']",
        "INSERT INTO t (k) SELECT range FROM range(30, 50)",
    ]
    lake.pintail.run(*statements)
    for statement in statements:
        plain.execute(statement)
    lake.expect("FROM t", text_rows(plain, "FROM t"))


def test_a_default_follows_its_fields_and_may_be_a_geometry(lake):
    lake.pintail.run(
        "CREATE TABLE t (k INTEGER, s STRUCT(a INTEGER) DEFAULT {'a': 7})",
        "INSERT INTO t (k) VALUES (1)",
        "ALTER TABLE t RENAME s.a TO b",
        "ALTER TABLE t ADD g GEOMETRY DEFAULT 'POINT (1 2)'",
        "INSERT INTO t (k) VALUES (2)",
    )
    lake.reference.run("INSERT INTO t (k, s) VALUES (3, {'b': 7})")
    lake.expect("SELECT s.b, g::VARCHAR, count(*) FROM t GROUP BY ALL", rows((7, "POINT (1 2)", 3)))


def test_the_reference_changes_a_table_with_a_nested_default(lake):
    lake.pintail.run("CREATE TABLE t (k INTEGER, tags VARCHAR[] DEFAULT ['new'])")
    lake.reference.run("INSERT INTO t VALUES (1, ['given'])", "ALTER TABLE t ADD n INTEGER")
    # It has no defaults for nested types, and gives such a column NULL.
    lake.reference.run("INSERT INTO t (k) VALUES (2)")
    lake.pintail.run("INSERT INTO t (k) VALUES (3)")
    lake.expect("SELECT k, tags FROM t", rows((1, "[given]"), (2, None), (3, "[new]")))


def test_an_added_expression_is_worked_out_once_for_the_old_rows(lake):
    lake.pintail.run(
        "CREATE TABLE t AS SELECT range AS k FROM range(20)",
        "INSERT INTO t VALUES (20)",
        "ALTER TABLE t ADD made TIMESTAMPTZ NOT NULL DEFAULT current_timestamp",
        "CREATE MACRO answer() AS 6 * 7",
        "ALTER TABLE t ADD n INTEGER DEFAULT answer()",
        "CREATE TABLE odd (n INTEGER DEFAULT list_sum([x * 2 FOR x IN range(3)]))",
    )
    first = lake.pintail.value("SELECT DISTINCT epoch_us(made) FROM t")
    lake.reference.run("INSERT INTO t (k) VALUES (21)")
    lake.pintail.run("INSERT INTO t (k) VALUES (22)")
    lake.expect(
        f"SELECT sign(epoch_us(made) - {first}), n, count(*) FROM t GROUP BY ALL",
        rows((0, 42, 21), (1, 42, 2)),
    )
