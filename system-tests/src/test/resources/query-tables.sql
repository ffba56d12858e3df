INSERT OVERWRITE DIRECTORY 'DATA/facts' USING parquet
SELECT id, id % 100 AS k, concat('t', id % 777) AS text, id % 3 = 0 AS flag, IF(id % 5 = 0, NULL, id) AS maybe,
  sqrt(id) * 1.1 AS real, CAST(id / 7 AS FLOAT) AS small, CAST(id / 3 AS DECIMAL(12, 2)) AS money,
  CAST(id AS DECIMAL(30, 4)) * 1000000000000000 AS huge, date_add(DATE '2020-01-01', CAST(id % 400 AS INT)) AS day,
  timestamp_seconds(1600000000 + id * 1000) AS moment, CAST(concat('b', id) AS BINARY) AS raw,
  element_at(array(DOUBLE('NaN'), DOUBLE('-0.0'), 0D, DOUBLE('-inf'), 1.5D, NULL, 2D), CAST(id % 7 + 1 AS INT)) AS odd,
  array(id % 3, id % 5) AS list, named_struct('a', id % 4, 'b', array(concat('n', id % 2))) AS nested,
  map('x', id / 2, 'y', NULL) AS pairs
FROM range(0, 6000, 1, 6);
CREATE TEMP VIEW facts USING parquet OPTIONS (path 'DATA/facts');
INSERT OVERWRITE DIRECTORY 'DATA/hot' USING parquet SELECT id, IF(id % 20 = 0, id, 1) AS k FROM range(0, 30000, 1, 4);
CREATE TEMP VIEW hot USING parquet OPTIONS (path 'DATA/hot');
CREATE TABLE summary (text STRING, n BIGINT, part BIGINT) USING parquet PARTITIONED BY (part) LOCATION 'DATA/summary';
CACHE TABLE kept AS SELECT k FROM facts WHERE id % 11 = 4;
SET spark.sql.autoBroadcastJoinThreshold=-1;
SET spark.sql.adaptive.autoBroadcastJoinThreshold=1k;
SET spark.sql.adaptive.skewJoin.skewedPartitionThresholdInBytes=16k;
SET spark.sql.adaptive.advisoryPartitionSizeInBytes=16k;
