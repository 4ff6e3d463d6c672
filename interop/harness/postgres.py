"""The PostgreSQL server of the testkit module."""

from contextlib import closing, contextmanager
from itertools import count

from harness.engines import DuckDb
from harness.jvm import ROOT, java, read_line


class _Administrator(DuckDb):
    extensions = ("postgres_scanner",)


class Postgres:
    def __init__(self, port, administrator):
        self.port = port
        self._server = f"host=127.0.0.1 port={port} user=postgres"
        self._numbers = count()
        self._administrator = administrator
        administrator.execute(f"ATTACH '{self._server} dbname=postgres' AS pg (TYPE postgres)")

    @classmethod
    @contextmanager
    def start(cls):
        target = ROOT / "testkit/target"
        class_path = [target / "classes", (target / "classpath.txt").read_text()]
        with (
            java(class_path, "dev.pintail.testkit.PostgresMain") as process,
            closing(_Administrator()) as administrator,
        ):
            yield cls(int(read_line(process)), administrator)

    @contextmanager
    def database(self, options=""):
        """The connection string of a new database."""
        name = f"lake_{next(self._numbers)}"
        self.execute(f"CREATE DATABASE {name} {options}")
        yield f"{self._server} dbname={name}"
        self.execute(f"DROP DATABASE {name} WITH (FORCE)")

    def execute(self, sql):
        sql = sql.replace("'", "''")
        self._administrator.execute(
            f"CALL postgres_execute('pg', '{sql}', use_transaction => false)"
        )

    def setting(self, name):
        [(value,)] = self._administrator.execute(
            f"FROM postgres_query('pg', 'SELECT current_setting(''{name}'')')"
        )
        return value
