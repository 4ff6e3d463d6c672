"""Changes and maintenance by either side, or by the two in turn, with every snapshot checked."""

from itertools import cycle

import pytest

from harness.engines import rows
from harness.history import CLAIM, CLEANUP, FLUSH, MERGE, ORPHANS, REWRITE, History


def insert(start, stop):
    return f"INSERT INTO t (k, s) SELECT i, 's' || i % 3 FROM range({start}, {stop}) r(i)"


CREATE = "CREATE TABLE t (k INTEGER, s VARCHAR)"
HISTORIES = {
    "deletes": [
        CREATE,
        insert(0, 100),
        insert(100, 130),
        insert(130, 135),
        "DELETE FROM t WHERE k < 15",
        "DELETE FROM t WHERE k BETWEEN 30 AND 45",
        "DELETE FROM t WHERE k IN (50, 51)",
        "DELETE FROM t WHERE k = 134",
        "DELETE FROM t WHERE k BETWEEN 100 AND 129",
        FLUSH,
        "DELETE FROM t WHERE k BETWEEN 60 AND 80",
        REWRITE,
        "TRUNCATE t",
        insert(7, 9),
    ],
    "updates": [
        CREATE,
        insert(0, 60),
        "UPDATE t SET s = 'many' WHERE k < 20",
        "UPDATE t SET s = NULL WHERE k IN (5, 25)",
        "UPDATE t SET k = -5 WHERE k = 5",
        FLUSH,
        "MERGE INTO t USING range(45, 80) r(i) ON k = i"
        " WHEN MATCHED THEN UPDATE SET s = 'met' WHEN NOT MATCHED THEN INSERT VALUES (i, 'new')",
        REWRITE,
        MERGE,
    ],
    "compaction": [
        CREATE,
        insert(0, 20),
        insert(20, 40),
        MERGE,
        insert(40, 42),
        insert(42, 44),
        FLUSH,
        insert(44, 60),
        MERGE,
        "DELETE FROM t WHERE k % 2 = 0",
        REWRITE,
    ],
    "columns": [
        CREATE,
        insert(0, 20),
        insert(20, 22),
        "ALTER TABLE t ADD COLUMN f FLOAT DEFAULT 0.5",
        insert(22, 24),
        "ALTER TABLE t ALTER k SET TYPE BIGINT",
        "ALTER TABLE t RENAME f TO g",
        "INSERT INTO t VALUES (10000000000, 'wide', 2.5)",
        "ALTER TABLE t ALTER g SET TYPE DOUBLE",
        "ALTER TABLE t DROP COLUMN s",
        "ALTER TABLE t ADD COLUMN s VARCHAR",
        insert(30, 50),
        FLUSH,
        insert(50, 52),
        MERGE,
    ],
    "fields": [
        "CREATE TABLE t (k INTEGER, s VARCHAR, n STRUCT(a INTEGER, b STRUCT(c VARCHAR)), l INT[])",
        "INSERT INTO t SELECT i, 's1', {a: i, b: {c: 'x'}}, [i] FROM range(20) r(i)",
        "INSERT INTO t VALUES (20, 's2', {a: 1, b: {c: 'y'}}, []), (21, NULL, NULL, NULL)",
        "ALTER TABLE t ADD COLUMN n.b.d INTEGER",
        "ALTER TABLE t RENAME n.a TO z",
        "INSERT INTO t VALUES (22, 's0', {z: 2, b: {c: 'z', d: 3}}, [NULL])",
        "ALTER TABLE t DROP COLUMN n.b.c",
        "ALTER TABLE t ALTER n SET TYPE STRUCT(z BIGINT, b STRUCT(d BIGINT))",
        "ALTER TABLE t ALTER l SET TYPE BIGINT[]",
        "INSERT INTO t SELECT i, 's1', {z: i << 40, b: {d: i}}, [i << 40] FROM range(30, 50) r(i)",
        FLUSH,
        MERGE,
    ],
    "partitions": [
        CREATE,
        insert(0, 20),
        "ALTER TABLE t SET PARTITIONED BY (s)",
        insert(20, 60),
        insert(60, 100),
        insert(100, 103),
        FLUSH,
        MERGE,
        "UPDATE t SET s = 's1' WHERE k BETWEEN 20 AND 70",
        "ALTER TABLE t RESET PARTITIONED BY",
        insert(110, 130),
        REWRITE,
    ],
}

# The reference answers these from the statistics that the writer keeps.
FROM_STATISTICS = [
    "SELECT min(k), max(k) FROM t",
    "SELECT k FROM t WHERE k < 3",
    "SELECT k FROM t WHERE k >= 41",
]


def check_past_and_row_ids(history, reader):
    history.check_versions(reader)
    row_ids = reader.rows("SELECT k, rowid FROM t")
    assert reader.other.rows("SELECT k, rowid FROM t") == row_ids
    assert len({row_id for _, row_id in row_ids}) == len(row_ids)


@pytest.mark.parametrize("name", HISTORIES)
def test_one_side_writes_and_the_other_reads(writer, plain, name):
    history = History(plain)
    for statement in HISTORIES[name]:
        history.apply(writer, statement)
    history.check(writer.other, *FROM_STATISTICS)
    check_past_and_row_ids(history, writer.other)


# Each statement falls to each side in one of these.
@pytest.mark.parametrize(
    ("catalog", "writer"),
    [("sqlite", "reference"), ("postgres", "pintail"), ("duckdb", "pintail")],
    indirect=["writer"],
)
@pytest.mark.parametrize("name", HISTORIES)
def test_the_two_take_turns(lake, writer, plain, name):
    history = History(plain)
    writers = cycle([writer, writer.other])
    for statement in HISTORIES[name]:
        writer = next(writers)
        history.apply(writer, statement)
        history.check(writer.other, *FROM_STATISTICS)
    check_past_and_row_ids(history, writer)

    lake.pintail.run(CLAIM)
    versions = list(history.versions)
    for expiring in (versions[:-1:2], versions[1:-1:2]):
        history.expire(next(writers), expiring)
        next(writers).run(CLEANUP)
        writer = next(writers)
        writer.run(ORPHANS)
        history.check_versions(writer.other)
    listed = writer.other.rows("SELECT data_file FROM ducklake_list_files('lake', 't')")
    assert rows(*lake.data.rglob("*[0-9a-f][0-9a-f].parquet")) == listed


@pytest.mark.parametrize("catalog", ["sqlite", "postgres"])
@pytest.mark.parametrize("name", HISTORIES)
def test_an_attached_reference_notices_every_commit(lake, plain, name):
    lake.keep_both_attached()
    history = History(plain)
    for step, statement in enumerate(HISTORIES[name]):
        history.apply(lake.pintail, statement)
        history.check(lake.reference, *FROM_STATISTICS)
        # It caches the next row id along with the statistics.
        history.apply(lake.reference, f"INSERT INTO t (k) VALUES ({1000 + step})")
        assert lake.pintail.value("SELECT count(*) - count(DISTINCT rowid) FROM t") == "0"
    history.check_versions(lake.reference)
    history.expire(lake.pintail, list(history.versions)[:-1])
    lake.pintail.run(CLEANUP, ORPHANS)
    history.check(lake.reference, *FROM_STATISTICS)


def test_checkpoint_removes_a_table_that_the_other_side_dropped(lake, writer):
    writer.run(
        "CALL lake.set_option('expire_older_than', '0 seconds')",
        CREATE,
        insert(0, 20),
        insert(20, 22),
        "DELETE FROM t WHERE k = 0",
        "DROP TABLE t",
        "CREATE TABLE u AS FROM range(20) r(k)",
        "ALTER TABLE u RENAME TO t",
    )
    lake.pintail.run(CLAIM)
    writer.other.run("CHECKPOINT lake", CLEANUP)
    lake.expect("SELECT count(*) FROM lake.snapshots()", rows(1))
    assert [path.parent.name for path in lake.data.rglob("*.parquet")] == ["u"]
    writer.run("INSERT INTO t VALUES (20)")
    lake.expect("FROM t", rows(*range(21)))
