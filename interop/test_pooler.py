"""Behind PgBouncer in transaction mode, whose clients all share one server connection."""

import os
import shutil
import socket
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from harness.engines import ODD_JVM, Pintail, rows, text_rows

PGBOUNCER = shutil.which("pgbouncer", path=os.environ["PATH"] + os.pathsep + "/usr/sbin")
# PgBouncer itself gives each client its own values of the settings that are left out here.
SESSION = """
    SELECT string_agg(item, ' ' ORDER BY item COLLATE "C") FROM (
        SELECT name || '=' || setting FROM pg_settings WHERE source = 'session'
            AND name NOT IN ('application_name', 'client_encoding', 'DateStyle', 'TimeZone')
        UNION ALL SELECT statement FROM pg_prepared_statements
        UNION ALL SELECT statement FROM pg_cursors
        UNION ALL SELECT mode FROM pg_locks WHERE locktype = 'advisory'
        UNION ALL SELECT relname FROM pg_class WHERE relpersistence = 't') state(item)
"""


class Neighbour:
    """Another client of the pooler. Unlike DuckDB, it never resets its session."""

    def __init__(self, address):
        settings = dict(pair.split("=") for pair in address.split())
        self._socket = socket.create_connection((settings["host"], int(settings["port"])))
        self._replies = self._socket.makefile("rb")
        self._exchange(b"", b"\0\3\0\0user\0postgres\0database\0shared\0\0")

    def run(self, sql):
        """The value of a query that gives one."""
        return self._exchange(b"Q", sql.encode() + b"\0")

    def close(self):
        self._replies.close()
        self._socket.close()

    def _exchange(self, kind, body):
        self._socket.sendall(kind + (len(body) + 4).to_bytes(4) + body)
        value = None
        while kind != b"Z":
            kind = self._replies.read(1)
            body = self._replies.read(int.from_bytes(self._replies.read(4)) - 4)
            assert kind not in (b"E", b""), body
            value = body[6:].decode() if kind == b"D" else value
        return value


@pytest.fixture
def pooled(postgres, tmp_path):
    if not PGBOUNCER and not os.environ.get("CI"):
        pytest.skip("needs pgbouncer")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with postgres.database() as database:
        config = tmp_path / "pgbouncer.ini"
        config.write_text(
            f"[databases]\nshared = {database}\n[pgbouncer]\nlisten_addr = 127.0.0.1\n"
            f"listen_port = {port}\nunix_socket_dir =\nauth_type = any\n"
            "pool_mode = transaction\ndefault_pool_size = 1\n"
        )
        user = ["-u", "nobody"] if os.geteuid() == 0 else []
        with subprocess.Popen([PGBOUNCER, "-q", *user, config]) as pooler:
            try:
                await_port(port, pooler)
                yield f"host=127.0.0.1 port={port} user=postgres dbname=shared"
            finally:
                pooler.kill()


def await_port(port, process):
    while process.poll() is None:
        with socket.socket() as probe:
            if probe.connect_ex(("127.0.0.1", port)) == 0:
                return
        time.sleep(0.02)
    raise RuntimeError("PgBouncer did not start")


@pytest.fixture
def pintail(engines, pooled, tmp_path):
    """With the lakes prod and test attached, which are in one database."""
    engine = engines[0]
    for name in ("test", "prod"):
        engine.execute(attach(pooled, name, tmp_path))
    yield engine
    for name in ("test", "prod"):
        engine.execute(f"DETACH {name}")


def attach(address, name, folder):
    return (
        f"ATTACH 'ducklake:postgres:{address}' AS {name}"
        f" (METADATA_SCHEMA '{name}', DATA_PATH '{folder}/{name}/')"
    )


def test_two_lakes_of_one_database_stay_apart(pintail):
    for name in ("test", "prod"):
        pintail.execute(f"CREATE TABLE {name}.t AS SELECT '{name}' AS s FROM range(20)")
    for _ in range(8):
        for name in ("test", "prod"):
            pintail.execute(f"INSERT INTO {name}.t VALUES ('{name}')")
    pintail.execute("DELETE FROM test.t")
    pintail.execute("CHECKPOINT test")
    assert text_rows(pintail, "SELECT s, count(*) FROM prod.t GROUP BY s") == rows(("prod", 28))
    assert text_rows(pintail, "FROM test.t") == []


def test_no_session_state_is_taken_or_left(pintail, pooled, tmp_path):
    with closing(Neighbour(pooled)) as neighbour:
        neighbour.run("SET extra_float_digits = -3; SET IntervalStyle = iso_8601")
        neighbour.run("SET search_path = prod; SET bytea_output = escape")
        pintail.execute("CREATE TABLE test.t (f FLOAT, b BLOB)")
        for _ in range(8):
            pintail.execute(r"INSERT INTO test.t VALUES (1234567, '\xFF')")
        pintail.execute("CREATE TABLE test.u AS SELECT INTERVAL '-1 month 2 days' AS i")
        pintail.execute(f"CALL ducklake_copy('test', 'sqlite:{tmp_path}/copy.db')")
        expected = rows(("1234567.0", r"\xFF", "-1 month 2 days", 8))
        for step in ("SELECT 1", "CHECKPOINT test"):
            pintail.execute(step)
            assert (
                text_rows(pintail, "SELECT *, count(*) FROM test.t, test.u GROUP BY ALL")
                == expected
            )
        assert neighbour.run(SESSION) == (
            "IntervalStyle=iso_8601 bytea_output=escape extra_float_digits=-3 search_path=prod"
        )


def test_writers_of_two_processes_take_turns(pintail, pooled, tmp_path):
    pintail.execute("CREATE TABLE prod.t (i INTEGER)")

    def append(engine):
        for i in range(40):
            engine.execute(f"INSERT INTO prod.t VALUES ({i})")

    with Pintail.start(ODD_JVM) as second, ThreadPoolExecutor() as threads:
        second.execute(attach(pooled, "prod", tmp_path))
        list(threads.map(append, [pintail, second]))
    assert text_rows(pintail, "SELECT count(DISTINCT rowid), sum(i) FROM prod.t") == rows(
        (80, 1560)
    )
