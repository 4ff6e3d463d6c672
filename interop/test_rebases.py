"""Commits that Pintail rebases onto DuckDB's, and what DuckDB makes of them."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from threading import Event

import pytest

from harness.engines import Pintail, Reference, rows
from harness.history import CLEANUP, FLUSH, MERGE, REWRITE
from harness.race import Race

pytestmark = pytest.mark.parametrize("catalog", ["postgres"])

MAINTENANCE = {"flush": FLUSH, "merge": MERGE, "rewrite": REWRITE}


def delete(*keys):
    return f"DELETE FROM t WHERE k IN {keys}"


def update(*keys):
    return f"UPDATE t SET v = v + 1 WHERE k IN {keys}"


def insert(first, count):
    return f"INSERT INTO t SELECT k, 7 FROM range({first}, {first + count}) r(k)"


# Each has rows that a merge, a rewrite and a flush would move. The two sides share none.
OUR_ROWS = {"small": (1, 101, 200), "large": (*range(12), *range(100, 112), 200)}
THEIR_ROWS = {"small": (21, 121, 201), "large": (*range(20, 32), *range(120, 132), 201)}
THEIR_CHANGES = {
    f"{size} {change.__name__}": change(*keys)
    for change in (delete, update)
    for size, keys in THEIR_ROWS.items()
}
THEIR_INSERTS = {"small insert": insert(300, 1), "large insert": insert(300, 20)}


def cases(name, by_id):
    return pytest.mark.parametrize(name, by_id.values(), ids=by_id)


@pytest.fixture
def race(lake, plain):
    return Race(lake, plain)


@cases("theirs", THEIR_CHANGES | THEIR_INSERTS | MAINTENANCE)
@cases("keys", OUR_ROWS)
def test_our_update_commits_after_duckdb_has_spared_its_rows(lake, race, keys, theirs):
    race.begin(lake.pintail, update(*keys))
    race.run(lake.reference, theirs)
    assert race.commit(lake.pintail)
    race.check()


@cases(
    "theirs",
    {
        "small delete": [delete(1, 21)],
        "large update": [update(*range(100, 120))],
        "whole file": [delete(*range(50))],
        "inlined row": [update(200, 201)],
        "insert of our key": [insert(1, 1)],
        "update to our key": ["UPDATE t SET k = 1 WHERE k = 21"],
        "flush, then delete": [FLUSH, delete(200, 201)],
        "merge, then update": [MERGE, update(1, 21)],
        "update, then flush": [update(1, 21), FLUSH],
        "update, then rewrite": [update(*range(100, 120)), REWRITE],
    },
)
def test_our_update_is_refused_after_duckdb_has_touched_its_rows(lake, race, theirs):
    race.begin(lake.pintail, update(*OUR_ROWS["small"]))
    race.run(lake.reference, *theirs)
    assert not race.commit(lake.pintail)
    race.run(lake.pintail, update(*OUR_ROWS["small"]))
    race.check()


@cases("keys", OUR_ROWS)
def test_our_delete_does_not_follow_ids_that_duckdb_gave_to_other_rows(lake, race, keys):
    lake.pintail.run("ALTER TABLE t SET SORTED BY (k DESC)")
    race.begin(lake.pintail, delete(*keys))
    race.run(lake.reference, MERGE)
    assert lake.reference.rows("SELECT k FROM t WHERE rowid = 1") == rows(98)
    assert not race.commit(lake.pintail)
    race.run(lake.pintail, delete(*keys))
    race.check()


@cases("theirs", THEIR_CHANGES | {"whole files": delete(*range(50), *range(100, 134), 200, 201)})
@cases("ours", MAINTENANCE)
def test_our_maintenance_carries_duckdbs_deletes_over(lake, race, ours, theirs):
    race.begin(lake.pintail, ours)
    race.run(lake.reference, theirs)
    assert race.commit(lake.pintail)
    race.check()


def if_absent(count):
    return f"{insert(300, count)} WHERE NOT EXISTS (FROM t WHERE t.k = r.k)"


def merge_if_absent(count):
    return (
        f"MERGE INTO t USING range(300, {300 + count}) r(i) ON k = i"
        " WHEN NOT MATCHED THEN INSERT VALUES (i, 8)"
    )


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (if_absent(1), if_absent(1)),
        (if_absent(20), merge_if_absent(1)),
        (merge_if_absent(1), if_absent(20)),
        (merge_if_absent(20), merge_if_absent(20)),
    ],
    ids=["inserts", "insert, merge", "merge, insert", "merges"],
)
def test_the_later_of_two_upserts_of_a_key_is_refused(race, writer, first, second):
    race.begin(writer.other, second)
    race.run(writer, first)
    assert not race.commit(writer.other)
    race.run(writer.other, second)
    race.check()


def test_duckdb_appends_past_our_blind_appends(lake, race):
    race.begin(lake.reference, insert(300, 1))
    race.run(lake.pintail, insert(300, 1), insert(300, 20))
    assert race.commit(lake.reference)
    race.check()


# What we begin, and what DuckDB commits meanwhile.
REBASES = {
    "delete past a delete": (delete(*OUR_ROWS["large"]), THEIR_CHANGES["large delete"]),
    "delete past a flush": (delete(200, -1), FLUSH),
    "delete past a merge": (delete(*OUR_ROWS["large"]), MERGE),
    "delete past a rewrite": (delete(*OUR_ROWS["small"]), REWRITE),
    "flush past a delete": (FLUSH, THEIR_CHANGES["large delete"]),
    "merge past a delete": (MERGE, THEIR_CHANGES["small delete"]),
    "rewrite past a delete": (REWRITE, THEIR_CHANGES["small delete"]),
}


@cases(
    "last",
    {
        "small update": update(*OUR_ROWS["small"]),
        "large update": update(*OUR_ROWS["large"]),
        "rewrite": REWRITE,
    },
)
@cases("rebase", REBASES)
def test_duckdb_is_refused_after_our_rebased_commit_to_its_rows(lake, race, rebase, last):
    ours, theirs = rebase
    race.begin(lake.pintail, ours)
    race.run(lake.reference, theirs)
    race.begin(lake.reference, last)
    assert race.commit(lake.pintail)
    ours_at = lake.pintail.snapshot()
    race.commit(lake.reference)
    # It gets through only if it had found nothing to do.
    assert lake.pintail.snapshot() == ours_at
    race.check()


def catalog_rows(lake, query):
    return lake.pintail.rows(query.replace("ducklake_", "__ducklake_metadata_lake.ducklake_"))


def mark_blind_appends(lake, race):
    race.run(lake.pintail, insert(300, 1), insert(301, 20))
    assert catalog_rows(
        lake, "SELECT changes_made FROM ducklake_snapshot_changes ORDER BY snapshot_id DESC LIMIT 2"
    ) == rows(
        "inlined_insert:1,inlined_insert:001", "inserted_into_table:1,inserted_into_table:001"
    )


def pad_snapshots(lake, race):
    """Deletes beside a stream of appends, until one has left room for more of them than came."""
    lake.pintail.run(
        "CREATE TABLE stream (k INTEGER)",
        "CALL lake.set_option('data_inlining_row_limit', 0, table_name => 't')",
    )
    padding = "SELECT snapshot_id FROM ducklake_snapshot_changes WHERE changes_made IS NULL"
    done = Event()

    def append():
        while not done.is_set():
            stream.execute("INSERT INTO lake.stream VALUES (1)")

    with Pintail.start() as stream, ThreadPoolExecutor() as threads:
        stream.execute(f"ATTACH 'ducklake:{lake.location}' AS lake")
        stream.execute("INSERT INTO lake.stream VALUES (0)")
        appending = threads.submit(append)
        try:
            for key in [*range(100, 133), *range(49)]:
                lake.pintail.run(delete(key, -1))
                version = int(lake.pintail.value("FROM lake.last_committed_snapshot()"))
                race.history.record(version - 1)
                race.history.record(version, delete(key, -1))
                if (str(version - 1),) in catalog_rows(lake, padding):
                    break
            else:
                pytest.fail("No delete has padded the snapshot ids")
        finally:
            done.set()
        appending.result()


def carry_into_a_merge(lake, race):
    race.begin(lake.pintail, MERGE)
    race.run(lake.reference, delete(21, 71), update(*range(30, 45)))
    assert race.commit(lake.pintail)
    assert catalog_rows(
        lake,
        "SELECT delete_count FROM ducklake_delete_file d JOIN ducklake_data_file f"
        " USING (data_file_id) WHERE f.partial_max IS NOT NULL",
    ) == rows(17)


def carry_into_a_rewrite(lake, race):
    race.begin(lake.pintail, REWRITE)
    race.run(lake.reference, update(121, 122))
    assert race.commit(lake.pintail)
    assert catalog_rows(
        lake,
        "SELECT delete_count FROM ducklake_delete_file JOIN ducklake_data_file"
        " USING (data_file_id, begin_snapshot)",
    ) == rows(2)


@pytest.mark.parametrize(
    "leave", [mark_blind_appends, pad_snapshots, carry_into_a_merge, carry_into_a_rewrite]
)
def test_duckdb_carries_on_with_what_only_pintail_writes(lake, race, leave):
    lake.pintail.run("CREATE TABLE other (k INTEGER)")
    with closing(Reference()) as overtaken:
        overtaken.execute(f"ATTACH 'ducklake:{lake.location}' AS lake")
        overtaken.execute("BEGIN; INSERT INTO lake.other FROM range(20)")
        leave(lake, race)
        overtaken.execute("COMMIT")
    lake.expect("FROM other", rows(*range(20)))
    listing = "SELECT * EXCLUDE (changes) FROM lake.snapshots()"
    assert lake.reference.rows(listing) == lake.pintail.rows(listing)
    race.check()

    lake.reference.detach()
    race.run(lake.reference, delete(*range(60, 72), *range(110, 125)), delete(80, 133))
    race.run(lake.reference, FLUSH, MERGE, REWRITE)
    lake.reference.run(CLEANUP)
    race.check()

    versions = sorted(race.history.versions)
    race.history.expire(lake.reference, versions[:-1:2])
    lake.reference.run(CLEANUP)
    race.check(feed=False)

    lake.reference.run("CALL ducklake_expire_snapshots('lake', older_than => now())", CLEANUP)
    lake.expect("SELECT count(*) FROM lake.snapshots()", rows(1))
    race.history.versions.clear()
    race.run(lake.pintail, update(90, 91))
    race.check()
