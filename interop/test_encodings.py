"""A PostgreSQL database that is not in UTF8, to which DuckDB sends UTF-8 all the same."""

from contextlib import closing

from harness.engines import rows
from harness.lake import Lake


def test_both_sides_read_each_others_text(postgres, engines, tmp_path):
    with (
        postgres.database("ENCODING 'LATIN1' LOCALE 'C' TEMPLATE template0") as database,
        closing(Lake("postgres", f"postgres:{database}", tmp_path, *engines)) as lake,
    ):
        lake.pintail.run("CREATE TABLE t (s VARCHAR, l VARCHAR[])")
        for side in (lake.reference, lake.pintail):
            for text in ("é", "日本"):
                side.run(f"INSERT INTO t VALUES ('{text}', ['{text}'])")
                side.run(f"INSERT INTO t SELECT '{text}', ['{text}'] FROM range(20)")
        for text in ("é", "日本"):
            lake.expect(
                f"SELECT l[1], count(*) FROM t WHERE s = '{text}' GROUP BY 1", rows((text, 42))
            )

        copy = f"sqlite:{tmp_path}/copy.db"
        lake.pintail.run(
            f"CALL lake.copy('{copy}', data_path => '{tmp_path.parent}/{tmp_path.name}-copy/')",
            f"ATTACH 'ducklake:{copy}' AS copied",
        )
        found = lake.pintail.rows("SELECT count(*) FROM copied.t WHERE s = '日本'")
        lake.pintail.run("DETACH copied")
        assert found == rows(42)
