"""Options and commit messages that one side stores."""

import pyarrow.parquet as pq
import pytest

from harness.engines import rows

# The value as given, and as the reference stores it.
OPTIONS = {
    "auto_compact": ("false", "false"),
    "data_inlining_row_limit": ("3", "3"),
    "delete_older_than": ("'1 week'", "1 week"),
    "expire_older_than": ("'30d'", "30d"),
    "hive_file_pattern": ("false", "false"),
    "parquet_compression": ("'ZSTD'", "zstd"),
    "parquet_compression_level": ("5", "5"),
    "parquet_row_group_size": ("2048", "2048"),
    "parquet_version": ("2", "V2"),
    "per_thread_output": ("false", "false"),
    "rewrite_delete_threshold": ("0.5", "0.500000"),
    "sort_on_insert": ("false", "false"),
    "target_file_size": ("'64MB'", "64000000"),
}


def test_the_other_side_lists_and_obeys_options(lake, writer):
    writer.run(*(f"CALL lake.set_option('{k}', {given})" for k, (given, _) in OPTIONS.items()))
    listed = dict(writer.other.rows("SELECT option_name, value FROM lake.options()"))
    assert {key: listed[key] for key in OPTIONS} == {k: v for k, (_, v) in OPTIONS.items()}

    writer.other.run("CREATE TABLE t AS FROM range(5000) r(k)")
    [file] = (pq.read_metadata(path) for path in lake.data.rglob("*.parquet"))
    assert file.num_row_groups == 3
    assert file.row_group(0).column(0).compression == "ZSTD"
    lake.expect("SELECT sum(k) FROM t", rows(sum(range(5000))))


@pytest.mark.parametrize("catalog", ["sqlite"])
@pytest.mark.parametrize("codec", ["uncompressed", "gzip", "brotli", "lz4"])
def test_compression(lake, writer, codec):
    writer.run(
        f"CALL lake.set_option('parquet_compression', '{codec}')",
        "CALL lake.set_option('parquet_version', 2)",
        "CREATE TABLE t AS SELECT k, k / 2 AS f, 'n' || k AS s FROM range(5000) r(k)",
    )
    lake.expect("SELECT count(*) FROM t WHERE f * 2 = k AND s = 'n' || k", rows(5000))


def test_the_narrowest_scope_wins(lake, writer):
    tables = ["main.a", "s.b", "s.c"]
    writer.run(
        "CREATE SCHEMA s",
        *(f"CREATE TABLE {table} (k INTEGER)" for table in tables),
        "CALL lake.set_option('data_inlining_row_limit', 0, schema => 's')",
        "CALL lake.set_option('data_inlining_row_limit', 5, schema => 's', table_name => 'c')",
    )
    writer.other.run(*(f"INSERT INTO {table} VALUES (1)" for table in tables))
    lake.expect("SELECT table_name FROM lake.table_info() WHERE file_count > 0", rows("b"))


def test_commit_messages(lake, writer):
    writer.run("CALL lake.set_option('require_commit_message', true)")
    with pytest.raises(writer.other.error, match=r"(?i)commit (information|message)"):
        writer.other.run("CREATE TABLE t (k INTEGER)")
    writer.run(
        "BEGIN",
        "CREATE TABLE t (k INTEGER)",
        "CALL lake.set_commit_message('Zoë', 'it''s new', extra_info => '{\"a\": 1}')",
        "COMMIT",
    )
    lake.expect(
        "SELECT author, commit_message, commit_extra_info FROM lake.snapshots()",
        rows((None, None, None), ("Zoë", "it's new", '{"a": 1}')),
    )


@pytest.mark.parametrize("catalog", ["postgres", "duckdb"])
def test_metadata_schema(lake, writer):
    for side in lake.sides:
        side.attach_options = ["METADATA_SCHEMA 'My Lake'"]
    writer.run("CREATE TABLE t AS FROM range(20) r(k)", "DELETE FROM t WHERE k = 0")
    writer.other.run("INSERT INTO t VALUES (100)", "DELETE FROM t WHERE k = 1")
    lake.expect("SELECT count(*), sum(k) FROM t", rows((19, 289)))
