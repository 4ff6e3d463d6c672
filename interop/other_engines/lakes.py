"""A lake that Pintail has attached, and the checks of what others read from it."""

from collections import Counter
from contextlib import contextmanager
from itertools import count
from random import Random

import pyarrow.parquet as pq
import pytest
from deltalake.exceptions import DeltaError

from harness.engines import Pintail
from harness.jvm import java, read_line
from other_engines.readers import Version
from other_engines.values import filters_for, in_order

FORMATS = ("delta", "iceberg")


class BridgedLake:
    def __init__(self, pintail, directory):
        self.pintail = pintail
        self.directory = directory
        self.location = f"sqlite:{directory}/lake.db"
        self._results = count()

    def attach(self, *options):
        self.detach()
        listed = f"({', '.join(options)})" if options else ""
        self.run(f"ATTACH 'ducklake:{self.location}' AS lake {listed}", "USE lake")

    def detach(self):
        self.run("USE memory", "DETACH DATABASE IF EXISTS lake")

    def run(self, *statements):
        """The rows of the last, as text."""
        return [self.pintail.execute(statement) for statement in statements][-1]

    def snapshot(self):
        return int(self.run("FROM lake.current_snapshot()")[0][0])

    def tables(self):
        query = "SELECT schema_name || '.' || table_name FROM duckdb_tables()"
        return [name for (name,) in self.run(query + " WHERE database_name = 'lake' ORDER BY 1")]

    def rows(self, table, snapshot=None, select="*"):
        """What Pintail itself reads, as Python values."""
        file = self.directory / f"result-{next(self._results)}.parquet"
        at = "" if snapshot is None else f"AT (VERSION => {snapshot})"
        self.run(f"COPY (SELECT {select} FROM {table} {at}) TO '{file}'")
        return pq.read_table(file).to_pylist()

    def publish(self, table, format, history=False):
        schema, _, name = table.rpartition(".")
        [(location, _, version, *_)] = self.run(
            f"CALL ducklake_publish('lake', '{name}', schema => '{schema or 'main'}',"
            f" format => '{format}', history => {history})"
        )
        return Version(format, location, int(version))

    @contextmanager
    def served(self, *options):
        """Runs `pintail serve`, and gives its URL."""
        arguments = ["serve", self.location, "--port", "0", *options]
        with java([Pintail.class_path()], "dev.pintail.cli.Main", arguments) as server:
            try:
                yield read_line(server).split()[-1]
            finally:
                server.terminate()


class Judges:
    """Has every reader of a format read a version, whole and through filters."""

    def __init__(self, readers, thorough):
        self._readers = readers
        self.thorough = thorough

    def check(self, version, expected, newest=True, without=(), always=()):
        """Unless the run is thorough, Spark takes one filter at most, and the others a few.

        Every reader takes the filters of `always`.
        """
        filters = filters_for(expected)
        Random(version.number).shuffle(filters)
        for reader in self._readers:
            if version.format in reader.formats and reader.name not in without:
                few = int(newest) if reader.name == "spark" else 4
                # PyIceberg binds a filter to the newest schema, whichever snapshot it reads.
                current = newest or reader.name != "pyiceberg" or self._has_columns(reader, version)
                chosen = filters[: None if self.thorough else few] if current else []
                for where in (None, *always, *chosen):
                    self.check_one(reader, version, expected, where)

    @staticmethod
    def _has_columns(reader, version):
        table = reader.table(version)
        return table.snapshot_by_id(version.number).schema_id == table.schema().schema_id

    @staticmethod
    def check_one(reader, version, expected, where=None):
        print(reader.name, version, where)
        if reader.name == "deltalake" and reader.refuses(version):
            with pytest.raises(DeltaError, match="TypeWidening"):
                reader.read(version, where)
            return
        if reader.name == "pyiceberg":
            expected = reader.as_it_reads(version, expected)
        found = in_order(reader.read(version, where))
        wanted = in_order(row for row in expected if where is None or where.keeps(row))
        if reader.name == "kernel" and where:
            assert Counter(wanted) <= Counter(found) <= Counter(in_order(expected))
        else:
            assert found == wanted, f"{reader.name}: {version}, {where}"
