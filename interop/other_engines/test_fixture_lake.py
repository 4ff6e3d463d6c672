"""Every table of the conformance cases' lake, which DuckDB wrote, at every version."""

import gzip
import json
import shutil
from dataclasses import replace
from pathlib import Path

import pytest
import requests

from harness.engines import Pintail, PintailError
from harness.jvm import ROOT
from other_engines.lakes import FORMATS, BridgedLake
from other_engines.readers import Version

FIXTURE = ROOT.parent / "shared/conformance/fixture"
REFUSED = ["main.scalars", "main.scalars_inlined"]
TABLES = ["archive.second_name"] + [
    f"main.{name}"
    for name in [
        "by_bucket",
        "by_month",
        "by_region",
        "compacted",
        "deletes",
        "evolved",
        "flushed",
        "imported",
        "inlined",
        "inlined_deletes",
        "nested",
        "rewritten",
        "sorted",
        "widened",
    ]
]

pytestmark = pytest.mark.skipif(not FIXTURE.is_dir(), reason="no conformance cases are here")


@pytest.fixture(scope="module")
def fixture_lake(tmp_path_factory):
    directory = tmp_path_factory.mktemp("fixture")
    shutil.copytree(FIXTURE / "files", directory / "files")
    catalog = directory / "lake.ducklake"
    catalog.write_bytes(gzip.decompress((FIXTURE / "lake.ducklake.gz").read_bytes()))
    with Pintail.start() as pintail:
        lake = BridgedLake(pintail, directory)
        lake.location = str(catalog)
        files = [f"DATA_PATH '{directory}/files/'", "OVERRIDE_DATA_PATH true"]
        lake.attach(*files)
        lake.published = {
            (table, format): lake.publish(table, format, history=True)
            for table in TABLES
            for format in FORMATS
        }
        yield lake


@pytest.fixture(scope="module")
def url(fixture_lake):
    """Of a copy of the catalog, as only one process can have a DuckDB file open."""
    copy = BridgedLake(None, fixture_lake.directory)
    copy.location = str(copy.directory / "served.ducklake")
    Path(copy.location).write_bytes(gzip.decompress((FIXTURE / "lake.ducklake.gz").read_bytes()))
    # The lake's data path is relative.
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(copy.directory)
        with copy.served() as address:
            patch.undo()
            yield address


def check_versions(lake, judges, table, versions):
    """`versions` are pairs of a version and its snapshot. Spark takes the newest and one more."""
    for position, (version, snapshot) in enumerate(versions):
        renamed = table == "archive.second_name" and snapshot < 76
        expected = lake.rows("archive.first_name" if renamed else table, snapshot)
        newest = position == len(versions) - 1
        for_spark = newest or position == (len(versions) - 1) // 2 or judges.thorough
        judges.check(version, expected, newest, without=() if for_spark else ("spark",))
    assert lake.rows(table) == expected


def test_no_table_is_left_out(fixture_lake):
    assert fixture_lake.tables() == sorted(TABLES + REFUSED)


@pytest.mark.parametrize("table", TABLES)
def test_delta(fixture_lake, judges, table):
    newest = fixture_lake.published[table, "delta"]
    commits = sorted(Path(newest.location, "_delta_log").glob("*.json"))
    snapshots = [
        json.loads(file.read_text().splitlines()[-1])["txn"]["version"] for file in commits
    ]
    versions = [(replace(newest, number=n), snapshot) for n, snapshot in enumerate(snapshots)]
    check_versions(fixture_lake, judges, table, versions)


@pytest.mark.parametrize("table", TABLES)
@pytest.mark.parametrize("through", ["files", "rest"])
def test_iceberg(fixture_lake, judges, pyiceberg, url, table, through):
    newest = fixture_lake.published[table, "iceberg"]
    if through == "rest":
        newest = Version("iceberg", url, 0, table)
    metadata = pyiceberg.table(newest).metadata
    assert metadata.format_version == 2
    ids = [snapshot.snapshot_id for snapshot in metadata.snapshots]
    check_versions(fixture_lake, judges, table, [(replace(newest, number=n), n) for n in ids])


@pytest.mark.parametrize("table", REFUSED)
def test_a_type_that_the_format_lacks_is_refused_by_name(fixture_lake, url, table):
    with pytest.raises(PintailError, match=r'0A000.*"c_time" is of type TIME,'):
        fixture_lake.publish(table, "delta")
    with pytest.raises(PintailError, match=r'0A000.*"c_timetz" is of type TIME WITH TIME ZONE'):
        fixture_lake.publish(table, "iceberg")
    response = requests.get(f"{url}/v1/namespaces/main/tables/{table.removeprefix('main.')}")
    assert response.status_code == 400
    assert '"c_timetz"' in response.json()["error"]["message"]


@pytest.mark.parametrize("format", FORMATS)
def test_the_other_scalars_are_exact(fixture_lake, judges, format):
    """In the very file that DuckDB wrote, and inlined."""
    lake = fixture_lake
    wide = "CAST(c_i128 AS DECIMAL(38)) AS c_i128, CAST(c_u128 AS DECIMAL(38)) AS c_u128"
    for table in REFUSED:
        for column in ("c_time", "c_timetz", "c_ts_ns", "c_interval"):
            lake.run(f"ALTER TABLE {table} DROP COLUMN IF EXISTS {column}")
        expected = lake.rows(table, select=f"* REPLACE ({wide})")
        judges.check(lake.publish(table, format), expected)
