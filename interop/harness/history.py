"""Runs statements on a lake's table `t` and on an ordinary DuckDB table, and compares the two."""

from harness.engines import text_rows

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
        if not statement.startswith("CALL") and "PARTITIONED BY" not in statement:
            self._plain.execute(statement)
        self.versions[side.snapshot()] = text_rows(self._plain, "FROM t")

    def check(self, side, *queries):
        for query in ("FROM t", "SELECT count(*) FROM t", *queries):
            assert side.rows(query) == text_rows(self._plain, query), f"{side.name}: {query}"

    def check_versions(self, side):
        for version, expected in self.versions.items():
            found = side.rows(f"FROM t AT (VERSION => {version})")
            assert found == expected, f"{side.name}: version {version}"

    def expire(self, side, versions):
        side.run(f"CALL ducklake_expire_snapshots('lake', versions => {versions})")
        for version in versions:
            del self.versions[version]
