-- Names
SELECT lake.raw.t.k, raw.t.g, t.n FROM raw.t
SELECT lake.t.k, main.t.g FROM t
SELECT main.t.k, raw.t.k FROM main.t JOIN raw.t USING (g)
SELECT main.v.k, lake.raw.v.k FROM main.v, raw.v
SELECT "a.b".k, "odd schema"."a.b".g FROM "odd schema"."a.b"
SELECT main.t FROM t
SELECT lake.main.t FROM t
SELECT t, t.k FROM t
SELECT t.* EXCLUDE (g), names.* RENAME (name AS x) FROM t, names
SELECT * EXCLUDE (main.t.g) FROM t
SELECT * EXCLUDE (raw.t.g, lake.main.t.k) FROM main.t, raw.t
SELECT * RENAME (raw.t.g AS h) FROM raw.t, main.t
SELECT raw.t.k FROM raw.t ORDER BY raw.t.n LIMIT 3
SELECT DISTINCT ON (raw.t.g) raw.t.g FROM raw.t
SELECT temp.main.temp_v.k, temp.temp_v.g FROM temp.temp_v
SELECT memory.main.mem_v.k FROM memory.main.mem_v
FROM 't'
FROM x: t
FROM raw.v x(a)
TABLE t
SELECT #1, #3 FROM t
SELECT k, k, k AS k FROM v
SELECT * FROM t, names
FROM t, t AS u(a)
FROM (t JOIN names USING (g)) j
SELECT j.name FROM (t JOIN names USING (g)) j(a, b)
FROM ((FROM t))
SELECT rowid, k FROM t
SELECT count(*) FROM t WHERE rowid < 2
SELECT * LIKE 'k%' FROM t WHERE rowid = 1
SELECT COLUMNS(lambda c: c <> 'g') FROM t WHERE rowid = 1
SELECT t FROM t JOIN names USING (g) WHERE t.rowid = 1
SELECT t.rowid, * FROM t NATURAL JOIN names
!SELECT rowid FROM v
-- Common table expressions
WITH t AS (SELECT 1 AS k) FROM t, v
WITH t AS (SELECT 1 AS k) FROM raw.v
WITH "T" AS (FROM t WHERE k = 1) FROM t
WITH a AS (FROM names), names AS (SELECT 1) FROM a, names
WITH t AS (SELECT 1 AS k) FROM query('FROM t'), query_table('t')
WITH t AS (SELECT 1 AS k) FROM query('FROM t, names')
WITH t AS (SELECT 1 AS k) FROM (DESCRIBE t)
WITH t AS (SELECT 1 AS k) SELECT max FROM (SUMMARIZE t)
WITH t AS (SELECT 1 AS k) FROM (DESCRIBE FROM t, names)
FROM (WITH t AS (SELECT 1) FROM t), t
(WITH t AS (SELECT 1 AS k) FROM t) UNION ALL SELECT k FROM t
WITH t AS (SELECT 1 AS k) FROM t UNION ALL SELECT k FROM t
WITH RECURSIVE t AS (SELECT k FROM t UNION SELECT k + 1 FROM t WHERE k < 6) FROM t
WITH RECURSIVE r(k, n) USING KEY (k) AS (SELECT k, n FROM t UNION ALL SELECT r.k, r.n + 1 FROM r, recurring.r o WHERE o.k = r.k AND r.n < 12) FROM r
CREATE VIEW memory.own_t AS FROM mem_t JOIN lake.names USING (g)
WITH mem_t AS (SELECT 1) FROM memory.own_t
CREATE TEMP TABLE scratch AS SELECT 5 AS k
CREATE TEMP VIEW over_both AS FROM scratch, names
WITH scratch AS (SELECT 1 AS k) FROM over_both
-- Joins and subqueries
FROM t POSITIONAL JOIN names
FROM t ASOF LEFT JOIN (SELECT DISTINCT k FROM raw.t) USING (k)
FROM t ANTI JOIN names USING (g)
FROM t NATURAL FULL JOIN names
FROM t RIGHT JOIN (names CROSS JOIN v) ON t.k = v.k
FROM t JOIN names JOIN v ON names.g = v.g ON t.k = v.k
FROM t, unnest([k, n]) u(x), range(k) r
FROM t LEFT JOIN LATERAL (SELECT sum(n) FROM raw.t WHERE raw.t.k = main.t.k) ON true
FROM unnest((SELECT list(k) FROM t)) WITH ORDINALITY
FROM range((SELECT max(k) FROM t))
FROM (VALUES ((SELECT max(k) FROM t)), (twice(4)))
VALUES ((SELECT max(k) FROM t), twice(1))
SELECT ARRAY(SELECT k FROM t ORDER BY k DESC), EXISTS (FROM v), NOT EXISTS (FROM names)
SELECT k FROM t WHERE k > ALL (SELECT k FROM v WHERE k < 2) AND k <> ANY (SELECT k FROM v)
SELECT k FROM t WHERE (k, g) IN (SELECT k, g FROM v) OR k NOT IN (SELECT k FROM raw.t)
SELECT k FROM t ORDER BY (SELECT min(n) FROM raw.t r WHERE r.k = t.k) LIMIT (SELECT count(*) FROM names) OFFSET (SELECT min(k) FROM t)
SELECT k FROM t ORDER BY k LIMIT 50%
SELECT k FROM t ORDER BY k FETCH FIRST 2 ROWS ONLY
SELECT CASE WHEN k = (SELECT min(k) FROM t) THEN (FROM names SELECT min(name)) END FROM t
SELECT sum(n) FILTER (k IN (FROM v SELECT k)), list(k ORDER BY (SELECT 1 FROM names LIMIT 1), k DESC) FROM t
SELECT k BETWEEN (SELECT 2) AND (SELECT max(k) FROM v), [1, 2, 3][(SELECT min(k) FROM t):] FROM t
-- Windows, groups and sets
SELECT k, sum(n) OVER (ORDER BY k ROWS BETWEEN (SELECT min(k) FROM t) PRECEDING AND CURRENT ROW EXCLUDE CURRENT ROW) FROM t
SELECT k, lag(n, 1, (SELECT max(n) FROM v)) OVER w, first_value(n IGNORE NULLS) OVER (w ROWS 1 PRECEDING) FROM t WINDOW w AS (ORDER BY k DESC NULLS FIRST)
SELECT k, list(DISTINCT g ORDER BY g) OVER (ORDER BY k GROUPS BETWEEN 1 PRECEDING AND 1 FOLLOWING), count(*) FILTER (k > 1) OVER () FROM t
SELECT k, rank(ORDER BY n DESC) OVER (), sum(k) OVER (ORDER BY k RANGE BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING) FROM t
SELECT g, k, count(*), grouping_id(g, k) FROM t GROUP BY CUBE (g, k)
SELECT g, k, count(*) FROM t GROUP BY GROUPING SETS ((g), (g), (k), ()), ROLLUP (k)
SELECT count(*) FROM t GROUP BY ()
SELECT count(*) FROM t GROUP BY ALL
SELECT count(*) AS n FROM t UNION ALL SELECT count() FROM raw.t
SELECT count(t.*), twice(count(t.*)), count(COLUMNS('k')) FROM t
SELECT percentile_disc(0.25) WITHIN GROUP (ORDER BY n DESC), mode() WITHIN GROUP (ORDER BY g) FROM t
SELECT twice(k), count(*) FROM t GROUP BY twice(k) ORDER BY twice(k)
SELECT twice(k) AS d, d + 1 FROM t WHERE d > 2
FROM t INTERSECT FROM v UNION ALL FROM t EXCEPT (FROM t ORDER BY k LIMIT 1)
FROM t EXCEPT (FROM v EXCEPT ALL FROM t WHERE k = 1)
FROM t UNION BY NAME FROM names ORDER BY ALL DESC LIMIT 3
-- Samples and stars
SELECT count(*) FROM t USING SAMPLE 2
SELECT count(*) FROM t TABLESAMPLE 2
SELECT count(*) FROM v x TABLESAMPLE reservoir(2 ROWS) REPEATABLE (1), names TABLESAMPLE 100%
SELECT count(*) FROM raw.t x(a) TABLESAMPLE (3 ROWS) WHERE a >= 0 USING SAMPLE 100% (system, 7)
SELECT count(*) FROM query_table('t') TABLESAMPLE 1
SELECT min(COLUMNS(*)), twice(max(COLUMNS('k|n'))) FROM t
SELECT COLUMNS('(k|n)') AS '\1_x' FROM t WHERE COLUMNS(['k', 'n']) > 1
SELECT twice(COLUMNS('k|n')) FROM t
SELECT coalesce(*COLUMNS(['n', 'k'])) AS c, struct_pack(*COLUMNS('k')) AS s FROM t
SELECT twice(coalesce(*COLUMNS(['n', 'k']))) AS c FROM t
!SELECT twice(UNPACK(COLUMNS('k'))) FROM t
SELECT twice((SELECT min(COLUMNS('k')) FROM t))
SELECT * SIMILAR TO '[kg]', * NOT LIKE 'k' FROM t
SELECT s.* FROM (SELECT {'a': k, 'b': g} AS s FROM t)
SELECT unnest({'a': twice(k), 'b': g}), unnest([twice(k)]) FROM t
SELECT unnest([{'a': twice(k)}], recursive := true) FROM t
SELECT {'a': twice(k)}.a, ({'a': twice(k)}).a, twice(k)::VARCHAR COLLATE nocase FROM t
-- Expressions, which must survive being printed
SELECT -k, - -k, -(-1), 2 ** -k, (-2) ** k, -1::VARCHAR::INT, ~k, k!, @k, k // 2, 1e3, 1.0, .5, 1_000, 0x1F, 1e400::VARCHAR FROM t WHERE false
SELECT 1.10, 1e-2, 100000000000000000000, -9223372036854775808, -2147483648, 'a''b', E'\n', $$x$$, x'ff', b'01', NULL, true FROM names
SELECT INTERVAL 1 DAY, INTERVAL '2' HOUR, INTERVAL (k) MONTH, DATE '2020-01-01', TIMESTAMP '2020-01-01' AT TIME ZONE 'UTC' IS NULL FROM t
SELECT g LIKE 'a' ESCAPE '\', g NOT ILIKE 'A', g ~ 'a', g !~ 'a', g GLOB '*', g ^@ 'a', g IS NOT NULL, k IS NOT DISTINCT FROM n, (k > 1) IS TRUE, k NOT BETWEEN 1 AND 2 FROM t
SELECT [k, n][1], [k, n][:1], [k, n][::-1], [k, n][1:-:2], MAP {k: g}, ARRAY[k], (k, g), row(k), k IN [1], 'a' IN g FROM t
SELECT [x + k FOR x, i IN [1, 2] IF i > 1], list_reduce([1, k], lambda a, b: a + b), '{"a":1}'::JSON -> 'a', '{"a":1}' ->> '$.a' FROM t
SELECT k::DECIMAL(9, 2), TRY_CAST(g AS INT), try(g::INT), [k]::INT[1], {'a b': k}::STRUCT("a b" TEXT), 'a'::ENUM('a', 'b''c'), k::UNION(i INT), k::VARIANT IS NULL FROM t
SELECT trim(LEADING 'a' FROM g), position('a' IN g), substring(g FOR 1), overlay(g PLACING 'x' FROM 1), if(k > 1, 1, 0), nullif(k, 1), ifnull(n, 0) FROM t
SELECT k AS "select", g AS "a""b", n AS "É", x: k FROM t "order"
SELECT current_schema(), current_database(), current_schema, current_catalog FROM names
SELECT (k = 1) = (n = 10), (NOT (k = 1)) IS NULL, (k IN (1, 2)) IN (true), (g COLLATE nocase) = 'A', (g || 'x')[1:1], (g || 'x') COLLATE nocase FROM t
-- Functions that take tables
FROM query_table(raw.t)
FROM query_table('"odd schema"."a.b"')
FROM query_table(concat_ws('.', 'lake', 'raw', lower('T')))
FROM query_table(getvariable('wanted')) x(a)
FROM query_table([t, raw.t])
FROM query_table(['t', 'names', 'memory.mem_t'], true)
FROM query_table(list_transform(['t', 'v'], lambda x: 'raw.' || x))
FROM query_table('t'), query_table('names')
SELECT unnamed_subquery.k FROM query_table('t')
FROM query_table('temp_v')
FROM system.main.query_table('t')
FROM query('SELECT k, k FROM t -- both')
FROM query('FROM t;')
FROM query(format('FROM query_table(''{}'')', 'raw.t'))
FROM query('DESCRIBE t')
CREATE MACRO raw_name(x) AS 'raw.' || x
FROM query_table(raw_name('t'))
FROM json_execute_serialized_sql(json_serialize_sql('FROM lake.t'))
FROM histogram_values(raw.t, k, bin_count := 2)
FROM histogram('ra' || 'w.t', g)
FROM histogram_values(source := v, col_name := twice(k))
FROM summary((FROM t))
CALL query_table('t')
!FROM query_table('nope')
!FROM query_table(['t', 'names'])
!FROM query_table(NULL)
!FROM query_table([]::VARCHAR[])
!FROM query_table('a"b')
!FROM query('FROM t; FROM t')
!FROM query('DROP TABLE t')
!FROM query('')
-- Descriptions
CREATE TABLE strict (a INT NOT NULL, b VARCHAR DEFAULT 'x', c STRUCT("d e" INT)[])
DESCRIBE strict
DESCRIBE lake.raw.t
DESC raw.v
SHOW raw.t
SHOW temp_v
SHOW threads
DESCRIBE TABLE t
DESCRIBE SELECT a, b, a + 1 FROM strict
DESCRIBE SELECT twice(k), count(*) FROM t GROUP BY ALL
DESCRIBE FROM above(1)
DESCRIBE 't'
SUMMARIZE names
SUMMARIZE raw.v
SUMMARIZE SELECT twice(k) FROM t
FROM pragma_table_info('raw.t')
FROM pragma_table_info('raw.v')
FROM pragma_show('strict')
PRAGMA table_info('v')
SHOW TABLES
SHOW TABLES FROM raw
SHOW TABLES FROM lake.raw
SHOW DATABASES
SELECT table_schema, table_name, table_type FROM information_schema.tables WHERE table_catalog = 'lake'
SELECT table_name, column_name, data_type FROM information_schema.columns WHERE table_schema = 'raw'
SELECT table_name, column_name, data_type FROM information_schema.columns WHERE table_catalog IN ('temp', 'memory')
SHOW ALL TABLES
-- Variables, parameters and temporary objects
SET VARIABLE most = (SELECT max(k) FROM raw.t)
SET VARIABLE columns = (SELECT list(column_name) FROM (DESCRIBE names))
SELECT COLUMNS(getvariable('columns')), getvariable('most') FROM names
PREPARE one AS FROM query_table($1) WHERE k = $2
EXECUTE one('raw.t', 2)
PREPARE other AS SELECT twice(k) AS d FROM above(?) LIMIT ?
EXECUTE other(3, 5)
CREATE TEMP TABLE names AS SELECT 'a' AS g, 'temporary' AS name
CREATE TEMP VIEW early AS FROM names
CREATE VIEW named AS FROM names
FROM names, main.names m, lake.names l
FROM named
DROP TABLE names
FROM early
FROM named
CREATE TEMP VIEW pg_mine AS FROM t
FROM pg_mine
CREATE TABLE duckdb_tables AS SELECT 1 AS mine
FROM duckdb_tables
USE raw
FROM t, names
FROM temp_v
SELECT twice(k) FROM above()
USE memory
FROM lake.v, mem_t
FROM lake.raw.above(3)
FROM lake.rows_of('mem_t')
SET search_path = 'memory.main,lake.raw'
FROM t, mem_t
