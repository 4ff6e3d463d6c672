"""One lake, and the turns that the two implementations take on it."""

import duckdb

from harness.engines import text_rows


class Side:
    """One implementation's hold on a lake."""

    def __init__(self, lake, engine):
        self.name = engine.name
        self.error = engine.error
        self.engine = engine
        self.alias = "lake"
        self.attach_options = []
        self._lake = lake
        self._attached = False

    @property
    def other(self):
        return next(side for side in self._lake.sides if side is not self)

    def run(self, *statements):
        self._take_turn()
        for statement in statements:
            # pytest shows this transcript when a test fails.
            print(f"{self.name}> {statement}")
            self.engine.execute(statement)

    def rows(self, query):
        self._take_turn()
        print(f"{self.name}> {query}")
        return text_rows(self.engine, query)

    def value(self, query):
        [(value,)] = self.rows(query)
        return value

    def snapshot(self):
        return int(self.value("FROM lake.current_snapshot()"))

    def detach(self):
        if self._attached:
            self._attached = False
            self.engine.execute("USE memory")
            self.engine.execute(f"DETACH {self.alias}")

    def _take_turn(self):
        if self.other.name not in self._lake.staying:
            self.other.detach()
        if not self._attached:
            options = ", ".join([f"DATA_PATH '{self._lake.data}/'", *self.attach_options])
            self.engine.execute(
                f"ATTACH 'ducklake:{self._lake.location}' AS {self.alias} ({options})"
            )
            self._attached = True
            self.engine.execute(f"USE {self.alias}")


class Lake:
    """The side that acts first creates it."""

    def __init__(self, catalog, location, data, pintail, reference):
        self.catalog = catalog
        self.location = location
        self.data = data
        self.pintail = Side(self, pintail)
        self.reference = Side(self, reference)
        self.sides = (self.pintail, self.reference)
        # Who stays attached during the other's turn. A DuckDB file admits one process at a time,
        # and the reference reads options only when it attaches.
        self.staying = set() if catalog == "duckdb" else {"pintail"}

    def keep_both_attached(self):
        self.staying = {"pintail", "reference"}

    def expect(self, query, expected):
        for side in self.sides:
            assert side.rows(query) == expected, f"{side.name}: {query}"

    def close(self):
        try:
            self.reference.detach()
        except duckdb.Error:
            # After an internal error DuckDB refuses every statement.
            self.reference.engine.restart()
        self.pintail.detach()
