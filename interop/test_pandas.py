"""A Parquet reader that shares no code with DuckDB reads Pintail's files."""

from datetime import UTC, date, datetime, time
from decimal import Decimal
from uuid import UUID

import pandas as pd
import pyarrow.parquet as pq
import pytest

pytestmark = pytest.mark.parametrize("catalog", ["sqlite"])

KEY = UUID("79c3e09f-677c-4bbd-a479-3f349cb785e7")
VALUES = {
    "true": True,
    "(-128)::TINYINT": -128,
    "18446744073709551615::UBIGINT": 2**64 - 1,
    "9007199254740993::HUGEINT": Decimal(2**53 + 1),
    f"{2**127 - 1}::HUGEINT": str(2**127 - 1),
    "0.1::DOUBLE": 0.1,
    "-1.25::DECIMAL(30,2)": Decimal("-1.25"),
    "'é 🦆'": "é 🦆",
    r"'\x00\xFF'::BLOB": b"\x00\xff",
    f"'{KEY}'::UUID": KEY,
    "DATE '2024-02-29'": date(2024, 2, 29),
    "TIME '12:30:00.5'": time(12, 30, 0, 500000),
    "TIMESTAMP_S '2024-01-01 01:02:03'": datetime(2024, 1, 1, 1, 2, 3),
    "TIMESTAMP_NS '2024-01-01 00:00:00.000000001'": pd.Timestamp("2024-01-01 00:00:00.000000001"),
    "TIMESTAMPTZ '2024-01-01 02:00:00+02'": datetime(2024, 1, 1, tzinfo=UTC),
    "[1, NULL]": [1, None],
    "{a: 1, b: ['x']}": {"a": 1, "b": ["x"]},
    "MAP {'k': 1}": [("k", 1)],
}


def read(path):
    return pd.read_parquet(path, dtype_backend="pyarrow", partitioning=None)


def test_values(lake):
    columns = ", ".join(f"{sql} AS c{n}" for n, sql in enumerate(VALUES))
    lake.pintail.run(f"CREATE TABLE t AS SELECT {columns} FROM range(20)")
    [path] = lake.data.rglob("*.parquet")
    frame = read(path)
    assert len(frame) == 20
    assert {sql: frame[f"c{n}"][19] for n, sql in enumerate(VALUES)} == VALUES


def test_field_ids_are_the_column_ids(lake):
    lake.pintail.run(
        "CREATE TABLE t (gone INTEGER, s STRUCT(x INTEGER), l INTEGER[])",
        "ALTER TABLE t DROP COLUMN gone",
        "INSERT INTO t SELECT {x: 1}, [2] FROM range(20)",
    )
    [path] = lake.data.rglob("*.parquet")
    struct, items = pq.read_schema(path)
    fields = [struct, struct.type.field("x"), items, items.type.value_field]
    assert [int(field.metadata[b"PARQUET:field_id"]) for field in fields] == [2, 3, 4, 5]


def test_data_and_delete_files_give_the_live_rows(lake):
    lake.pintail.run(
        "CREATE TABLE t (k BIGINT, p BIGINT)",
        "ALTER TABLE t SET PARTITIONED BY (p)",
        "INSERT INTO t SELECT k, k % 2 FROM range(200) r(k)",
        "DELETE FROM t WHERE k % 3 = 0",
        "DELETE FROM t WHERE k % 5 = 0",
    )
    files = lake.pintail.rows("SELECT data_file, delete_file FROM ducklake_list_files('lake', 't')")
    live = pd.concat(read(data).drop(index=list(read(deletes)["pos"])) for data, deletes in files)
    assert sorted(zip(live["k"], live["p"], strict=True)) == [
        (k, k % 2) for k in range(200) if k % 3 and k % 5
    ]
