"""Both sides put a row in the same partition, and find it there."""

import pytest

from harness.engines import rows, text_rows

KEYS = {
    "BOOLEAN": "k % 2 = 0",
    "INTEGER": "k - 2",
    "UINTEGER": "k * 1000000000",
    "DOUBLE": "k / 10",
    "FLOAT": "k / 10",
    "DECIMAL(9,2)": "k / 4",
    "DECIMAL(38,2)": "k / 4",
    "VARCHAR": "['', 'a/b=c%20', 'é 🦆', '..'][k + 1]",
    "BLOB": "'\\x01a' || k",
    "UUID": "md5(k::VARCHAR)",
    "DATE": "DATE '1969-12-30' + k::INTEGER",
    "TIME": "TIME '12:00:00.5' + INTERVAL (k) HOUR",
    "TIMESTAMP": "TIMESTAMP '1969-12-31 22:00:00.5' + INTERVAL (k) HOUR",
    "TIMESTAMP_S": "TIMESTAMP '2023-12-31 22:00:00' + INTERVAL (k) HOUR",
    "TIMESTAMP_MS": "TIMESTAMP '2023-12-31 22:00:00.5' + INTERVAL (k) HOUR",
    "TIMESTAMP_NS": "TIMESTAMP '2023-12-31 22:00:00.5' + INTERVAL (k) HOUR",
    "TIMESTAMPTZ": "TIMESTAMPTZ '2023-12-31 22:00:00+00' + INTERVAL (k) HOUR",
}
CALENDAR = "year(v), month(v), day(v), hour(v)"
SPECS = {
    "identity": dict.fromkeys(KEYS, "v"),
    "bucket": dict.fromkeys(KEYS, "bucket(1000, v)"),
    "calendar": {
        "DATE": "year(v), month(v), day(v)",
        **{kind: CALENDAR for kind in KEYS if kind.startswith("TIMESTAMP")},
    },
}


def source(kind):
    return (
        f"SELECT k, CAST(CASE WHEN k < 4 THEN {KEYS[kind]} END AS {kind}) AS v FROM range(5) r(k)"
    )


@pytest.mark.parametrize("transform", SPECS)
def test_both_sides_choose_the_same_partitions(lake, plain, transform):
    tables = {f"t{n}": kind for n, kind in enumerate(SPECS[transform])}
    lake.pintail.run("CALL lake.set_option('data_inlining_row_limit', 0)")
    for table, kind in tables.items():
        lake.pintail.run(
            f"CREATE TABLE {table} (k BIGINT, v {kind})",
            f"ALTER TABLE {table} SET PARTITIONED BY ({SPECS[transform][kind]})",
            f"INSERT INTO {table} {source(kind)}",
        )
    lake.reference.run(*(f"INSERT INTO {table} {source(kind)}" for table, kind in tables.items()))

    for side in lake.sides:
        for table, kind in tables.items():
            folders = f"SELECT k, count(DISTINCT parse_dirpath(filename)) FROM {table} GROUP BY k"
            assert side.rows(folders) == rows(*((k, 1) for k in range(5))), kind
            [(value,)] = text_rows(plain, f"SELECT v FROM ({source(kind)}) WHERE k = 1")
            where = f"WHERE v = CAST('{value}' AS {kind})"
            expected = text_rows(plain, f"FROM ({source(kind)}) {where}")
            assert side.rows(f"FROM {table} {where}") == sorted(expected * 2), kind

    # The reference merges only files whose partition values are the same text.
    lake.reference.run("CALL lake.merge_adjacent_files()")
    for table, kind in tables.items():
        files = f"SELECT k, count(*), count(DISTINCT filename) FROM {table} GROUP BY k"
        assert lake.pintail.rows(files) == rows(*((k, 2, 1) for k in range(5))), kind


def test_a_second_key_of_one_transform_gets_its_own_folder(lake, writer):
    writer.run(
        'CREATE TABLE t (a DATE, "b c" DATE)',
        'ALTER TABLE t SET PARTITIONED BY (year(a), year("b c"))',
    )
    for side in lake.sides:
        side.run("INSERT INTO t SELECT '2023-01-01', '2024-01-01' FROM range(20)")
    [first, second] = lake.data.rglob("*.parquet")
    assert first.parent == second.parent
