"""Every kind of column that pyarrow writes, as Pintail takes it and as both sides then read it."""

import datetime as dt
import uuid
from decimal import Decimal

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from harness.engines import PintailError, rows

SPLIT = {"use_dictionary": False, "column_encoding": "BYTE_STREAM_SPLIT"}
MOMENT = dt.datetime(1969, 12, 31, 23, 59, 58)
NOON = dt.time(12, 0, 1)

# The column's type in the lake, the file's values, and the first of them as text.
COLUMNS = {
    "half": ("FLOAT", pa.array(np.array([1.5, 0], np.float16), mask=np.array([0, 1], bool)), 1.5),
    "unsigned": ("UBIGINT", pa.array([2**64 - 1, None], pa.uint64()), 2**64 - 1),
    "category": ("VARCHAR", pa.array(["é", None]).dictionary_encode(), "é"),
    "json": ("JSON", pa.array(['{"a":1}', None], pa.json_()), '{"a":1}'),
    "json_text": ("VARCHAR", pa.array(["[1]", None], pa.json_()), "[1]"),
    "id": ("UUID", pa.array([b"\xff" * 16, None], pa.uuid()), uuid.UUID(int=2**128 - 1)),
    "fixed": ("BLOB", pa.array([b"\xffa", None], pa.binary(2)), "\\xFFa"),
    "price": ("DECIMAL(30,2)", pa.array([Decimal("-1.50"), None], pa.decimal256(30, 2)), "-1.50"),
    "pair": ("INTEGER[]", pa.array([[1, 2], None], pa.large_list(pa.int32())), "[1, 2]"),
    "untyped": ("DATE", pa.nulls(2), None),
    "untyped_items": ("VARCHAR[]", pa.array([[None], None], pa.list_(pa.null())), "[NULL]"),
    "time_ms": ("TIME", pa.array([NOON, None], pa.time32("ms")), NOON),
    "time_ns": ("TIME", pa.array([NOON, None], pa.time64("ns")), NOON),
}
for unit in ("s", "ms", "us", "ns"):
    COLUMNS[f"local_{unit}"] = ("TIMESTAMP", pa.array([MOMENT, None], pa.timestamp(unit)), MOMENT)
    zoned = pa.array([MOMENT, None], pa.timestamp(unit, "Asia/Tokyo"))
    COLUMNS[f"zoned_{unit}"] = ("TIMESTAMPTZ", zoned, f"{MOMENT}+00")


@pytest.fixture
def catalog():
    return "sqlite"


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"compression": "lz4", "data_page_version": "2.0", "write_statistics": False},
        {"compression": "brotli", "use_compliant_nested_type": False, "row_group_size": 1},
    ],
)
def test_every_type_by_every_way(lake, tmp_path, options):
    file = tmp_path / "a.parquet"
    pq.write_table(pa.table({name: kind[1] for name, kind in COLUMNS.items()}), file, **options)
    columns = ", ".join(f"{name} {kind[0]}" for name, kind in COLUMNS.items())
    expected = rows(tuple(kind[2] for kind in COLUMNS.values()), (None,) * len(COLUMNS))
    for way in (
        f"CALL lake.add_data_files('t', '{file}')",
        f"CALL lake.load('t', '{file}')",
        f"INSERT INTO t FROM '{file}'",
        # The reference cannot read a column of the type TIME_NS.
        f"CREATE OR REPLACE TABLE t AS SELECT * REPLACE (time_ns::TIME AS time_ns) FROM '{file}'",
    ):
        lake.pintail.run(f"CREATE OR REPLACE TABLE t ({columns})", way)
        lake.expect("FROM t", expected)
        lake.expect(f"SELECT half FROM t WHERE zoned_ns = '{MOMENT}+00' AND price < 0", rows(1.5))


def test_an_encoding_that_cannot_be_read_is_refused_however_large_the_file(lake, tmp_path):
    file = tmp_path / "a.parquet"
    numbers = np.random.default_rng(1).integers(0, 10**9, 200_000)
    pq.write_table(
        pa.table({"n": numbers, "d": pa.array(numbers).cast(pa.decimal128(20, 1))}), file, **SPLIT
    )
    lake.pintail.run("CREATE TABLE t (n BIGINT, d DECIMAL(20,1))")
    with pytest.raises(PintailError, match="BYTE_STREAM_SPLIT"):
        lake.pintail.run(f"CALL lake.add_data_files('t', '{file}')")
    lake.pintail.run(
        "ALTER TABLE t DROP d",
        f"CALL lake.add_data_files('t', '{file}', ignore_extra_columns => true)",
    )
    # The reference reads this encoding only for floats.
    assert lake.pintail.rows("SELECT sum(n) FROM t") == rows(numbers.sum())
