"""Transactions that stay open while the other side commits."""

from harness.history import FLUSH, History

# Two plain files, a file with both kinds of deletes, and inlined rows.
SETUP = (
    "CREATE TABLE t AS SELECT k, 0 AS v FROM range(50) r(k)",
    "INSERT INTO t SELECT k, 0 FROM range(50, 100) r(k)",
    "INSERT INTO t SELECT k, 0 FROM range(100, 150) r(k)",
    "DELETE FROM t WHERE k >= 135",
    "DELETE FROM t WHERE k = 134",
    "INSERT INTO t VALUES (200, 0), (201, 0)",
)


def commits(side):
    try:
        side.run("COMMIT")
    except side.error as refusal:
        if "onflict" not in str(refusal):
            raise
        return False
    return True


class Race:
    """The table `t` must end up as if the transactions had run in the order of their commits."""

    def __init__(self, lake, plain, setup=SETUP):
        lake.keep_both_attached()
        lake.pintail.run(*setup)
        self.history = History(plain)
        self.history.record(lake.pintail.snapshot(), *setup)
        self._lake = lake
        self._open = {}

    def begin(self, side, statement):
        side.run("BEGIN", statement)
        self._open[side] = statement

    def commit(self, side):
        """Whether the side's transaction got through."""
        statement = self._open.pop(side)
        committed = commits(side)
        if committed:
            self.history.record(side.snapshot(), statement)
        return committed

    def run(self, side, *statements):
        for statement in statements:
            self.history.apply(side, statement)

    def check(self, feed=True):
        for side in self._lake.sides:
            self.history.check(side)
            self.history.check_versions(side)
            self.history.check_counts(side)
        assert self._lake.pintail.rows("FROM lake.verify()") == []
        if feed:
            self._check_feeds(*self._lake.sides)

    def _check_feeds(self, pintail, reference):
        self.history.check_feed(pintail)
        rewrites = pintail.rows("FROM lake.snapshots() WHERE changes['rewrite_delete'] IS NOT NULL")
        if rewrites:
            # test_reference_faults.py shows how DuckDB's feed misreads a rewrite.
            pintail.run(FLUSH)
        self.history.check_feed(reference, net=bool(rewrites))
