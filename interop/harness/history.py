"""Runs statements on a lake's table `t` and on an ordinary DuckDB table, and compares the two."""

from collections import Counter
from itertools import pairwise

from harness.engines import rows, text_rows

FLUSH = "CALL ducklake_flush_inlined_data('lake')"
MERGE = "CALL ducklake_merge_adjacent_files('lake')"
REWRITE = "CALL ducklake_rewrite_data_files('lake', delete_threshold => 0.01)"
CLAIM = "CALL ducklake_claim_data_path('lake')"
CLEANUP = "CALL ducklake_cleanup_old_files('lake', cleanup_all => true)"
ORPHANS = "CALL ducklake_delete_orphaned_files('lake', cleanup_all => true)"


class History:
    def __init__(self, plain):
        self._plain = plain
        self.versions = {}

    def apply(self, side, statement):
        side.run(statement)
        self.record(side.snapshot(), statement)

    def record(self, version, *statements):
        """For statements that the lake has already committed."""
        for statement in statements:
            if not statement.startswith("CALL") and "PARTITIONED BY" not in statement:
                self._plain.execute(statement)
        self.versions[version] = text_rows(self._plain, "FROM t")

    def check(self, side, *queries):
        for query in ("FROM t", "SELECT count(*) FROM t", *queries):
            assert side.rows(query) == text_rows(self._plain, query), f"{side.name}: {query}"

    def check_versions(self, side):
        for version, expected in self.versions.items():
            found = side.rows(f"FROM t AT (VERSION => {version})")
            assert found == expected, f"{side.name}: version {version}"

    def check_counts(self, side):
        """The reference counts by the catalog, without reading the rows."""
        for version, expected in self.versions.items():
            found = side.rows(f"SELECT count(*) FROM t AT (VERSION => {version})")
            assert found == rows(len(expected)), f"{side.name}: version {version}"

    def check_feed(self, side, net=False):
        """The changes take away rows of each version, and add what makes it the next.

        With `net`, a row that is both taken away and added does not count.
        """
        for (earlier, before), (version, after) in pairwise(sorted(self.versions.items())):
            feed = f"lake.table_changes('t', {earlier + 1}, {version})"
            removed, added = Counter(), Counter()
            for kind, *row in side.rows(f"SELECT * EXCLUDE (snapshot_id, rowid) FROM {feed}"):
                (added if kind in ("insert", "update_postimage") else removed)[tuple(row)] += 1
            if net:
                removed, added = removed - added, added - removed
            where = f"{side.name}: version {version}"
            assert removed <= Counter(before), where
            assert Counter(before) - removed + added == Counter(after), where

    def expire(self, side, versions):
        side.run(f"CALL ducklake_expire_snapshots('lake', versions => {versions})")
        for version in versions:
            del self.versions[version]
