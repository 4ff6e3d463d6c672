"""A catalog in a file stays usable by the reference, whose database engines are older than ours."""

import shutil

import pytest

from harness.engines import rows, text_rows

# Shaped so that DuckDB chooses several of its compression methods.
WIDE_ROWS = """
    SELECT k, k // 1000 AS run, k / 8 AS f, 'name ' || k % 50 AS s, md5(k::VARCHAR) AS h,
        CASE WHEN k % 9 = 0 THEN k % 2 = 0 END AS b, [k, NULL] AS l, {a: k}::VARIANT AS v
    FROM range(4000) r(k)
"""


@pytest.mark.parametrize("catalog", ["duckdb"])
def test_a_duckdb_file_after_a_large_checkpoint(lake, writer, plain):
    writer.run("CALL lake.set_option('data_inlining_row_limit', 5000)")
    for side, statement in [
        (lake.pintail, f"CREATE TABLE t AS {WIDE_ROWS}"),
        (lake.reference, f"INSERT INTO t {WIDE_ROWS} LIMIT 10"),
    ]:
        side.run(statement)
        plain.execute(statement)
    assert not list(lake.data.rglob("*.parquet"))
    lake.expect("FROM t", text_rows(plain, "FROM t"))


@pytest.mark.parametrize("catalog", ["duckdb", "sqlite"])
def test_the_log_that_a_crash_leaves_is_replayed(lake, writer, tmp_path):
    writer.run(
        "CREATE TABLE t AS SELECT k, 's' AS s, [k] AS l FROM range(20) r(k)",
        "INSERT INTO t VALUES (20, 'x', []), (21, NULL, NULL)",
        "DELETE FROM t WHERE k IN (0, 21)",
        "ALTER TABLE t ADD COLUMN d DECIMAL(9,2)",
        "INSERT INTO t (k, d) VALUES (22, 1.5)",
    )
    # A copy of the open files is what killing the process would leave.
    (tmp_path / "crashed").mkdir()
    for file in tmp_path.glob("catalog.db*"):
        shutil.copy(file, tmp_path / "crashed")
    if lake.catalog == "duckdb" or writer is lake.pintail:
        [log] = (tmp_path / "crashed").glob("*wal")
        assert log.stat().st_size > 0
    writer.detach()
    lake.location = f"{lake.catalog}:{tmp_path}/crashed/catalog.db"
    writer.other.run("INSERT INTO t (k) VALUES (23)")
    lake.expect("SELECT k FROM t", rows(*range(1, 21), 22, 23))


@pytest.mark.parametrize("catalog", ["sqlite"])
def test_pintail_commits_while_the_reference_reads(lake):
    lake.keep_both_attached()
    lake.pintail.run("CREATE TABLE t AS SELECT 1 AS k")
    lake.reference.run("BEGIN", "FROM t")
    lake.pintail.run("INSERT INTO t VALUES (2)")
    assert lake.reference.rows("FROM t") == rows(1)
    lake.reference.run("COMMIT")
    lake.expect("FROM t", rows(1, 2))
