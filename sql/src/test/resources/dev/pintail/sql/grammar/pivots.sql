PIVOT t ON g
PIVOT t ON g USING sum(n)
PIVOT_WIDER raw.t ON g USING sum(n) GROUP BY k ORDER BY k LIMIT 2
PIVOT t ON g, k USING sum(n) AS total, count(*)
PIVOT t ON g || '_' || k USING first(n)
PIVOT t ON (g, k) USING sum(n)
PIVOT t ON g IN ('a' AS first, b), k USING sum(n)
PIVOT t ON g NOT IN ('a') USING sum(n)
PIVOT t ON k = 1 OR g IN ('b') USING sum(n)
PIVOT t ON CASE WHEN k > 2 THEN 'big' ELSE 'small' END USING sum(n) GROUP BY g
PIVOT t ON g IN (SELECT g FROM names ORDER BY g DESC) USING sum(n)
PIVOT t ON k IN (SELECT DISTINCT k FROM raw.t WHERE k < 3 ORDER BY 1) USING sum(n)
PIVOT t ON g IN (SELECT g FROM (PIVOT names ON name) ORDER BY g) USING sum(n)
PIVOT t ON twice(k) USING sum(twice(n)), max(n)
PIVOT t ON g IN ('a') USING sum(twice(n))
PIVOT t ON g IN ('a', NULL) USING sum(n) + 1
PIVOT t USING sum(n) GROUP BY g
PIVOT t USING sum(twice(n))
PIVOT t GROUP BY g
PIVOT t AS x ON g USING sum(n)
PIVOT t x(a, b, c) ON b USING sum(c)
PIVOT (FROM t WHERE false) ON g USING sum(n)
PIVOT (SELECT name, n FROM t, names WHERE t.g = names.g) ON name USING sum(n)
PIVOT t JOIN names USING (g) ON name USING sum(n)
PIVOT t JOIN names m(h, name) ON g = h ON name USING sum(n)
PIVOT t NATURAL LEFT JOIN names ON name USING sum(n)
PIVOT t CROSS JOIN (SELECT name FROM names) ON name USING sum(n)
PIVOT t JOIN "odd schema"."a.b" o(a, b, c) ON k = a ON b USING sum(n)
PIVOT v ON g USING sum(n)
PIVOT temp_v ON g USING sum(n)
PIVOT memory.mem_t ON g USING sum(n)
PIVOT above(1) ON g USING sum(n)
PIVOT query_table('raw.t') ON g USING sum(n)
PIVOT (PIVOT raw.t ON g USING count(*) GROUP BY k) ON a USING sum(b)
PIVOT (VALUES (1, 'x'), (2, 'y')) w(a, b) ON b USING sum(a)
WITH t AS (SELECT 'z' AS g, k FROM t) PIVOT t ON g USING sum(k)
WITH p AS (PIVOT t ON g USING sum(n)) PIVOT p ON k USING sum(a)
PIVOT raw.t ON n - 1 USING sum(k) GROUP BY g
WITH t(g, n) AS MATERIALIZED (SELECT 'q', 1) PIVOT t ON g USING sum(n)
FROM (PIVOT t ON g USING sum(n)) p JOIN raw.t USING (k) WHERE p.a > 10
SELECT (SELECT max(a) FROM (PIVOT t ON g USING sum(n))) AS most
SELECT (SELECT max(a) FROM (PIVOT t ON g IN ('a') USING sum(n)))
(PIVOT t ON g USING sum(n)) UNION ALL BY NAME (PIVOT raw.t ON g USING sum(n))
SELECT extract(year FROM DATE '2020-01-01') AS y, * FROM (PIVOT t ON g) WHERE k IS DISTINCT FROM a
FROM t PIVOT (sum(n) FOR g IN ('a', 'b')) p
FROM t PIVOT (sum(n) AS s, max(twice(n)) FOR g IN ('a', 'b') k IN (1, 2))
FROM t PIVOT (sum(n) FOR g IN ('a') GROUP BY k) p(x, y) JOIN (PIVOT names ON name) ON true
FROM names JOIN t PIVOT (sum(n) FOR g IN ('a')) p ON k = 1, (PIVOT v ON g USING sum(n))
FROM t PIVOT (sum(n) FOR g IN ('a', 'b')) UNPIVOT (total FOR letter IN (a, b))
FROM t JOIN names USING (g) PIVOT (sum(n) FOR g IN ('a'))
FROM t PIVOT (sum(n) FOR k IN (1, 2.5, -3 AS d)) LIMIT 0
UNPIVOT t ON k, n
PIVOT_LONGER t ON k AS key, n INTO NAME what VALUE "how much"
UNPIVOT t ON COLUMNS(* EXCLUDE (g))
UNPIVOT t ON * EXCLUDE (g)
UNPIVOT t ON k::VARCHAR, g
UNPIVOT t ON twice(k), n
UNPIVOT t ON (k, n) AS pair INTO NAME what VALUE x, y
FROM t UNPIVOT INCLUDE NULLS (x FOR y IN (k, n))
FROM raw.t UNPIVOT ((x, y) FOR z IN ((k, n) AS one, (n, k) AS other))
UNPIVOT (PIVOT t ON g USING sum(n)) ON COLUMNS(* EXCLUDE (k))
DESCRIBE PIVOT t ON g USING sum(n)
SELECT column_name, max FROM (SUMMARIZE PIVOT t ON g USING sum(n))
CREATE TYPE memory.letters AS ENUM ('b', 'a')
CREATE TEMP TYPE letters AS ENUM ('b', 'a')
PIVOT t ON g IN letters, k USING sum(n)
CREATE TABLE wide AS PIVOT t ON g USING max(n)
INSERT INTO wide PIVOT v ON coalesce(g, 'b') USING max(n)
FROM wide
CREATE TEMP TABLE temp_wide AS PIVOT t ON g USING sum(n)
INSERT INTO temp_wide BY NAME PIVOT v ON g USING sum(n)
FROM temp_wide
CREATE VIEW pivoted AS PIVOT t ON g IN ('a', 'b') USING sum(n)
FROM pivoted
CREATE MACRO pivot_of(name) AS TABLE PIVOT (FROM query_table(name)) ON g IN ('a', 'b') USING sum(n)
FROM pivot_of('raw.t')
SET VARIABLE widest = (SELECT max(a) FROM (PIVOT t ON g IN ('a') USING sum(n)))
SELECT getvariable('widest')
!CREATE VIEW unknown_columns AS PIVOT t ON g
!CREATE MACRO unknown_columns() AS TABLE PIVOT t ON g
!PIVOT t ON nope
!PIVOT nope ON g
!PIVOT t ON g USING nope(n)
