"""Pintail's own tables, beside the reference's upkeep."""

import sqlite3
from contextlib import closing

import pytest

from harness.engines import rows


@pytest.mark.parametrize("catalog", ["sqlite"])
def test_the_state_of_a_table_goes_after_the_reference_has_expired_it(lake, tmp_path):
    file = tmp_path / "orders.csv"
    file.write_text("id\n1\n")
    load = "SELECT status FROM ducklake_load('lake', '{}', '" + str(file) + "')"
    lake.pintail.run(load.format("dropped"), load.format("kept"))
    lake.reference.run(
        "DROP TABLE dropped", "CALL ducklake_expire_snapshots('lake', older_than => now())"
    )
    lake.pintail.run("CALL ducklake_cleanup_old_files('lake')")
    assert lake.pintail.rows(load.format("kept")) == rows("skipped")
    lake.pintail.detach()
    with closing(sqlite3.connect(lake.location.removeprefix("sqlite:"))) as catalog:
        assert catalog.execute("SELECT table_id FROM pintail_loaded_file").fetchall() == [(2,)]
