"""What the reference writes, and Pintail reads but does not write."""

import pytest

from harness.engines import PintailError, rows

TOTALS = "SELECT count(*), sum(k) FROM t"


def totals(keys):
    return rows((len(keys), sum(keys)))


def test_deletion_vectors(lake):
    lake.reference.run(
        "CALL lake.set_option('write_deletion_vectors', true)",
        "CREATE TABLE t AS FROM range(200000) r(k)",
        # Sparse, dense and consecutive positions are three kinds of Roaring container.
        "DELETE FROM t WHERE k % 1000 = 0 OR k BETWEEN 70000 AND 80000 OR k > 140000 AND k % 2 = 0",
    )
    keys = [
        k
        for k in range(200000)
        if not (k % 1000 == 0 or 70000 <= k <= 80000 or (k > 140000 and k % 2 == 0))
    ]
    [vector] = lake.data.rglob("*.puffin")
    lake.expect(TOTALS, totals(keys))

    before = lake.pintail.snapshot()
    lake.pintail.run("DELETE FROM t WHERE k < 500")
    assert list(lake.data.rglob("*.puffin")) == [vector]
    lake.expect(TOTALS, totals([k for k in keys if k >= 500]))
    lake.expect(f"{TOTALS} AT (VERSION => {before})", totals(keys))


@pytest.fixture
def encrypted(lake):
    lake.reference.attach_options = ["ENCRYPTED"]
    lake.reference.run(
        "CREATE TABLE t AS FROM range(100) r(k)",
        "INSERT INTO t FROM range(100, 200)",
        "DELETE FROM t WHERE k < 20",
        "DELETE FROM t WHERE k < 40",
        "INSERT INTO t VALUES (200)",
    )
    assert {path.read_bytes()[:4] for path in lake.data.rglob("*.parquet")} == {b"PARE"}
    return lake


def test_an_encrypted_lake_is_read(encrypted):
    encrypted.expect(TOTALS, totals(range(40, 201)))
    encrypted.expect(f"{TOTALS} AT (VERSION => 3)", totals(range(20, 200)))
    encrypted.expect("SELECT k FROM lake.table_deletions('t', 4, 4)", rows(*range(20, 40)))


def test_an_encrypted_lake_is_not_written(encrypted):
    files = set(encrypted.data.rglob("*"))
    for statement in [
        "INSERT INTO t FROM range(50)",
        "DELETE FROM t WHERE k > 150",
        "UPDATE t SET k = -k",
        "CALL ducklake_flush_inlined_data('lake')",
        "CALL ducklake_rewrite_data_files('lake', delete_threshold => 0.1)",
    ]:
        with pytest.raises(PintailError, match="encrypted") as refusal:
            encrypted.pintail.run(statement)
        assert refusal.value.state == "0A000"
    assert set(encrypted.data.rglob("*")) == files
    encrypted.expect(TOTALS, totals(range(40, 201)))


def test_an_encrypted_lake_is_not_created(lake):
    lake.pintail.attach_options = ["ENCRYPTED"]
    with pytest.raises(PintailError, match="encrypted") as refusal:
        lake.pintail.run("CREATE TABLE t (k INTEGER)")
    assert refusal.value.state == "0A000"
