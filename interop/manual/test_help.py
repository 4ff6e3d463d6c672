"""Every example that --help shows runs, on a lake like the one that it imagines."""

import re
import sqlite3
import subprocess
from contextlib import closing

import pytest

from manual.desk import PINTAIL

SHOP = """
CREATE TABLE orders AS FROM 'examples/orders.csv';
CREATE SCHEMA sales;
CREATE TABLE sales.orders AS FROM orders;
""" + "".join(f"INSERT INTO orders (id) VALUES ({100 + n});" for n in range(40))


def help_text(*command):
    return subprocess.check_output([*PINTAIL, *command, "--help"], encoding="utf-8")


def command_names():
    listing = help_text().partition("\nCommands")[2].partition("\nExamples")[0]
    names = re.findall(r"^  (\w+)  ", listing, re.MULTILINE)
    assert "load" in names
    return names


def stock(desk):
    """Snapshot 43 is the last, and was made early on 1 June 2026."""
    desk.sql("sqlite:lake.db", SHOP)
    with closing(sqlite3.connect(desk.directory / "lake.db")) as catalog, catalog:
        catalog.execute(
            "UPDATE ducklake_snapshot SET snapshot_time ="
            " datetime('2026-05-31', (snapshot_id * 35) || ' minutes') || '+00'"
        )
    orders = (desk.directory / "examples/orders.csv").read_text()
    for name in ("orders.csv", "trips.csv", "daily/monday.csv"):
        desk.write(name, orders)
    desk.write("load.sql", "CREATE TABLE trips AS FROM 'trips.csv';")


@pytest.mark.parametrize("command", ["", *command_names()])
def test_examples_run(command, desk):
    examples = help_text(*command.split()).partition("\nExamples:\n")[2].splitlines()
    assert examples
    stock(desk)
    if command == "import":
        for other in ("delta", "iceberg"):
            desk.shell(f"pintail publish sqlite:lake.db orders --format {other}")
    for example in examples:
        assert f"pintail {command}" in example, "The example is too long for one line"
        desk.shell(desk.servers.localize(example))
