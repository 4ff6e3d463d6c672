"""DuckDB commits second, so only its own checks and our guards stand between it and a wrong row."""

from contextlib import closing
from itertools import product

import pytest

from harness.engines import Reference, rows
from harness.race import SETUP, commits

pytestmark = pytest.mark.parametrize("catalog", ["postgres"])

START = dict.fromkeys([*range(134), 200, 201], 0)


def delete(*keys):
    return (
        f"DELETE FROM t WHERE k IN {keys}",
        lambda table: {k: v for k, v in table.items() if k not in keys},
    )


def update(*keys):
    return (
        f"UPDATE t SET v = v + 1 WHERE k IN {keys}",
        lambda table: {k: v + (k in keys) for k, v in table.items()},
    )


def upkeep(call):
    return f"CALL ducklake_{call}", lambda table: table


CHANGES = {
    "small delete": delete(1, 101),
    "small update": update(1, 101),
    "first delete file": delete(*range(20)),
    "second delete file": delete(*range(100, 120)),
    "whole file": delete(*range(50)),
    "inlined row": update(200, -1),
    "flush": upkeep("flush_inlined_data('lake')"),
    "merge": upkeep("merge_adjacent_files('lake')"),
    "rewrite": upkeep("rewrite_data_files('lake', delete_threshold => 0.1)"),
}


# DuckDB's open flush has locked the inlined rows, so these wait for it instead of racing.
WAITING = {("inlined row", "flush"), ("flush", "flush")}
RACES = [pair for pair in product(CHANGES, repeat=2) if pair not in WAITING]


@pytest.mark.parametrize(("ours", "theirs"), RACES)
def test_duckdb_fails_or_leaves_the_rows_of_taking_turns(lake, ours, theirs):
    lake.keep_both_attached()
    lake.pintail.run(*SETUP)
    (our_sql, our_change), (their_sql, their_change) = CHANGES[ours], CHANGES[theirs]
    lake.reference.run("BEGIN", their_sql)
    lake.pintail.run(our_sql)

    expected = their_change(our_change(START)) if commits(lake.reference) else our_change(START)

    lake.reference.detach()
    lake.expect("FROM t", rows(*expected.items()))
    assert lake.pintail.rows("FROM lake.verify()") == []


def test_guards_stay_out_of_the_history_and_spare_other_tables(lake):
    lake.keep_both_attached()
    lake.pintail.run(*SETUP, "CREATE TABLE other AS FROM range(50) r(k)")
    lake.reference.run("BEGIN", "DELETE FROM other WHERE k = 1", "INSERT INTO t VALUES (300, 0)")
    lake.pintail.run(CHANGES["merge"][0])
    merge = lake.pintail.snapshot()
    assert commits(lake.reference)
    assert lake.pintail.rows(
        f"SELECT changes FROM lake.snapshots() WHERE snapshot_id = {merge}"
    ) == rows("{merge_adjacent=[1]}")
    lake.expect("SELECT (SELECT count(*) FROM other), max(k) FROM t", rows((49, 300)))


@pytest.mark.parametrize("expired", [[1], [2], [1, 2]], ids=str)
def test_duckdb_cannot_commit_past_snapshots_that_have_expired(lake, expired):
    lake.keep_both_attached()
    lake.pintail.run(*SETUP)
    base = lake.pintail.snapshot()
    lake.reference.run("BEGIN", "UPDATE t SET v = 1 WHERE k = 200")
    changes = ["CREATE TABLE a (k INT)", "CREATE TABLE b (k INT)", "CREATE TABLE c (k INT)"]
    changes[expired[0] - 1] = "DELETE FROM t WHERE k = 200"
    versions = [base + offset for offset in expired]
    lake.pintail.run(*changes, f"CALL ducklake_expire_snapshots('lake', versions => {versions})")

    with pytest.raises(lake.reference.error, match="have expired"):
        lake.reference.run("COMMIT")

    lake.reference.run("INSERT INTO t VALUES (300, 0)")
    lake.expect("SELECT k FROM t WHERE k >= 200", rows(201, 300))


@pytest.mark.parametrize(
    ("first", "second", "finding"),
    [
        ("merge", "small delete", "was lost"),
        ("rewrite", "small delete", "was lost"),
        ("small delete", "merge", "was lost"),
        ("small delete", "rewrite", "have come back"),
        ("second delete file", "second delete file", "twice"),
        ("second delete file", "small delete", "deletes too"),
    ],
)
def test_verify_finds_what_two_duckdb_writers_break(lake, first, second, finding):
    lake.keep_both_attached()
    lake.pintail.run(*SETUP)
    lake.reference.run("BEGIN", CHANGES[second][0])
    with closing(Reference()) as rival:
        rival.execute(f"ATTACH 'ducklake:{lake.location}' AS lake; USE lake")
        rival.execute(CHANGES[first][0])
    assert commits(lake.reference)
    assert any(finding in problem for *_, problem in lake.pintail.rows("FROM lake.verify()"))


@pytest.mark.parametrize("count", [1, 20])
def test_verify_finds_a_null_that_came_in_while_duckdb_added_not_null(lake, count):
    lake.keep_both_attached()
    lake.pintail.run(*SETUP)
    lake.reference.run("BEGIN", "ALTER TABLE t ALTER v SET NOT NULL")
    lake.pintail.run(f"INSERT INTO t SELECT 300, NULL FROM range({count})")
    assert commits(lake.reference)
    [(table, _, problem)] = lake.pintail.rows("FROM lake.verify()")
    assert (table, problem) == ("main.t", 'The column "v" is NOT NULL, but holds NULL.')

    lake.pintail.run("DELETE FROM t WHERE v IS NULL")
    assert lake.pintail.rows("FROM lake.verify()") == []


def test_a_flush_repairs_the_deletes_that_duckdb_stored_twice(lake):
    lake.keep_both_attached()
    lake.pintail.run(*SETUP)
    lake.reference.run("BEGIN", CHANGES["flush"][0])
    lake.pintail.run("CREATE TABLE other (k INT)")
    assert commits(lake.reference)
    [(*_, problem)] = lake.pintail.rows("FROM lake.verify()")
    assert "deletes too" in problem

    lake.pintail.run(CHANGES["flush"][0])
    assert lake.pintail.rows("FROM lake.verify()") == []
    lake.expect("FROM t", rows(*START.items()))
