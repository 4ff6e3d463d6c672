"""TPC-H's lineitem in S3, less its even order keys."""

from contextlib import closing
from dataclasses import replace

import pytest

from harness.engines import DuckDb
from other_engines.lakes import FORMATS
from other_engines.readers import Kernel, Version
from other_engines.values import canonical

TOTALS = "count(*) AS n, sum(l_extendedprice) AS price"


class Generator(DuckDb):
    extensions = ("tpch",)


@pytest.fixture
def lineitem(tmp_path):
    """A file, and the totals of its rows and of those with odd order keys."""
    file = tmp_path / "lineitem.parquet"
    with closing(Generator()) as database:
        database.execute("CALL dbgen(sf = 0.01)")
        database.execute(f"COPY lineitem TO '{file}'")
        queries = (f"SELECT {TOTALS} FROM lineitem WHERE {c}" for c in ("true", "l_orderkey % 2"))
        return file, *(database.execute(query)[0] for query in queries)


def test_deletes_are_published_without_a_rewrite(unattached, s3, spark, pyiceberg, lineitem):
    lake = unattached
    file, (rows, price), (odd_rows, odd_price) = lineitem
    lake.attach(f"DATA_PATH '{s3.bucket}tpch/'")
    lake.run(f"CREATE TABLE lineitem AS FROM '{file}'")
    loaded = lake.snapshot()
    data_files = "SELECT data_file FROM lake.list_files('lineitem')"
    files = lake.run(data_files)
    old = [lake.publish("lineitem", format) for format in FORMATS]
    lake.run("DELETE FROM lineitem WHERE l_orderkey % 2 = 0")
    new = [lake.publish("lineitem", format) for format in FORMATS]

    secret = lake.directory / "secret.sql"
    secret.write_text(s3.create_secret())
    with lake.served("--init", secret) as url:
        served = Version("iceberg", url, lake.snapshot(), "main.lineitem")
        for versions, count, total in (
            ([*new, served], odd_rows, odd_price),
            ([*old, replace(served, number=loaded)], rows, price),
        ):
            for version in versions:
                assert spark.read(version, select=TOTALS) == [
                    canonical({"n": count, "price": total})
                ]
                if version.format == "iceberg":
                    scan = pyiceberg.table(version).scan(snapshot_id=version.number)
                    assert scan.to_arrow().num_rows == count
                    assert [(task.file.file_path,) for task in scan.plan_files()] == files
    assert len(Kernel(spark).read(new[0])) == odd_rows
    assert spark.read(new[0], select="DISTINCT _metadata.file_path") == [
        {"file_path": path} for (path,) in files
    ]
    assert lake.run(data_files) == files
    assert lake.run(f"SELECT count(*) FROM lineitem AT (VERSION => {loaded})") == [(str(rows),)]
