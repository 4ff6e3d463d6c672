-- A tour of Pintail. Run it with: ./pintail -f examples/tour.sql
-- It keeps a lake in the working directory, which you can then explore:
--   ./pintail sqlite:pintail-tour.sqlite

-- The metadata goes into a SQLite file, and the Parquet files into a folder beside it.
ATTACH 'ducklake:sqlite:pintail-tour.sqlite' AS lake;
USE lake;

-- Start afresh, in case the tour has run here before.
DROP VIEW IF EXISTS busiest_stations;
DROP TABLE IF EXISTS rides;
DROP TABLE IF EXISTS stations;

SELECT '1. Create tables and load 100,000 rides' AS step;

CREATE TABLE stations (id INTEGER NOT NULL, name VARCHAR NOT NULL, docks INTEGER DEFAULT 20);
INSERT INTO stations VALUES (1, 'Harbour', 30), (2, 'Old Town', 24), (3, 'Université', 40), (4, '東京駅', 16);

CREATE TABLE rides AS
SELECT i AS id,
       (1 + i * i % 7 % 4)::INTEGER AS station_id,
       TIMESTAMP '2025-01-01' + INTERVAL (i) MINUTE AS started,
       (2 + i % 9 * 0.5)::DECIMAL(6, 2) AS fare
FROM range(100000) AS generated(i);

-- Each commit is a snapshot. Remember this one, to come back to it.
SET VARIABLE loaded = (SELECT id::BIGINT FROM lake.current_snapshot());

SELECT '2. Small commits go into the catalog, and write no file' AS step;

INSERT INTO rides VALUES (100000, 4, '2025-03-12 08:00', 3.50);
INSERT INTO rides VALUES (100001, 4, '2025-03-12 08:05', 2.00);
SELECT table_name, file_count FROM lake.table_info() ORDER BY table_name;

SELECT '3. Update, delete and merge' AS step;

UPDATE rides SET fare = 0 WHERE id = 42;
DELETE FROM rides WHERE id IN (7, 8);
MERGE INTO stations
USING (VALUES (2, 'Old Town', 36), (5, 'Airport', 50)) AS news(id, name, docks)
ON stations.id = news.id
WHEN MATCHED THEN UPDATE SET docks = news.docks
WHEN NOT MATCHED THEN INSERT VALUES (news.id, news.name, news.docks);

SELECT '4. The change feed lists what happened since the load' AS step;

SET VARIABLE changed = (SELECT id::BIGINT FROM lake.current_snapshot());
SELECT change_type, id, fare
FROM lake.table_changes('rides', getvariable('loaded') + 1, getvariable('changed'))
ORDER BY snapshot_id, id, change_type DESC;

SELECT '5. A transaction changes two tables in one snapshot' AS step;

BEGIN;
CALL lake.set_commit_message('tour', 'Close the Harbour station');
UPDATE rides SET station_id = 5 WHERE station_id = 1;
DELETE FROM stations WHERE id = 1;
COMMIT;
SELECT author, commit_message FROM lake.snapshots() ORDER BY snapshot_id DESC LIMIT 1;

SELECT '6. Query it with the SQL of DuckDB' AS step;

CREATE VIEW busiest_stations AS
SELECT name, count(*) AS rides, sum(fare) AS takings
FROM rides JOIN stations ON stations.id = rides.station_id
GROUP BY name;
FROM busiest_stations ORDER BY rides DESC, name;

SELECT '7. Change the schema and the partitioning, with no file rewritten' AS step;

ALTER TABLE rides ADD COLUMN electric BOOLEAN DEFAULT false;
ALTER TABLE rides RENAME COLUMN fare TO price;
ALTER TABLE rides SET PARTITIONED BY (month(started));
INSERT INTO rides
SELECT 200000 + i, 5, TIMESTAMP '2025-04-01' + INTERVAL (i) HOUR, 4.00, true
FROM range(1000) AS generated(i);
SELECT monthname(started) AS month, electric, count(*) AS rides, sum(price) AS takings
FROM rides GROUP BY ALL ORDER BY min(started);

SELECT '8. Travel back to the load' AS step;

SELECT 'then' AS time, count(*) AS rides, sum(fare) AS takings
FROM rides AT (VERSION => getvariable('loaded'))
UNION ALL
SELECT 'now', count(*), sum(price) FROM rides
ORDER BY time DESC;

SELECT '9. Maintain: flush small commits, compact, and drop the history' AS step;

SELECT table_name, sum(rows_flushed) AS rows_flushed
FROM ducklake_flush_inlined_data('lake') WHERE table_name = 'rides' GROUP BY ALL;
SELECT count(*) AS groups_rewritten FROM ducklake_rewrite_data_files('lake', delete_threshold => 0.1);
SELECT count(*) AS groups_merged FROM ducklake_merge_adjacent_files('lake');
SELECT count(*) AS snapshots_expired FROM ducklake_expire_snapshots('lake', older_than => now());
SELECT count(*) AS files_deleted FROM ducklake_cleanup_old_files('lake', cleanup_all => true);

SELECT count(*) AS rides, sum(price) AS takings FROM rides;
