"""Views, macros and sort keys: SQL that one version of DuckDB prints for another."""

from harness.engines import rows, text_rows

# Each is an expression over an integer x and a string s.
EXPRESSIONS = [
    "-x + 1.50 * 2 // 1 % 7",
    "x ** 2 + 1e3",
    "x::DECIMAL(9,2)",
    "TRY_CAST(s AS INTEGER)",
    "x BETWEEN 1 AND 2 AND NOT x IN (5, 6) OR false",
    "x IS DISTINCT FROM NULL",
    "CASE x WHEN 1 THEN 'it''s' ELSE s END",
    "coalesce(nullif(s, 'b'), 'none')",
    "s LIKE 'a%' OR s NOT ILIKE '%!_' ESCAPE '!' OR s SIMILAR TO 'b+'",
    "s[1:2] || s.upper() || substring(s FROM 1 FOR 1) || trim(BOTH 'a' FROM s)",
    "[x, 2][1] + {'a b': x}.\"a b\" + MAP {1: x}[1]",
    "list_transform([1, 2], lambda e: e + x)",
    "[e * x FOR e IN [1, 2, 3] IF e > 1]",
    "DATE '2024-01-31' + INTERVAL (x) MONTH + INTERVAL '1 day'",
    "extract(year FROM TIMESTAMP '2024-01-01 00:00:00') + x",
    "CAST([x] AS BIGINT[])",
    "CAST({a: x} AS STRUCT(a DOUBLE))",
    "json_object('k', x) ->> '$.k'",
    "struct_pack(a := x, b := s)",
    "(x, s)",
    "list_reduce([1, 2], (a, b) -> a + b + x)",
    "E'a\\nb' || $$c'd$$ || s",
    "x = ANY([1, 2]) AND x > ALL (SELECT 0)",
    "[1, 2, 3][:-:2]",
    "try(s::INTEGER)",
    "TIMESTAMP '2024-01-01' AT TIME ZONE 'Asia/Tokyo'",
    "(SELECT percentile_cont(0.5) WITHIN GROUP (ORDER BY i) FROM range(3) r(i))",
    "s::VARCHAR COLLATE nocase = 'A'",
]

QUERIES = [
    "FROM lake.t",
    "SELECT max(COLUMNS(* EXCLUDE s)) FROM lake.t",
    "SELECT a.x FROM lake.t a ASOF JOIN lake.t b ON a.x > b.x",
    "FROM lake.t PIVOT (sum(x) FOR s IN ('a', 'b'))",
    "SELECT * EXCLUDE (s) REPLACE (x + 1 AS x) FROM lake.t ORDER BY ALL DESC LIMIT 1 OFFSET 1",
    "SELECT s, count(*), sum(x) FILTER (x > 1) FROM lake.t GROUP BY ALL HAVING count(*) > 0",
    "SELECT s, sum(x) FROM lake.t GROUP BY ROLLUP (s)",
    "SELECT x, lag(x) OVER (ORDER BY x) AS p FROM lake.t QUALIFY row_number() OVER () > 0",
    "WITH RECURSIVE r(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM r WHERE n < 3) FROM r",
    "SELECT x FROM lake.t a JOIN lake.t b USING (x) WHERE EXISTS (FROM range(2) r(i) WHERE i = x)",
    "SELECT x FROM lake.t UNION BY NAME SELECT 'lake.t' AS y",
    "FROM (VALUES (1, 'a'), (2, NULL)) v(a, b)",
]

SOURCE = "CREATE TABLE t AS FROM (VALUES (1, 'a'), (2, 'b'), (3, NULL)) v(x, s)"


def test_views(writer, plain):
    plain.execute("ATTACH ':memory:' AS lake; USE lake")
    plain.execute(SOURCE)
    writer.run(SOURCE, *(f"CREATE VIEW v{n} AS {query}" for n, query in enumerate(QUERIES)))
    for n, query in enumerate(QUERIES):
        assert writer.other.rows(f"FROM v{n}") == text_rows(plain, query), query


def test_a_view_keeps_its_aliases_under_new_names(lake, writer):
    writer.run(SOURCE, 'CREATE VIEW v ("a""b", "c,d") AS FROM lake.t WHERE x = 1')
    writer.other.alias = "renamed"
    writer.other.run("ALTER VIEW v RENAME TO w")
    lake.expect('SELECT "a""b", "c,d" FROM w', rows((1, "a")))


def test_macros_that_only_pintail_can_store_in_full(lake):
    """The reference still opens the lake, and runs them when it is given every argument."""
    lake.pintail.run(
        SOURCE,
        "CREATE MACRO pick(n := 1, names := ['p', 'q'], day := NULL::DATE, other := NULL) AS"
        " concat_ws('/', names[n], day, other)",
        "CREATE MACRO above(n) AS TABLE SELECT x FROM lake.main.t WHERE x > n",
        "CREATE MACRO most() AS (SELECT max(x) FROM lake.t)",
    )
    assert lake.pintail.rows("SELECT pick()") == rows(("p",))
    given = "SELECT pick(names := ['a'], day := NULL, other := 'b'), most(), x FROM above(2)"
    lake.expect(given, rows(("a/b", 3, 3)))


def test_scalar_macros(writer, plain):
    macros = [f"CREATE MACRO m{n}(x, s) AS {body}" for n, body in enumerate(EXPRESSIONS)]
    for statement in [SOURCE, *macros]:
        plain.execute(statement)
    writer.run("BEGIN", SOURCE, *macros, "COMMIT")
    for n, body in enumerate(EXPRESSIONS):
        query = f"SELECT x, m{n}(x, s) FROM t"
        assert writer.other.rows(query) == text_rows(plain, query), body


def test_table_macros(writer, plain):
    plain.execute("ATTACH ':memory:' AS lake; USE lake")
    plain.execute(SOURCE)
    writer.run(SOURCE, *(f"CREATE MACRO m{n}() AS TABLE {q}" for n, q in enumerate(QUERIES)))
    for n, query in enumerate(QUERIES):
        assert writer.other.rows(f"FROM m{n}()") == text_rows(plain, query), query


def test_macro_overloads_types_and_defaults(lake, writer):
    writer.run(
        "CREATE MACRO f(a) AS a, (a, b) AS a + b",
        "CREATE MACRO g(a, b := 10, c := 'it''s') AS (a + b) || c",
        "CREATE MACRO h(a INTEGER) AS 'number', (a VARCHAR) AS 'text'",
    )
    lake.expect(
        "SELECT f(1), f(1, 2), g(1), g(1, c := '!'), h(1), h('a')",
        rows((1, 3, "11it's", "11!", "number", "text")),
    )
    writer.other.run("CREATE OR REPLACE MACRO f(a) AS -a", "DROP MACRO g", "DROP MACRO h")
    lake.expect("SELECT f(1)", rows(-1))
    lake.expect(
        "SELECT function_name FROM duckdb_functions() WHERE database_name = 'lake'", rows("f")
    )


def test_sort_keys_order_the_files_of_the_other_side(writer, plain):
    keys = "x % 3 DESC, CAST(s AS VARCHAR)[1:1] NULLS FIRST, x BETWEEN 5 AND 9, -x"
    source = "SELECT i AS x, CASE WHEN i % 4 > 0 THEN i::VARCHAR END AS s FROM range(30) r(i)"
    writer.run("CREATE TABLE t (x BIGINT, s VARCHAR)", f"ALTER TABLE t SET SORTED BY ({keys})")
    writer.other.run(f"INSERT INTO t {source}")
    assert writer.rows("SELECT list(x ORDER BY file_row_number) FROM t") == text_rows(
        plain, f"SELECT list(x ORDER BY {keys}) FROM ({source})"
    )


def test_a_sort_key_follows_a_renamed_column(writer):
    writer.run(
        "CREATE TABLE t (x BIGINT)",
        "ALTER TABLE t SET SORTED BY (abs(x) DESC)",
        'ALTER TABLE t RENAME x TO "order by"',
    )
    writer.other.run("INSERT INTO t FROM range(20)")
    assert writer.rows("FROM t WHERE file_row_number = 0") == rows(19)
