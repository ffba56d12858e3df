-- Correct queries. A line such as "-- random" says why those after it cannot be compared.
-- compared
SELECT k, count(*), sum(id), min(text), max(day) FROM facts GROUP BY k;
SELECT count(DISTINCT text), count(DISTINCT k), count(maybe) FROM facts;
SELECT k, flag, sum(money), avg(money) FROM facts GROUP BY ROLLUP (k, flag);
SELECT k % 3, flag, grouping_id(), count(*) FROM facts GROUP BY CUBE (k % 3, flag);
SELECT k, sum(real), avg(real), stddev(real), corr(real, id) FROM facts GROUP BY k;
SELECT sum(real) / count(*), sum(small), avg(id), 100 * sum(real) FILTER (WHERE flag) / sum(real) FROM facts;
SELECT odd, count(*) FROM facts GROUP BY odd;
SELECT k, min(odd), max(odd), sum(odd) FROM facts GROUP BY k;
SELECT DISTINCT odd, array(odd), named_struct('o', odd) FROM facts;
SELECT k, sum(huge), max(huge), percentile(id, 0.5), bit_xor(id), bool_or(flag) FROM facts GROUP BY k;
SELECT nested, count(*) FROM facts GROUP BY nested;
SELECT id, list, nested, pairs, raw, moment FROM (SELECT /*+ REPARTITION(5, k) */ * FROM facts) WHERE id % 7 = 0;
SELECT item, count(*) FROM facts LATERAL VIEW explode(list) AS item GROUP BY item;
SELECT id, transform(list, x -> x + k), aggregate(list, 0L, (a, x) -> a + x) FROM facts WHERE k = 3;
SELECT /*+ MERGE(a) */ a.k, b.text FROM facts a JOIN facts b ON a.id = b.id;
SELECT /*+ SHUFFLE_HASH(b) */ a.id, b.money FROM facts a LEFT JOIN facts b ON a.maybe = b.id;
SELECT a.id, b.id FROM facts a FULL JOIN hot b ON a.id = b.id + 3000;
SELECT /*+ MERGE(h) */ h.id, f.text FROM hot h JOIN facts f ON h.k = f.id;
SELECT /*+ BROADCAST(f) */ f.k, count(*) FROM hot h JOIN facts f ON h.k = f.id GROUP BY f.k;
SELECT f.id FROM facts f JOIN (SELECT k FROM facts WHERE id % 5000 = 1 GROUP BY k) few ON f.k = few.k;
SELECT id FROM facts WHERE id IN (SELECT k FROM hot);
SELECT id FROM facts f WHERE NOT EXISTS (SELECT 1 FROM hot h WHERE h.k = f.id);
SELECT id, (SELECT max(k) FROM hot), (SELECT max(k) FROM hot) + 1 FROM facts WHERE id > (SELECT avg(money) FROM facts);
SELECT id, (SELECT count(*) FROM hot h WHERE h.k = f.id) FROM facts f WHERE k = 1;
SELECT a.k, b.k FROM (SELECT DISTINCT k FROM facts) a JOIN (SELECT DISTINCT k FROM facts) b ON a.k < b.k;
WITH totals AS (SELECT k, sum(id) AS s FROM facts GROUP BY k) SELECT a.k, b.s FROM totals a JOIN totals b ON a.k = b.k + 1;
SELECT k FROM facts UNION SELECT k FROM hot;
SELECT k, count(*) FROM facts GROUP BY k UNION ALL SELECT k, count(*) FROM hot GROUP BY k;
SELECT id FROM facts INTERSECT SELECT k FROM hot;
SELECT k FROM hot EXCEPT ALL SELECT k FROM facts;
SELECT id, rank() OVER (PARTITION BY k ORDER BY text), sum(id) OVER (PARTITION BY k ORDER BY text) FROM facts;
SELECT id, real / sum(real) OVER (PARTITION BY k) FROM facts;
SELECT * FROM (SELECT k, flag, id FROM facts) PIVOT (sum(id) FOR flag IN (true, false));
SELECT id, text FROM facts ORDER BY text, id;
SELECT k, count(*) AS n FROM facts GROUP BY k ORDER BY n, k;
SELECT id, k FROM facts ORDER BY k DESC LIMIT 70;
SELECT k, sum(real) AS total FROM facts GROUP BY k ORDER BY total DESC LIMIT 5;
SELECT count(*) FROM (SELECT k, count(*) FROM facts WHERE id * id < 0 GROUP BY k);
SELECT count(*), sum(id) FROM (SELECT /*+ REPARTITION(201) */ * FROM facts);
SELECT name, count(*) FROM facts JOIN VALUES (1, 'one'), (2, NULL) AS names(k, name) USING (k) GROUP BY name;
SELECT date_trunc('month', moment), CASE WHEN flag THEN upper(text) ELSE substr(text, 2) END, count(*) FROM facts GROUP BY 1, 2;
SELECT k, count(nullif(id, 7)) FROM facts WHERE id BETWEEN 5 AND 900 AND text NOT LIKE '%1_' GROUP BY k;
/* write */ SELECT /*+ REPARTITION(7) */ * FROM facts;
/* write */ SELECT text, sum(real) FROM facts GROUP BY text;
/* write */ SELECT id, text FROM facts ORDER BY text LIMIT 20;
INSERT OVERWRITE TABLE summary SELECT text, count(*), k % 3 FROM facts GROUP BY text, k % 3;
SELECT k, max(real), sum(real), round(min(real), 1) FROM facts GROUP BY k;
SELECT k, max(real) AS x FROM facts GROUP BY k UNION ALL SELECT k, sum(real) FROM facts GROUP BY k;
WITH sums AS (SELECT k, max(real) AS m, sum(real) AS s FROM facts GROUP BY k) SELECT a.m, b.s FROM sums a JOIN sums b ON a.k = b.k;
SELECT * FROM (SELECT k, max(real) AS m, sum(real) AS s FROM facts GROUP BY k) UNPIVOT INCLUDE NULLS (v FOR name IN (m, s));
SELECT k, (SELECT sum(real) FROM facts f WHERE f.k = h.k), sin(k) FROM (SELECT DISTINCT k FROM hot) h;
-- time_dependent
SELECT k, count(*) FROM facts WHERE moment < current_timestamp() GROUP BY k;
SELECT count(*) FROM facts WHERE day < CAST('today' AS DATE);
-- random
SELECT count(*) FROM facts WHERE rand() < 2;
SELECT count(*) FROM facts TABLESAMPLE (50 PERCENT) REPEATABLE (1);
-- order_dependent
SELECT k, first(id) FROM facts GROUP BY k;
SELECT k, collect_list(id) FROM facts GROUP BY k;
SELECT sum(id) FROM (SELECT /*+ REPARTITION(3) */ * FROM facts LIMIT 10);
SELECT id, row_number() OVER (PARTITION BY k ORDER BY flag) FROM facts;
SELECT id, sum(id) OVER (PARTITION BY k ORDER BY flag ROWS 1 PRECEDING) FROM facts;
SELECT id FROM facts ORDER BY k LIMIT 10;
-- rounding
SELECT k, CAST(sum(real) AS STRING) FROM facts GROUP BY k;
WITH sums AS (SELECT k, sum(real) AS s FROM facts GROUP BY k) SELECT k FROM sums WHERE s > (SELECT avg(s) FROM sums);
-- cached_input
SELECT k, count(*) FROM kept GROUP BY k;
