"""The reference reads what Spark wrote, and Spark what the reference then adds."""

import pytest

from harness.engines import rows


@pytest.fixture(params=["sqlite", "postgres"])
def catalog(request):
    return request.param


def run(spark, *statements):
    for statement in statements:
        spark.sql(statement).collect()


def test_rows_history_and_maintenance(lake, spark):
    run(
        spark,
        "CREATE TABLE t PARTITIONED BY (shop, bucket(3, id)) TBLPROPERTIES (sorted_by = 'id') AS"
        " SELECT id, elt(int(id % 2) + 1, 'a/b c', 'ü+%') AS shop, 0 AS n FROM range(300)",
        "INSERT INTO t VALUES (1000, 'inlined', 0)",
        "DELETE FROM t WHERE id BETWEEN 200 AND 299",
        "MERGE INTO t USING (SELECT id FROM range(100, 220)) s ON t.id = s.id WHEN MATCHED THEN"
        " UPDATE SET n = 1 WHEN NOT MATCHED THEN INSERT (id, shop, n) VALUES (s.id, 'new', 2)",
        "UPDATE t SET n = 3 WHERE id = 7",
    )
    for statement in [
        "SELECT 1",
        "CALL system.flush_inlined_data()",
        "CALL system.rewrite_data_files(delete_threshold => 0.1)",
        "CALL system.merge_adjacent_files()",
    ]:
        run(spark, statement)
        lake.expect(
            "SELECT n, count(*), sum(id) FROM t GROUP BY n",
            rows((0, 100, 5943), (1, 100, 14950), (2, 20, 4190), (3, 1, 7)),
        )
        lake.expect("SELECT count(*), max(id) FROM t AT (VERSION => 2)", rows((301, 1000)))
        lake.expect("SELECT shop, n FROM t WHERE id = 151", rows(("ü+%", 1)))
        lake.expect(
            "SELECT count(*) FROM (SELECT rowid, id FROM t INTERSECT"
            " SELECT rowid, id FROM t AT (VERSION => 1))",
            rows(200),
        )

    lake.reference.run("DELETE FROM t WHERE n < 2", "UPDATE t SET n = 4 WHERE n = 2")
    assert sorted(spark.sql("SELECT n, count(*) FROM t GROUP BY n").collect()) == [(3, 1), (4, 20)]


@pytest.mark.parametrize("catalog", ["sqlite"])
@pytest.mark.parametrize("version", [1, 2])
def test_every_type(lake, spark, version):
    lake.reference.run(
        f"CALL lake.set_option('parquet_version', {version})",
        """CREATE TABLE theirs AS SELECT i % 2 = 0 AS b, i::TINYINT AS i8, -i::HUGEINT AS i128,
            (4294967295 - i)::UINTEGER AS u32, (18446744073709551615 - i)::UBIGINT AS u64,
            CASE WHEN i = 3 THEN 'nan' ELSE i / 3 END::DOUBLE AS d, (i / 7)::FLOAT AS f,
            (-i / 4)::DECIMAL(9, 2) AS d9, (-i / 4)::DECIMAL(30, 5) AS d30,
            DATE '1500-01-01' + i::INT AS day, TIME '01:02:03.4' AS t, TIMETZ '01:02:03+00' AS ttz,
            TIMESTAMP '1969-12-31 23:59:59.5' AS ts, TIMESTAMP_S '2024-01-01' AS ts_s,
            TIMESTAMP_MS '2024-01-01 00:00:00.001' AS ts_ms, to_timestamp(i) AS tstz,
            TIMESTAMP_NS '2024-01-01 00:00:00.000000001' AS ts_ns, to_minutes(i) AS span,
            repeat('🦆', 100) || i AS s, encode('é' || i) AS bytes, to_json([i]) AS j, uuid() AS id,
            {a: [i, NULL], m: MAP {'k': {x: nullif(i, 5)}}} AS nested, {k: i}::VARIANT AS v,
            'POINT(1 2)'::GEOMETRY AS g FROM range(20) r(i)""",
        "INSERT INTO theirs (b) VALUES (NULL)",
        "CREATE TABLE ours AS FROM theirs LIMIT 0",
    )
    run(spark, "INSERT INTO ours SELECT * FROM theirs")

    assert lake.reference.rows("FROM ours") == lake.reference.rows("FROM theirs")
    for condition in [
        "d > 100",
        "f < 0.2",
        "u64 > 5",
        "d30 < -4",
        "s > '🦆'",
        "day < '1500-01-03'",
    ]:
        count = "SELECT count(b) FROM %s WHERE " + condition
        assert lake.reference.value(count % "ours") == lake.pintail.value(count % "theirs") != "0"
