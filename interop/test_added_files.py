"""Parquet files from another program, registered by one side and read by both."""

import pyarrow as pa
import pyarrow.parquet as pq

from harness.engines import rows


def write(path, **columns):
    path.parent.mkdir(parents=True, exist_ok=True)
    pq.write_table(pa.table(columns), path)
    return path


def test_columns_match_by_name_through_later_changes(lake, writer, tmp_path):
    file = write(
        tmp_path / "in/a.parquet",
        extra=[0, 0],
        S=[{"y": "p", "x": 1}, None],
        l=[[1, None], []],
        m=pa.array([[("a", 1)], None], pa.map_(pa.string(), pa.int64())),
        k=pa.array([1, 2], pa.int16()),
    )
    writer.run(
        "CREATE TABLE t (k INTEGER, s STRUCT(x BIGINT, y VARCHAR), l BIGINT[],"
        " m MAP(VARCHAR, BIGINT), missing INTEGER)",
        f"CALL ducklake_add_data_files('lake', 't', '{file}',"
        " allow_missing => true, ignore_extra_columns => true)",
    )
    first = (1, "{'x': 1, 'y': p}", "[1, NULL]", "{a=1}", None)
    lake.expect("FROM t", rows(first, (2, None, "[]", None, None)))
    writer.other.run("ALTER TABLE t RENAME k TO id", "DELETE FROM t WHERE id = 2")
    lake.expect("FROM t WHERE id < 5", rows(first))


def test_hive_paths_supply_values(lake, writer, tmp_path):
    for k, folder in enumerate(["a%2Fb", "plain", "__HIVE_DEFAULT_PARTITION__"]):
        write(tmp_path / f"in/city={folder}/day=2024-01-0{k + 1}/f.parquet", k=[k])
    writer.run(
        "CREATE TABLE t (k BIGINT, city VARCHAR, day DATE)",
        "ALTER TABLE t SET PARTITIONED BY (city, day)",
        f"CALL ducklake_add_data_files('lake', 't', '{tmp_path}/in/**/*.parquet')",
    )
    lake.expect(
        "FROM t",
        rows((0, "a/b", "2024-01-01"), (1, "plain", "2024-01-02"), (2, None, "2024-01-03")),
    )
    lake.expect("SELECT k FROM t WHERE city = 'a/b'", rows(0))
    lake.expect("SELECT k FROM t WHERE city IS NULL", rows(2))
    lake.expect("SELECT k FROM t WHERE day > '2024-01-01'", rows(1, 2))


def test_statistics_from_footers_serve_filters_and_merging(lake, writer, tmp_path):
    write(tmp_path / "in/a.parquet", k=[1, 2], f=[0.5, None], s=["a", "é"], b=[False, False])
    write(tmp_path / "in/b.parquet", k=[3, 4], f=[-1.0, 9.0], s=["", "z"], b=[True, False])
    writer.run(
        "CREATE TABLE t (k BIGINT, f DOUBLE, s VARCHAR, b BOOLEAN)",
        f"CALL ducklake_add_data_files('lake', 't', '{tmp_path}/in/*.parquet')",
    )
    for step in ["SELECT 1", "CALL lake.merge_adjacent_files()"]:
        writer.other.run(step)
        lake.expect("SELECT min(k), max(k), min(f), max(s) FROM t", rows((1, 4, -1.0, "é")))
        for condition, key in {"f IS NULL": 2, "f > 1": 4, "s > 'z'": 2, "b": 3}.items():
            lake.expect(f"SELECT k FROM t WHERE {condition}", rows(key))
    lake.expect("SELECT file_count FROM lake.table_info()", rows(1))


def test_nan_is_found_though_the_files_bounds_leave_it_out(lake, tmp_path):
    file = write(tmp_path / "in/a.parquet", x=[1.0, 2.0, float("nan")] * 500)
    lake.pintail.run(
        "CREATE TABLE t (x DOUBLE)", f"CALL ducklake_add_data_files('lake', 't', '{file}')"
    )
    for query, count in {
        "SELECT count(*) FROM t WHERE x > 5": 500,
        "SELECT count(*) FROM t WHERE x = 'nan'": 500,
        "SELECT count(*) FROM t JOIN (VALUES ('nan'::DOUBLE)) v(x) USING (x)": 500,
        "SELECT (SELECT count(*) FROM t WHERE x < 5)": 1000,
        "SELECT count(*) FROM t WHERE x = (SELECT max(x) FROM t) AND isnan(x)": 500,
    }.items():
        assert lake.pintail.rows(query) == rows(count), query
