"""What `load` remembers survives the reference, and does not disturb it."""

from harness.engines import rows


def test_the_reference_keeps_the_list_of_loaded_files(lake, tmp_path):
    file = tmp_path / "orders.csv"
    file.write_text("id;price\n1;101,75\n")
    load = f"SELECT status FROM ducklake_load('lake', 't', '{file}')"
    assert lake.pintail.rows(load) == rows("loaded")
    lake.reference.run(
        "COMMENT ON TABLE t IS 'first'",
        "COMMENT ON TABLE t IS 'second'",
        "INSERT INTO t VALUES (2, 3)",
        "CALL ducklake_expire_snapshots('lake', older_than => now())",
        "CHECKPOINT",
    )
    assert lake.pintail.rows(load) == rows("skipped")
    assert lake.reference.rows("FROM t") == rows((1, 101.75), (2, 3.0))


def test_replace_finds_rows_that_the_reference_has_moved(lake, tmp_path):
    file = tmp_path / "orders.csv"
    file.write_text("id\n" + "".join(f"{n}\n" for n in range(30)))
    load = f"SELECT status FROM ducklake_load('lake', 't', '{file}', replace => true)"
    assert lake.pintail.rows(load) == rows("loaded")
    lake.reference.run(
        "INSERT INTO t VALUES (-1)",
        "UPDATE t SET id = id + 100 WHERE id BETWEEN 0 AND 20",
        "CALL ducklake_flush_inlined_data('lake')",
        "CALL ducklake_rewrite_data_files('lake', delete_threshold => 0)",
        "CALL ducklake_merge_adjacent_files('lake')",
    )
    file.write_text("id\n7\n")
    assert lake.pintail.rows(load) == rows("loaded")
    assert lake.reference.rows("FROM t") == rows(-1, 7)
    lake.reference.run("DELETE FROM t", "INSERT INTO t VALUES (8)")
    assert lake.pintail.rows(load) == rows("loaded")
    assert lake.reference.rows("FROM t") == rows(7, 8)
