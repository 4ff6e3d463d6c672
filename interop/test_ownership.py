"""Copies of a lake, and where the reference finds its files afterwards."""

import os
import shutil
from contextlib import contextmanager

import pytest

from harness.engines import PintailError, rows, text_rows
from harness.history import CLAIM, CLEANUP, MERGE, ORPHANS

FILL = "CREATE TABLE t AS FROM range(100) r(i)"
APPEND = "INSERT INTO t FROM range(100)"
COUNT = "SELECT count(*) FROM t"
DROP = ("DROP TABLE t", "CALL ducklake_expire_snapshots('lake', older_than => now())")


@contextmanager
def attached(engine, catalog, options=""):
    engine.execute(f"ATTACH 'ducklake:{catalog}' AS lake {options}")
    engine.execute("USE lake")
    try:
        yield engine
    finally:
        engine.execute("USE memory")
        engine.execute("DETACH lake")


def run(engine, catalog, *statements, options=""):
    with attached(engine, catalog, options):
        for statement in statements:
            engine.execute(statement)


def count(engine, catalog):
    with attached(engine, catalog):
        return text_rows(engine, COUNT)


def files_in(folder):
    return set(folder.rglob("*.parquet"))


def test_a_lake_of_the_reference_is_cleaned_up_only_once_it_is_claimed(lake):
    lake.reference.run(FILL, APPEND)
    lake.pintail.run("CHECKPOINT")
    for statement in (CLEANUP, ORPHANS):
        with pytest.raises(PintailError, match="No file was deleted") as refusal:
            lake.pintail.run(statement)
        assert str(refusal.value).endswith(CLAIM)
    assert len(files_in(lake.data)) == 3

    lake.pintail.run(CLAIM, CLEANUP)
    assert len(files_in(lake.data)) == 1
    lake.reference.run(APPEND, "CHECKPOINT", CLEANUP, ORPHANS)
    lake.pintail.run(CLEANUP)
    lake.expect(COUNT, rows(300))


@pytest.mark.parametrize("maker", [0, 1], ids=["pintail", "reference"])
def test_a_copied_folder_is_a_lake_of_its_own_to_both(engines, tmp_path, maker):
    pintail, reference = engines
    original, copy = tmp_path / "original", tmp_path / "copy"
    original.mkdir()
    run(engines[maker], original / "lake.db", FILL)
    shutil.copytree(original, copy)
    before = files_in(original)

    run(pintail, copy / "lake.db", APPEND, MERGE, CLEANUP)
    run(reference, copy / "lake.db", APPEND)
    assert count(pintail, copy / "lake.db") == rows(300)
    run(reference, copy / "lake.db", *DROP, CLEANUP, ORPHANS)
    assert (files_in(original), files_in(copy)) == (before, set())


def test_a_copy_of_the_references_catalog_alone_deletes_nothing(engines, tmp_path):
    pintail, reference = engines
    run(reference, tmp_path / "lake.db", FILL)
    shutil.copy(tmp_path / "lake.db", tmp_path / "copy.db")
    with pytest.raises(PintailError, match="claim_data_path"):
        run(pintail, tmp_path / "copy.db", *DROP, CLEANUP)
    assert count(reference, tmp_path / "lake.db") == rows(100)


def test_the_reference_writes_to_the_default_data_path_from_any_folder(
    engines, tmp_path, monkeypatch
):
    pintail, reference = engines
    run(pintail, os.path.relpath(tmp_path / "lake.db"), FILL)
    elsewhere = tmp_path / "a/b/c/d/e/f"
    elsewhere.mkdir(parents=True)
    monkeypatch.chdir(elsewhere)
    run(reference, tmp_path / "lake.db", APPEND)
    assert len(files_in(tmp_path / "lake.db.files")) == 2
    assert count(pintail, tmp_path / "lake.db") == rows(200)


def test_a_relative_data_path_of_the_reference_is_found_and_kept(engines, tmp_path, monkeypatch):
    pintail, reference = engines
    monkeypatch.chdir(tmp_path)
    relative = "(DATA_PATH 'data/')"
    run(reference, "lake.db", FILL, options=relative)
    run(pintail, tmp_path / "lake.db", APPEND, CLAIM, MERGE, CLEANUP, options=relative)
    run(reference, "lake.db", APPEND, options=relative)
    assert len(files_in(tmp_path / "data")) == 2
    assert count(pintail, tmp_path / "lake.db") == rows(300)
