"""Row ids, the change feed and travel by time."""

from harness.engines import rows
from harness.history import FLUSH, MERGE


def test_both_sides_report_the_same_changes(lake, writer):
    writer.run(
        "CREATE TABLE t (k BIGINT, v BIGINT)",
        "INSERT INTO t SELECT i, 0 FROM range(60) r(i)",
        "INSERT INTO t VALUES (60, 0), (61, 0)",
        "DELETE FROM t WHERE k < 12",
        "UPDATE t SET v = 1 WHERE k BETWEEN 12 AND 23",
        "UPDATE t SET v = 2 WHERE k = 60",
        "DELETE FROM t WHERE k IN (30, 61)",
    )
    # Each row's id equals its k.
    changes = [
        *((2, k, "insert", k, 0) for k in range(60)),
        *((3, k, "insert", k, 0) for k in (60, 61)),
        *((4, k, "delete", k, 0) for k in range(12)),
        *((5, k, "update_preimage", k, 0) for k in range(12, 24)),
        *((5, k, "update_postimage", k, 1) for k in range(12, 24)),
        (6, 60, "update_preimage", 60, 0),
        (6, 60, "update_postimage", 60, 2),
        *((7, k, "delete", k, 0) for k in (30, 61)),
    ]
    for step in ["SELECT 1", FLUSH, MERGE]:
        writer.run(step)
        for first, last in [(1, 7), (4, 4), (5, 6)]:
            lake.expect(
                f"FROM lake.table_changes('t', {first}, {last})",
                rows(*(change for change in changes if first <= change[0] <= last)),
            )
        lake.expect("SELECT count(*) FROM t WHERE rowid = k", rows(48))


def test_both_sides_describe_snapshots_alike(lake):
    script = [
        "CREATE SCHEMA @",
        "CREATE TABLE @.t AS FROM range(50) r(k)",
        "INSERT INTO @.t VALUES (50)",
        "DELETE FROM @.t WHERE k < 20",
        "DELETE FROM @.t WHERE k = 50",
        "ALTER TABLE @.t ADD COLUMN v INTEGER",
        FLUSH,
        "CREATE VIEW @.v AS SELECT 1",
        "COMMENT ON VIEW @.v IS 'one'",
        "CREATE MACRO @.m() AS 1",
        "ALTER TABLE @.t RENAME TO u",
        "DROP SCHEMA @ CASCADE",
    ]
    for side in lake.sides:
        side.run(*(statement.replace("@", side.name) for statement in script))
    described = lake.pintail.rows("FROM lake.snapshots()")
    # DuckDB takes our guard entries for changes.
    lake.pintail.run(
        "UPDATE __ducklake_metadata_lake.ducklake_snapshot_changes"
        " SET changes_made = regexp_replace(changes_made, ',[a-z_]+:0[0-9]+', '', 'g')"
    )
    kinds = "SELECT list(map_keys(changes) ORDER BY snapshot_id) FROM lake.snapshots() WHERE"
    ours = lake.reference.rows(f"{kinds} snapshot_id BETWEEN 1 AND {len(script)}")
    assert ours == lake.reference.rows(f"{kinds} snapshot_id > {len(script)}")
    assert described == lake.reference.rows("FROM lake.snapshots()")


def test_travel_by_time(lake, writer):
    writer.run("CREATE TABLE t AS SELECT 1 AS k")
    writer.other.run("INSERT INTO t VALUES (2)")
    writer.run("DELETE FROM t WHERE k = 1")
    times = dict(writer.rows("SELECT snapshot_id, snapshot_time FROM lake.snapshots()"))
    for version, keys in {"1": [1], "2": [1, 2], "3": [2]}.items():
        lake.expect(f"FROM t AT (TIMESTAMP => TIMESTAMPTZ '{times[version]}')", rows(*keys))
