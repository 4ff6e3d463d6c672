"""A user who may read a lake's folder, but not write to it."""

import os
import shutil
from contextlib import contextmanager

import pytest

from harness.engines import Pintail, PintailError, rows, text_rows

# Without its capabilities, root obeys a file's mode like any other owner.
OBEDIENT = ["setpriv", "--bounding-set=-all", "--inh-caps=-all"] if os.geteuid() == 0 else []


@pytest.fixture(scope="module")
def process():
    with Pintail.start(launcher=OBEDIENT) as pintail:
        yield pintail


@pytest.fixture
def reader(process):
    yield process
    process.execute("DETACH DATABASE IF EXISTS seen")


@contextmanager
def protected(folder, folder_mode=0o555, file_mode=0o444):
    def apply(folder_mode, file_mode):
        folder.chmod(folder_mode)
        for file in folder.glob("catalog.db*"):
            file.chmod(file_mode)

    apply(folder_mode, file_mode)
    try:
        yield
    finally:
        apply(0o755, 0o644)


@pytest.mark.parametrize("catalog", ["sqlite", "duckdb"])
@pytest.mark.parametrize("modes", [(0o555, 0o444), (0o555, 0o644), (0o755, 0o444)])
@pytest.mark.parametrize("options", ["", "(READ_ONLY)"])
def test_a_closed_lake_is_read_and_left_as_it_is(lake, reader, tmp_path, modes, options):
    lake.pintail.run("CREATE TABLE t AS FROM range(20)", "INSERT INTO t VALUES (10)")
    lake.pintail.detach()
    before = sorted(tmp_path.rglob("*"))
    with protected(tmp_path, *modes):
        reader.execute(f"ATTACH 'ducklake:{lake.location}' AS seen {options}")
        assert text_rows(reader, "SELECT sum(range) FROM seen.t") == rows(200)
        with pytest.raises(PintailError, match=r"25006.*read-only"):
            reader.execute("INSERT INTO seen.t FROM range(20)")
        assert sorted(tmp_path.rglob("*")) == before


@pytest.mark.parametrize("catalog", ["sqlite"])
def test_the_owners_commits_are_seen_as_the_owner_comes_and_goes(lake, reader, tmp_path):
    lake.pintail.run("CREATE TABLE t (i INTEGER)")
    lake.pintail.detach()
    with protected(tmp_path):
        reader.execute(f"ATTACH 'ducklake:{lake.location}' AS seen")
    turns = [(lake.pintail, False), (lake.reference, False), (lake.pintail, True)] * 2
    for count, (owner, stays) in enumerate(turns, 1):
        owner.run("INSERT INTO t VALUES (1)")
        if not stays:
            owner.detach()
        with protected(tmp_path):
            assert text_rows(reader, "SELECT sum(i) FROM seen.t") == rows(count)


@pytest.mark.parametrize("catalog", ["sqlite"])
def test_a_log_without_its_index_is_read(lake, reader, tmp_path):
    lake.pintail.run("CREATE TABLE t AS SELECT 7 AS i")
    backup = tmp_path / "backup"
    backup.mkdir()
    for name in ("catalog.db", "catalog.db-wal"):
        shutil.copy(tmp_path / name, backup)
    with protected(backup):
        reader.execute(f"ATTACH 'ducklake:sqlite:{backup}/catalog.db' AS seen")
        assert text_rows(reader, "FROM seen.t") == rows(7)


@pytest.mark.parametrize("catalog", ["sqlite", "duckdb"])
def test_a_file_that_cannot_be_read_is_a_matter_of_permission(lake, reader, tmp_path):
    lake.pintail.run("CREATE TABLE t (i INTEGER)")
    lake.pintail.detach()
    with protected(tmp_path, file_mode=0), pytest.raises(PintailError, match="42501"):
        reader.execute(f"ATTACH 'ducklake:{lake.location}' AS seen")
