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
