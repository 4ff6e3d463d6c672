"""Tables that the catalog cannot hold, or holds in an unusual way."""

import pytest

from harness.engines import rows


def create_tables(lake, name):
    lake.pintail.run(
        f"CREATE TABLE born (k INT, {name} INT)",
        "INSERT INTO born VALUES (1, 10)",
        "CREATE TABLE altered (gone INT, k INT)",
        "INSERT INTO altered VALUES (0, 1)",
        "BEGIN",
        "ALTER TABLE altered DROP COLUMN gone",
        f"ALTER TABLE altered ADD COLUMN {name} INT DEFAULT 10",
        "COMMIT",
    )


@pytest.mark.parametrize("name", ["row_id", "End_Snapshot", "n" * 70], ids=lambda name: name[:12])
def test_a_column_may_have_a_name_that_an_inlined_table_cannot(lake, name):
    create_tables(lake, name)
    for table in ("born", "altered"):
        lake.reference.run(f"INSERT INTO {table} VALUES (2, 20)")
        lake.pintail.run(f"INSERT INTO {table} VALUES (3, 30)")
        lake.expect(f"FROM {table}", rows((1, 10), (2, 20), (3, 30)))


@pytest.mark.parametrize("catalog", ["postgres"])
def test_duckdb_fails_rather_than_put_values_in_the_columns_of_an_older_table(lake):
    create_tables(lake, "xmin")
    with pytest.raises(lake.reference.error, match="check constraint"):
        lake.reference.run("INSERT INTO altered VALUES (2, 20)")
    lake.pintail.run("UPDATE altered SET xmin = 11", "INSERT INTO altered VALUES (3, 30)")
    lake.expect("FROM altered", rows((1, 11), (3, 30)))


@pytest.mark.parametrize("count", [1, 20])
def test_bounds_that_were_lost_stay_unknown_while_older_rows_are_inlined(lake, count):
    lake.pintail.run(
        "CREATE TABLE t AS SELECT 1 AS k",
        "UPDATE __ducklake_metadata_lake.ducklake_table_column_stats"
        " SET min_value = NULL, max_value = NULL",
        f"INSERT INTO t SELECT 5 FROM range({count})",
    )
    lake.expect("SELECT min(k), max(k) FROM t", rows((1, 5)))
    lake.expect("FROM t WHERE k = 1", rows(1))
