-- The objects that the other scripts read. Each line is one statement, run on a lake and on plain DuckDB.
CREATE SCHEMA raw
CREATE SCHEMA "odd schema"
CREATE TABLE t AS FROM (VALUES (1, 'a', 10), (2, 'b', 20), (3, 'a', 30), (4, NULL, NULL)) v(k, g, n)
CREATE TABLE raw.t AS SELECT (i % 6)::INT AS k, chr(97 + (i % 3)::INT) AS g, i::INT AS n FROM range(12) r(i)
INSERT INTO raw.t SELECT (i + 6)::INT, 'b', i::INT FROM range(11) r(i)
DELETE FROM raw.t WHERE k > 7
CREATE TABLE "odd schema"."a.b" AS FROM t WHERE k < 3
CREATE TABLE names AS FROM (VALUES ('a', 'ant'), ('b', 'bee')) v(g, name)
CREATE TABLE memory.mem_t AS FROM t
CREATE VIEW v AS FROM t WHERE k <> 2
CREATE VIEW raw.v (k, g) AS SELECT k + 0, g, n FROM t
CREATE TEMP VIEW temp_v AS FROM raw.t
CREATE VIEW memory.mem_v AS FROM lake.main.v
CREATE MACRO twice(x) AS x * 2
CREATE MACRO rows_of(name) AS TABLE FROM query_table(name)
CREATE TEMP MACRO temp_rows(name) AS TABLE FROM rows_of(name)
CREATE MACRO above(n) AS TABLE FROM lake.main.v WHERE k > n
CREATE MACRO raw.above(k := 0) AS TABLE FROM lake.raw.t x WHERE x.k > k
SET VARIABLE wanted = 'lake.raw.t'
