"""Every example that --help shows runs, on a lake like the one that it imagines."""

import re
import sqlite3
import subprocess
from contextlib import ExitStack, closing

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


def sources_to_import(desk, stack):
    """By what the examples call them, tables that the lake has published."""
    desk.shell(f"pintail copy sqlite:lake.db sqlite:s3.db --data-path {desk.servers.prefix}")
    delta = desk.shell("pintail publish sqlite:lake.db orders --format delta")
    iceberg = desk.shell("pintail publish sqlite:s3.db orders --format iceberg")
    serving = stack.enter_context(desk.running("pintail serve sqlite:lake.db"))
    return {
        "warehouse/orders": delta.splitlines()[-1],
        "s3://b/orders/metadata/v3.metadata.json": iceberg.splitlines()[-1],
        "http://localhost:8181": serving.split()[-1],
    }


@pytest.mark.parametrize("command", ["", *command_names()])
def test_examples_run(command, desk):
    examples = help_text(*command.split()).partition("\nExamples:\n")[2].splitlines()
    assert examples
    stock(desk)
    with ExitStack() as stack:
        sources = sources_to_import(desk, stack) if command == "import" else {}
        for number, example in enumerate(examples):
            assert f"pintail {command}" in example, "The example is too long for one line"
            if sources:
                [source] = [name for name in sources if name in example]
                local = example.replace("lake.db", f"{number}.db").replace(source, sources[source])
            else:
                local = desk.servers.localize(example)
            desk.shell(local)
