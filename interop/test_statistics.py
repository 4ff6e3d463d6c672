"""Filters that a reader may answer from the other side's statistics."""

import pytest

from harness.engines import rows, text_rows

# Batches of values, and conditions on them. Each batch is one commit.
CASES = {
    "STRUCT(a INTEGER, b STRUCT(c VARCHAR))": (
        ["{a: 1, b: {c: 'x'}}", "{a: 9, b: NULL}", "NULL"],
        ["v.a > 5", "v.a IS NULL", "v.b.c = 'x'", "v.b.c IS NULL", "v.b IS NULL", "v IS NULL"],
    ),
    "INTEGER[]": (["[1]", "[]", "[9, NULL]", "NULL"], ["v[1] > 5", "v[2] IS NULL", "v IS NULL"]),
    "DOUBLE": (["1", "'nan'", "'-0.0'"], ["v > 5", "v = 0", "v = 'nan'", "isnan(v)"]),
    "BIGINT": (["NULL", "5", "-5"], ["v IS NULL", "v IS NOT NULL", "v < 0", "v IN (5, 6)"]),
    "BOOLEAN": (["false", "true"], ["v", "NOT v"]),
    "VARCHAR": (
        ["repeat('m', 300)", "repeat('🦆', 300)", "'a'"],
        ["v > repeat('m', 299)", "v = repeat('🦆', 300)", "v LIKE 'mm%'", "length(v) > 256"],
    ),
    "VARIANT": (
        ["{a: 1}", "{a: 9, b: 'x'}", "{a: '7'}", "NULL"],
        ["v.a::INTEGER > 5", "v.b::VARCHAR = 'x'", "v IS NULL"],
    ),
    "GEOMETRY": (
        ["'POINT (0.1234567 1)'", "'LINESTRING (5 5, 9 9)'", "NULL"],
        ["v && 'POINT (6 6)'::GEOMETRY", "v && 'POINT (0.1234567 1)'::GEOMETRY", "v IS NULL"],
    ),
}


@pytest.mark.parametrize("batch", [1, 20], ids=["inlined", "filed"])
def test_filters(writer, plain, batch):
    for n, (kind, (values, _)) in enumerate(CASES.items()):
        for statement in [
            f"CREATE TABLE t{n} (k INTEGER, v {kind})",
            *(
                f"INSERT INTO t{n} SELECT {k}, {v} FROM range({batch})"
                for k, v in enumerate(values)
            ),
        ]:
            writer.run(statement)
            plain.execute(statement)
    for n, (_, conditions) in enumerate(CASES.values()):
        for query in (f"SELECT DISTINCT k FROM t{n} WHERE {where}" for where in conditions):
            assert writer.other.rows(query) == text_rows(plain, query), query


def test_min_and_max_are_of_the_rows_that_a_transaction_kept(lake):
    lake.pintail.run(
        "BEGIN",
        "CREATE TABLE t AS FROM range(50) r(k)",
        "INSERT INTO t VALUES (-1), (25), (99)",
        "DELETE FROM t WHERE k IN (-1, 99)",
        "COMMIT",
    )
    lake.expect("SELECT min(k), max(k), count(*) FROM t", rows((0, 49, 51)))
    lake.pintail.run("UPDATE t SET k = 1 WHERE k = 49")
    lake.expect("SELECT min(k), max(k), count(*) FROM t", rows((0, 48, 51)))


@pytest.mark.parametrize(
    ("narrow", "wide", "value", "more"),
    [
        ("FLOAT", "DOUBLE", "0.1", "0"),
        ("INTEGER", "DECIMAL(18,2)", "7", "1.25"),
        ("DATE", "TIMESTAMP", "'2024-02-29'", "'2020-01-01 01:02:03'"),
    ],
)
def test_table_bounds_follow_a_widened_column(lake, plain, narrow, wide, value, more):
    for statement in [
        f"CREATE TABLE t (v {narrow})",
        f"INSERT INTO t SELECT {value} FROM range(20)",
        f"ALTER TABLE t ALTER v SET TYPE {wide}",
        f"INSERT INTO t VALUES ({more})",
    ]:
        lake.pintail.run(statement)
        plain.execute(statement)
    lake.expect("SELECT min(v), max(v) FROM t", text_rows(plain, "SELECT min(v), max(v) FROM t"))


def test_writers_in_other_time_zones(lake, writer):
    writer.run("CREATE TABLE t (v TIMESTAMPTZ)", "ALTER TABLE t SET PARTITIONED BY (day(v))")
    writer.run("SET TimeZone = 'Asia/Kolkata'")
    try:
        for count in (1, 20):
            writer.run(
                f"INSERT INTO t SELECT TIMESTAMPTZ '2024-01-01 01:00:00' FROM range({count})"
            )
    finally:
        writer.run("SET TimeZone = 'UTC'")
    lake.expect("SELECT count(*) FROM t WHERE v = '2023-12-31 19:30:00+00'", rows(21))
    times = "SELECT snapshot_id, snapshot_time FROM lake.snapshots()"
    assert lake.pintail.rows(times) == lake.reference.rows(times)
