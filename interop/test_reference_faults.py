"""Where the reference is wrong. Each test pins its answer beside the right one, which is ours."""

import duckdb
import pytest

from harness.engines import rows
from harness.history import FLUSH, MERGE, REWRITE

pytestmark = pytest.mark.parametrize("catalog", ["sqlite"])

NO_INLINING = "CALL lake.set_option('data_inlining_row_limit', 0)"

# What the reference writes, a query, the right answer, and the reference's answer.
MISREAD = {
    "rows from before a bucket key": (
        [
            "CREATE TABLE t AS FROM range(20) r(k)",
            "ALTER TABLE t SET PARTITIONED BY (bucket(4, k))",
            "INSERT INTO t FROM range(20)",
        ],
        "FROM t WHERE k = 7",
        [7, 7],
        [7],
    ),
    "the largest float": (
        [NO_INLINING, "CREATE TABLE t AS SELECT '3.4028235e38'::FLOAT AS v UNION SELECT 0"],
        "SELECT count(*) FROM t WHERE v = '3.4028235e38'::FLOAT",
        [1],
        [0],
    ),
    "a float widened to a double": (
        [
            NO_INLINING,
            "CREATE TABLE t AS SELECT 0.1::FLOAT AS v",
            "ALTER TABLE t ALTER v SET TYPE DOUBLE",
        ],
        "SELECT count(*) FROM t WHERE v > 0.1",
        [1],
        [0],
    ),
    "quotes in an inlined struct": (
        [r"CREATE TABLE t AS SELECT {s: 'it''s a\b'} AS v"],
        "SELECT v.s FROM t",
        [r"it's a\b"],
        ["its ab"],
    ),
    "bounds after flushing a widened column": (
        [
            "CREATE TABLE t AS SELECT 1 AS k",
            "ALTER TABLE t ALTER k SET TYPE BIGINT",
            FLUSH,
            "INSERT INTO t VALUES (2)",
        ],
        "SELECT min(k) FROM t",
        [1],
        [2],
    ),
}


@pytest.mark.parametrize("name", MISREAD)
def test_the_reference_misreads(lake, name):
    statements, query, right, wrong = MISREAD[name]
    lake.reference.run(*statements)
    assert lake.pintail.rows(query) == rows(*right)
    assert lake.reference.rows(query) == rows(*wrong)


def test_pintail_does_not_build_on_bounds_that_the_reference_lost(lake):
    *statements, insert = MISREAD["bounds after flushing a widened column"][0]
    lake.reference.run(*statements)
    lake.pintail.run(insert)
    lake.expect("SELECT min(k), max(k) FROM t", rows((1, 2)))


@pytest.mark.parametrize(
    ("value", "exact", "changed"),
    [
        ("9007199254740993::HUGEINT", "9007199254740993", "9007199254740992"),
        ("INTERVAL 1001 MICROSECONDS", "00:00:00.001001", "00:00:00.001"),
        ("TIMETZ '12:00:00+02'", "12:00:00+02", "10:00:00+00"),
    ],
)
def test_the_reference_changes_values_when_it_merges_files(lake, writer, value, exact, changed):
    lake.pintail.run(NO_INLINING, f"CREATE TABLE t AS SELECT {value}", "INSERT INTO t FROM t")
    writer.run(MERGE)
    lake.expect("SELECT DISTINCT * FROM t", rows(exact if writer is lake.pintail else changed))


def test_the_reference_cannot_read_its_own_inlined_struct_with_a_date(lake):
    lake.reference.run("CREATE TABLE t AS SELECT {d: DATE '2024-02-29'} AS v")
    with pytest.raises(duckdb.ConversionException):
        lake.reference.rows("FROM t")
    lake.pintail.run(FLUSH)
    lake.expect("SELECT v.d FROM t", rows("2024-02-29"))


def test_the_reference_cannot_filter_by_a_string_with_nul(lake):
    lake.reference.run(NO_INLINING, "CREATE TABLE t AS SELECT 'a' || chr(0) AS v")
    query = "SELECT count(*) FROM t WHERE v = 'a' || chr(0)"
    assert lake.pintail.rows(query) == rows(1)
    with pytest.raises(duckdb.ParserException):
        lake.reference.rows(query)


def changes_of(side, key):
    last = side.snapshot()
    return side.rows(
        f"SELECT change_type FROM lake.table_changes('t', {last}, {last}) WHERE k = {key}"
    )


def test_the_references_feed_repeats_a_small_delete_at_a_rewrite(lake):
    lake.reference.run(
        "CREATE TABLE t AS FROM range(20) r(k)", "DELETE FROM t WHERE k = 7", REWRITE
    )
    assert changes_of(lake.pintail, 7) == []
    assert changes_of(lake.reference, 7) == rows("delete")


def test_the_references_feed_updates_a_row_that_was_deleted_during_our_rewrite(lake):
    lake.pintail.run(
        NO_INLINING, "CREATE TABLE t AS FROM range(20) r(k)", "DELETE FROM t WHERE k = 0"
    )
    lake.pintail.run("BEGIN", REWRITE)
    lake.reference.run("DELETE FROM t WHERE k = 7")
    lake.pintail.run("COMMIT")
    assert changes_of(lake.pintail, 7) == []
    assert changes_of(lake.reference, 7) == rows("update_preimage", "update_postimage")


def test_the_references_feed_gives_one_snapshot_to_all_flushed_deletes_of_a_row(lake):
    update = "UPDATE t SET v = v + 1"
    lake.reference.run("CREATE TABLE t AS SELECT 0 AS v", update, update, FLUSH)
    query = "SELECT snapshot_id, v FROM ducklake_table_deletions('lake', 'main', 't', 1, 3)"
    assert lake.pintail.rows(query) == rows((2, 0), (3, 1))
    assert lake.reference.rows(query) == rows((2, 0), (2, 1))
