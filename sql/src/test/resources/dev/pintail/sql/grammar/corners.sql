SELECT column_name FROM (SUMMARIZE t), (DESCRIBE names) d(c)
SELECT unnamed_subquery.column_name FROM (DESCRIBE t)
-- Virtual columns, beside stars and beside real columns of their names
FROM t ORDER BY COLUMNS('k|n') DESC LIMIT 1
SELECT k FROM t ORDER BY rowid DESC LIMIT 1
SELECT * FROM t ORDER BY * LIMIT 1
SELECT DISTINCT ON (COLUMNS('g')) g FROM t
SELECT rowid FROM t UNION ALL SELECT rowid FROM names ORDER BY rowid
SELECT (SELECT t.rowid), * FROM t
SELECT * FROM t, LATERAL (SELECT t.rowid AS r)
SELECT * FROM t, LATERAL (SELECT t.*) x WHERE t.rowid = 0
SELECT a, * FROM t x(a) WHERE rowid = 0
SELECT j.* FROM (t JOIN names ON t.rowid = names.rowid) j
SELECT * FROM t JOIN names USING (rowid)
SELECT count(*) FROM t WHERE EXISTS (SELECT rowid FROM names)
SELECT max(COLUMNS(*)) FROM t HAVING max(rowid) > 0
SELECT * FROM t WHERE COLUMNS(*) IS NOT NULL AND rowid >= 0
FROM t PIVOT (sum(n) FOR g IN ('a')) WHERE k IN (SELECT rowid FROM names)
SELECT filename FROM t, (SELECT 'mine' AS filename)
SELECT snapshot_id FROM t JOIN (SELECT 1 AS k, 5 AS snapshot_id) USING (k)
SELECT list_transform([1], lambda filename: filename + k) FROM t
CREATE TABLE files AS SELECT 1 AS k, 'own' AS filename, 7 AS rowid
SELECT filename FROM t JOIN files USING (k)
SELECT filename FROM files JOIN t USING (k)
SELECT rowid FROM files
SELECT filename, snapshot_id, t.rowid FROM t, files, (SELECT 5 AS snapshot_id)
UPDATE t SET g = filename FROM files WHERE t.k = files.k AND t.k < 0
CREATE MACRO by_file(filename) AS TABLE SELECT filename AS f, k FROM t
FROM by_file('x')
SELECT x, rowid FROM t x(a)
SELECT t, (SELECT t::VARCHAR), t.k FROM t, (SELECT 1) WHERE t.rowid = 1
SELECT t FROM t, (SELECT 5 AS t) WHERE t.rowid = 1
SELECT main.t FROM main.t, raw.t WHERE main.t.rowid = 0 AND raw.t.k = 7
SELECT k FROM t WHERE rowid < 2 AND EXISTS (FROM t o WHERE o = t)
CREATE TABLE copied AS FROM t
UPDATE copied SET g = (SELECT copied::VARCHAR) WHERE k = 1
UPDATE copied SET g = (SELECT s::VARCHAR FROM (SELECT copied.*) s) WHERE k = 2
DELETE FROM copied WHERE k = 3 AND EXISTS (FROM t o WHERE o = copied)
MERGE INTO copied USING (FROM copied) o ON copied.k = o.k WHEN MATCHED AND copied IS DISTINCT FROM o THEN DELETE
FROM copied
-- Counts, joins and expressions
SELECT count(*) FROM t x WHERE false
SELECT (SELECT count(*) FROM t) + count(*) FROM names
SELECT count(*) OVER () FROM t
SELECT count(*) FROM t t1, t t2
FROM (SELECT count(*) FROM t) x(n) WHERE n > 1
SELECT g FROM t ORDER BY g COLLATE nocase DESC NULLS LAST LIMIT ALL
SELECT sum(k) EXPORT_STATE IS NULL FROM t
SELECT string_agg(g, ',' ORDER BY k) FILTER (WHERE k > 1), arg_max(g, k), any_value(k ORDER BY k) FROM t
FROM t LEFT JOIN names ON t.g = names.g, raw.t r ASOF JOIN v ON r.k >= v.k
FROM t, names JOIN v ON names.g = v.g
FROM t POSITIONAL JOIN names JOIN v ON t.k = v.k
FROM (t CROSS JOIN names) AS j(a) TABLESAMPLE 100%
FROM t JOIN (VALUES (1)) x(k) USING (k)
FROM t, VALUES (1), (2) AS x(a)
FROM t, generate_series(1, 2) WITH ORDINALITY g(a, b)
FROM t, (VALUES (1, 2)) ORDER BY ALL
SELECT col0 FROM t, (VALUES (1))
(VALUES (1), (2) ORDER BY 1 DESC LIMIT 1) UNION SELECT k FROM t
SELECT t.k.abs(), (k).abs().abs(), 'a'.upper() FROM t
SELECT k IN (), k FROM t
SELECT k = ANY ([1, 2]), k < ALL (ARRAY[3]) FROM t
SELECT 1::BIT, '1'::BIGNUM, 1::UHUGEINT, '\x00'::BLOB, 'NaN'::DOUBLE, -0.0, -0.0::DOUBLE, 1.0e0, 5e-324, 123456789.123456789012345678901234567890123 FROM names
SELECT TIMESTAMP WITH TIME ZONE '2020-01-01 00:00:00+00' IS NULL, TIME '01:02', '1'::INTERVAL SECOND, TIMESTAMP(0) '2020-01-01', NULL::TIME WITH TIME ZONE, 'x'::VARCHAR(1), 1::FLOAT(10) FROM names
SELECT CASE k WHEN 1 THEN 'a' END, CASE twice(k) WHEN 2 THEN 1 ELSE 0 END FROM t
SELECT k OPERATOR(+) 1, k << 1, k & 1, k % 2, k ^ 2, [k] && [1], [k] @> [1], [1.0] <-> [k], k ISNULL, k NOTNULL, +k FROM t
SELECT ({'a': {'b': k}}).a.b, ([{'a': k}])[1].a, {'select': k}."select", (MAP {'a': k})['a'] FROM t
SELECT list_apply([1], lambda x: list_apply([2], lambda y: x + y + twice(k))), [1].list_filter(lambda x: x > k) FROM t
SELECT struct_insert({'a': 1}, b := twice(k)), union_value(n := twice(k)), struct_pack(k, g), row(twice(k)) FROM t
SELECT typeof(COLUMNS(*)) FROM raw.t
SELECT current_setting('integer_division'), current_schemas(false), in_search_path('lake', 'main') FROM names
USE raw
SELECT current_schemas(false), current_schemas(true), in_search_path('lake', 'raw'), current_schema() FROM names
USE lake
FROM t JOIN names APPROX NEAREST 1 BY DISTANCE abs(k - length(name))
-- Changes within queries
WITH d AS (INSERT INTO memory.mem_t FROM t RETURNING twice(k) AS d) FROM d
WITH d AS (DELETE FROM memory.mem_t USING t WHERE mem_t.k = t.k AND t.k > 3 RETURNING mem_t.k) FROM d
WITH d AS (UPDATE memory.mem_t SET n = (SELECT max(n) FROM raw.t) FROM names WHERE names.g = mem_t.g RETURNING n) FROM d
-- Views
CREATE TEMP VIEW only_mem AS FROM memory.mem_t
DESCRIBE only_mem
CREATE VIEW dup AS SELECT k, k, 1, 1 FROM t
FROM dup
SELECT k_1 FROM dup
CREATE VIEW ordered AS FROM t ORDER BY k DESC LIMIT 2 -- two
FROM ordered
CREATE VIEW with_cte AS WITH t AS (FROM t WHERE k = 1) FROM t
FROM with_cte a, with_cte b
CREATE VIEW described AS DESCRIBE t
FROM described
CREATE VIEW texts AS FROM query_table(getvariable('wanted'))
FROM texts
-- Macros
CREATE MACRO typed(x BIGINT, y VARCHAR := 'a') AS typeof(x) || y, (x DATE) AS 'date'
SELECT typed(k), typed(DATE '2020-01-01'), typed(1, y := 'b') FROM t
CREATE MACRO lam(l, m) AS list_transform(l, lambda e: e * m)
SELECT lam([k], n), [k].lam(2) FROM t
CREATE MACRO fields(s) AS s.a
SELECT fields({'a': k}) FROM t
CREATE MACRO "select"(x) AS x
CREATE MACRO "it's odd"() AS TABLE FROM t
SELECT "select"(k) FROM "it's odd"()
CREATE MACRO summ(name) AS TABLE SELECT column_name, max FROM (SUMMARIZE FROM query_table(name))
FROM summ('raw.t')
CREATE MACRO lim2(most) AS TABLE FROM t ORDER BY k LIMIT most
FROM lim2(2), lim2(most := 1) x
CREATE MACRO rec(most) AS TABLE WITH RECURSIVE r(i) AS (SELECT min(k) FROM t UNION SELECT i + 1 FROM r WHERE i < most) FROM r
FROM rec(3)
CREATE MACRO with_own() AS TABLE WITH c AS (FROM t) FROM rows_of('c')
FROM with_own()
CREATE MACRO has(x) AS x IN (SELECT k FROM t)
SELECT has(k), has(n) FROM raw.t WHERE has(k + 1) ORDER BY has(n)
SELECT has(k), count(*) FROM raw.t GROUP BY has(k)
SELECT k IN (SELECT k FROM v), count(*) FROM raw.t GROUP BY k IN (SELECT k FROM v) HAVING k IN (SELECT k FROM v) ORDER BY k IN (SELECT k FROM v)
SELECT 1 + (SELECT max(n) FROM t WHERE t.k = r.k) AS m, count(*) FROM raw.t r GROUP BY (SELECT max(n) FROM t WHERE t.k = r.k)
SELECT DISTINCT has(k) FROM raw.t ORDER BY has(k) LIMIT 1
SELECT k.has() FROM raw.t
FROM t JOIN names ON has(k)
-- Listings
SELECT name, type FROM sqlite_master WHERE name IN ('t', 'v')
SELECT get_block_size('memory'), has_table_privilege('t', 'select') FROM names
