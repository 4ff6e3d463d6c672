"""Both sides commit at once on PostgreSQL."""

from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest

from harness.engines import rows
from harness.history import FLUSH, MERGE

pytestmark = pytest.mark.parametrize("catalog", ["postgres"])

ROUNDS = 20


@pytest.fixture(autouse=True)
def table(lake):
    lake.keep_both_attached()
    lake.pintail.run("CREATE TABLE t AS SELECT 'seed' AS who, k FROM range(100) r(k)")
    lake.reference.run("FROM t")


def insert(side, first, count):
    return f"INSERT INTO t SELECT '{side.name}', k FROM range({first}, {first + count}) r(k)"


def race(scripts):
    """Starts the nth statement of each side's script at the same moment."""
    start = Barrier(len(scripts))

    def run(side):
        try:
            for statement in scripts[side]:
                start.wait()
                side.run(statement)
        except Exception:
            start.abort()
            raise

    with ThreadPoolExecutor() as pool:
        failures = [future.exception() for future in [pool.submit(run, side) for side in scripts]]
    assert not any(failures)


def keys(who, numbers):
    return [(who, k) for k in numbers]


@pytest.mark.parametrize("sizes", [(2, 2), (20, 20), (2, 20), (20, 2)], ids=str)
def test_racing_inserts_lose_no_row_and_repeat_no_id(lake, sizes):
    sized = dict(zip(lake.sides, sizes, strict=True))
    race(
        {
            side: [insert(side, n * size, size) for n in range(ROUNDS)]
            for side, size in sized.items()
        }
    )
    expected = keys("seed", range(100))
    for side, size in sized.items():
        expected += keys(side.name, range(ROUNDS * size))
    lake.expect("FROM t", rows(*expected))
    lake.expect("SELECT count(DISTINCT rowid) FROM t", rows(len(expected)))


def test_maintenance_races_with_the_other_sides_inserts(lake, writer):
    sizes = [2, 20, 2, 20] * 4
    race(
        {
            writer: [insert(writer, sum(sizes[:n]), size) for n, size in enumerate(sizes)],
            writer.other: [FLUSH, MERGE] * 8,
        }
    )
    expected = keys("seed", range(100)) + keys(writer.name, range(sum(sizes)))
    lake.expect("FROM t", rows(*expected))
    lake.expect("SELECT count(DISTINCT rowid) FROM t", rows(len(expected)))


@pytest.mark.parametrize("count", [2, 20])
def test_an_overtaken_insert_commits_with_fresh_ids(lake, writer, count):
    writer.run("BEGIN", insert(writer, 0, count))
    writer.other.run(insert(writer.other, 0, count))
    writer.run("COMMIT")
    lake.expect("SELECT rowid FROM t", rows(*range(100 + 2 * count)))


@pytest.mark.parametrize(
    ("slow", "fast", "left"),
    [
        ("DELETE FROM t WHERE k < 30", "DELETE FROM t WHERE k < 20", 80),
        ("DELETE FROM t WHERE k < 3", "DELETE FROM t WHERE k < 2", 98),
        ("UPDATE t SET k = -k WHERE k < 30", "DELETE FROM t", 0),
        ("INSERT INTO t VALUES ('late', 0)", "ALTER TABLE t DROP COLUMN who", 100),
    ],
)
def test_the_later_of_two_clashing_commits_is_refused(lake, writer, slow, fast, left):
    writer.run("BEGIN", slow)
    writer.other.run(fast)
    with pytest.raises(writer.error, match=r"(?i)conflict"):
        writer.run("COMMIT")
    lake.expect("SELECT count(k) FROM t", rows(left))
