-- Calls
SELECT twice(k), k.twice(), main.twice(k), lake.twice(k), lake.main.twice(x := k), twice(twice(k)) FROM t
CREATE MACRO total(x) AS sum(x)
SELECT total(n), total(twice(n)) FROM t
SELECT total(n) OVER (ORDER BY k) FROM t
CREATE MACRO most(h) AS (SELECT max(n) FROM t WHERE g = h)
SELECT most(g), most('a') FROM names
CREATE MACRO count_of(name) AS (SELECT count(*) FROM query_table(name))
SELECT count_of('raw.t'), count_of('v')
CREATE MACRO in_raw(name, prefix := 'raw.') AS TABLE FROM rows_of(prefix || name)
FROM in_raw('t')
FROM in_raw(v, prefix := 'main.')
FROM in_raw(name := 't')
CREATE MACRO both_of(a, b) AS TABLE FROM query_table([a, b])
FROM both_of('t', raw.t)
CREATE MACRO ask(k) AS TABLE FROM query('SELECT k FROM t WHERE k > ' || k)
FROM ask(2)
CREATE MACRO pick(name, col) AS TABLE SELECT COLUMNS(col) FROM query_table(name)
FROM pick('raw.t', 'g')
CREATE MACRO described(name) AS TABLE SELECT column_name FROM (DESCRIBE FROM query_table(name))
FROM described('raw.t')
CREATE MACRO bins(name, most) AS TABLE FROM histogram_values(name, k, bin_count := most)
FROM bins('raw.t', 2)
CREATE MACRO either(name VARCHAR) AS TABLE (FROM query_table(name)), (k INT) AS TABLE (SELECT k AS one), (a, b) AS TABLE FROM query_table(a || b)
FROM either('t'), either(1), either('raw.', 't') x
FROM t, above(t.k) a
!FROM rows_of('nope')
!FROM rows_of()
!FROM rows_of('t', 'v')
!SELECT twice(1, 2)
!SELECT twice('a')
!SELECT twicee(1)
!SELECT above(1)
!FROM twice(1)
!SELECT twice(DISTINCT k) FROM t
-- A parameter that is named like a column stays out of the views and tables that the body reads.
CREATE MACRO like_columns(k, g, n, filename, s, file_row_number, text, name) AS TABLE FROM query_table(name) UNION ALL FROM raw.t UNION ALL FROM t
FROM like_columns(7, 'z', 7, 7, 7, 7, 7, 'raw.v')
-- Columns are named after the arguments.
CREATE MACRO echo(a) AS TABLE SELECT a, a + 1, twice(a) FROM names
CREATE TEMP MACRO temp_echo(a) AS TABLE SELECT a
FROM echo(1), echo(twice(2)), temp_echo(twice(3)), temp_echo((SELECT max(k) FROM t))
-- A body sees the common table expressions of its caller.
CREATE MACRO all_t() AS TABLE FROM t JOIN names USING (g)
CREATE MACRO through() AS TABLE FROM all_t()
CREATE MACRO top() AS (SELECT max(k) FROM t)
WITH t AS (SELECT 'a' AS g, 99 AS k) FROM all_t()
WITH t AS (SELECT 'a' AS g, 99 AS k) FROM through()
WITH t AS (SELECT 'a' AS g, 99 AS k) SELECT top()
WITH mine AS (FROM t WHERE k = 1) FROM temp_rows('mine'), names
-- Defaults
CREATE MACRO defaults(a := NULL, b := [1, NULL], c := {'x': 'it''s'}, d := NULL::DATE, e := 'NULL', f := MAP {1: 2}, g := 1.50, h := INTERVAL 1 DAY) AS TABLE SELECT {'a': a, 'b': b, 'c': c, 'd': d, 'e': e, 'f': f, 'g': g, 'h': h} AS given
FROM defaults()
CREATE TEMP MACRO late_default(name, least := 2) AS TABLE FROM query_table(name) WHERE k >= least
FROM late_default('raw.t')
-- Macros outside the lake
CREATE MACRO memory.mem_rows(name) AS TABLE FROM query_table(name)
FROM memory.mem_rows('raw.t')
CREATE MACRO memory.mem_top() AS (SELECT max(k) FROM lake.raw.t)
SELECT memory.mem_top(), memory.main.mem_top()
CREATE TEMP MACRO inner_one() AS 1
CREATE TEMP MACRO outer_one(x := 5) AS inner_one() + x
CREATE OR REPLACE TEMP MACRO inner_one() AS (SELECT count(*) FROM t)
SELECT outer_one(), temp.outer_one(1), temp.main.inner_one()
CREATE TEMP MACRO twice(x) AS 'temporary'
SELECT twice(1), main.twice(1), lake.twice(1)
DROP MACRO twice
SELECT twice(1)
CREATE TEMP MACRO diff(a) AS TABLE SELECT a AS mine
CREATE MACRO log(a) AS TABLE SELECT a AS mine
CREATE TEMP MACRO snapshots() AS TABLE SELECT 1 AS mine
FROM diff(1), log(2) l, snapshots() s
-- Macros that are named like built-ins
CREATE VIEW shouted AS SELECT upper(g) FROM t
CREATE TEMP VIEW temp_shouted AS SELECT upper('a')
CREATE TEMP MACRO shout(x) AS upper(x)
CREATE TEMP MACRO upper(x, y := '!') AS x || y
SELECT upper(g), g.upper(), main.upper(g), system.main.upper(g), temp.upper(g, y := '?'), shout(g) FROM t
FROM shouted, temp_shouted
SELECT function_name, parameters FROM duckdb_functions() WHERE database_name = 'temp' AND function_name LIKE '%upper'
!CREATE TEMP MACRO upper(x) AS 1
CREATE TEMP MACRO IF NOT EXISTS upper(x) AS 1
BEGIN
DROP MACRO upper
SELECT upper('a')
ROLLBACK
SELECT upper('a')
DROP FUNCTION IF EXISTS temp.main.upper
FROM shouted, temp_shouted
CREATE TEMP MACRO "+"(a, b) AS a * b
CREATE MACRO "||"(a, b) AS concat(b, a)
CREATE TEMP MACRO count_star() AS 42
CREATE MACRO list_value(a) AS 'list'
SELECT k + 5, g || 'x', [k] FROM t
SELECT count(*) FROM t
DROP MACRO "+"
DROP MACRO "||"
DROP MACRO count_star
DROP MACRO list_value
CREATE TEMP MACRO range(n) AS TABLE SELECT n AS mine
CREATE TEMP MACRO query_table(n) AS TABLE SELECT n AS mine
CREATE MACRO read_parquet(n) AS TABLE SELECT n AS mine
CREATE TEMP MACRO duckdb_tables() AS TABLE SELECT 1 AS mine
FROM range(3), query_table('t') q, read_parquet('x') p, duckdb_tables() d, raw.t
SELECT range(2)
DROP MACRO TABLE range
FROM range(2)
USE memory
CREATE MACRO year(d) AS 'mine'
CREATE VIEW years AS SELECT year(DATE '2020-01-01')
SELECT year(DATE '2020-01-01'), count(*) FROM lake.raw.t
USE lake
SELECT year(DATE '2020-01-01'), memory.year(1)
FROM memory.years
CREATE TEMP MACRO lower(x) AS lower(x)
!SELECT lower('A')
