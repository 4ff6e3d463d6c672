"""PostgreSQL, S3 and separate executor processes, some of which are killed."""

import json
import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import psutil
import pytest
from sessions import catalog_settings

from harness.engines import rows
from harness.jvm import ROOT

ROWS = 600_000


@pytest.fixture
def catalog():
    return "postgres"


@pytest.fixture
def settings(lake, s3, tmp_path):
    bucket, s3_settings = s3
    lake.data = bucket + tmp_path.name
    return catalog_settings(lake, s3_settings)


def executors():
    """Those of this test's own cluster."""
    found = []
    for process in psutil.Process().children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            if any(word.endswith("CoarseGrainedExecutorBackend") for word in process.cmdline()):
                found.append(process)
    return found


def is_writing(executor):
    with suppress(psutil.NoSuchProcess):
        return any(file.path.endswith("/rows.parquet") for file in executor.open_files())


def run_and_kill_a_writer(spark, statement):
    with ThreadPoolExecutor(1) as thread:
        result = thread.submit(lambda: spark.sql(statement).collect())
        while not (writer := next(filter(is_writing, executors()), None)):
            assert not result.done(), f"No executor was seen writing. {result.result()}"
            time.sleep(0.02)
        writer.kill()
        return result.result()


def test_killed_executors_lose_and_double_no_row(lake, spark):
    totals = "SELECT s = 'merged', count(*), count(DISTINCT id), sum(id) FROM t GROUP BY ALL"
    run_and_kill_a_writer(
        spark, f"CREATE TABLE t AS SELECT id, md5(string(id)) AS s FROM range(0, {ROWS}, 1, 6)"
    )
    assert lake.reference.rows(totals) == rows(("false", ROWS, ROWS, sum(range(ROWS))))

    merged = range(ROWS // 2, ROWS + 1000)
    run_and_kill_a_writer(
        spark,
        f"MERGE INTO t USING (SELECT id, 'merged' AS s FROM range({merged.start}, {merged.stop}))"
        " source ON t.id = source.id WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *",
    )
    expected = rows(
        ("false", merged.start, merged.start, sum(range(merged.start))),
        ("true", len(merged), len(merged), sum(merged)),
    )
    assert lake.reference.rows(totals) == expected

    assert run_and_kill_a_writer(spark, "CALL system.merge_adjacent_files('t')")
    assert lake.reference.snapshot() == 3
    spark.sql("CALL system.expire_snapshots(older_than => current_timestamp())")
    spark.sql("CALL system.cleanup_old_files(cleanup_all => true)")
    spark.sql("CALL system.delete_orphaned_files(cleanup_all => true)")

    assert lake.reference.rows(totals) == expected
    assert (
        rows(*[(str(row[0]).lower(), *row[1:]) for row in spark.sql(totals).collect()]) == expected
    )
    left = f"FROM glob('{lake.data}/**') WHERE NOT starts_with(file, '{lake.data}/_pintail.owner/')"
    assert lake.reference.rows(left) == rows(
        *[file.data_file for file in spark.table("t.files").collect()]
    )

    catalog_port = int(lake.location.partition("port=")[2].split()[0])
    peers = [
        link.raddr.port for each in executors() for link in each.net_connections() if link.raddr
    ]
    assert peers
    assert catalog_port not in peers


def test_a_killed_stream_has_each_row_once(lake, settings, tmp_path):
    lake.reference.run(
        "CREATE TABLE source (i BIGINT)",
        "CREATE TABLE sink (i BIGINT)",
        *[f"INSERT INTO source FROM range({first}, {first + 50})" for first in range(0, 750, 50)],
    )
    command = [
        sys.executable,
        Path(__file__).with_name("stream.py"),
        tmp_path,
        json.dumps(settings),
    ]
    environment = {**os.environ, "PYTHONPATH": str(ROOT / "interop")}

    with subprocess.Popen(command, env=environment, start_new_session=True) as driver:
        while int(lake.reference.value("SELECT count(*) FROM sink")) < 200:
            assert driver.poll() is None
            time.sleep(0.02)
        os.killpg(driver.pid, signal.SIGKILL)
    assert int(lake.reference.value("SELECT count(*) FROM sink")) < 750

    # Whether or not the kill came between the lake's commit and Spark's, now it has.
    commits = tmp_path / "checkpoint/commits"
    started = max(int(file.name) for file in (tmp_path / "checkpoint/offsets").glob("[0-9]*"))
    for name in [f"{started}", f".{started}.crc"]:
        (commits / name).unlink(missing_ok=True)
    subprocess.run(command, env=environment, check=True)

    assert lake.reference.rows("SELECT i FROM sink") == rows(*range(750))
    # The stream's record of its batches does not trouble the reference.
    lake.reference.detach()
    lake.reference.run("FROM lake.options()", "DELETE FROM sink WHERE i > 0")
    assert lake.reference.rows("SELECT i FROM sink") == rows(0)
