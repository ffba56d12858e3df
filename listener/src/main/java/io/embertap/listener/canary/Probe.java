package io.embertap.listener.canary;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.LongUnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/** A query over made-up rows, with the answer that plain Java works out for it. Each answer is one row of numbers. */
final class Probe {
    /** A transport that zeroes one of its two partial sums gives 1 or 10, with the right row counts and sizes. */
    static final Probe AVERAGE =
            new Probe("the average of 1 and 10", "SELECT avg(1 + 9 * id) FROM range(0, 2, 1, 2)", "5.5");

    private static final int ROWS_PER_TASK = 25_000;
    private static final int GROUPS = 10_007;

    /** Past 200 partitions, Spark writes a shuffle in another way. */
    private static final int MANY_PARTITIONS = 201;

    private static final String PADDING = "the quick brown fox jumps over the lazy dog and back again";

    final String name;
    final String sql;
    final String expected;

    Probe(String name, String sql, String expected) {
        this.name = name;
        this.sql = sql;
        this.expected = expected;
    }

    /** Each round has other rows, so that a buffer left over from the last cannot give the right answer. */
    static List<Probe> round(int round, int tasks) {
        Ids ids = new Ids(1 + (round % 1000) * 1_000_003L, tasks);
        return Arrays.asList(mixedTypes(ids), joinAndGroups(ids), rangesAndWindow(ids), smallBlocks(ids));
    }

    /** Engines differ in the scale and type of a sum, which must not count. */
    static String answer(Stream<? extends @Nullable Object> numbers) {
        return numbers.map(Probe::plain).collect(Collectors.joining(", "));
    }

    private static String plain(@Nullable Object number) {
        try {
            return new BigDecimal(String.valueOf(number)).stripTrailingZeros().toPlainString();
        } catch (NumberFormatException nullOrNaN) {
            return String.valueOf(number);
        }
    }

    private static Probe mixedTypes(Ids ids) {
        return new Probe(
                "rows of mixed types, partitioned by hash",
                sql(
                        "SELECT count(*), sum(id), sum(crc32(CAST(text AS BINARY)) * (id %% 7 + 1)), sum(whole),"
                                + " sum(price), sum(sparse), sum(pair[0] * pair[1]) FROM (SELECT /*+ REPARTITION(%d, id) */ id,"
                                + " concat(CAST(id AS STRING), substring('%s', 1, CAST(id %% 59 AS INT))) AS text,"
                                + " CAST(id %% 1000 AS DOUBLE) AS whole, CAST(id %% 9973 AS DECIMAL(12, 2)) AS price,"
                                + " IF(id %% 3 = 0, NULL, id %% 101) AS sparse, array(id %% 13 + 1, id %% 17 + 1) AS pair"
                                + " FROM %s)",
                        ids.tasks, PADDING, ids.table()),
                answer(Stream.of(
                        ids.sum(id -> 1),
                        ids.sum(id -> id),
                        ids.sum(id -> crc32(id + PADDING.substring(0, (int) (id % 59))) * (id % 7 + 1)),
                        ids.sum(id -> id % 1000),
                        ids.sum(id -> id % 9973),
                        ids.sum(id -> id % 3 == 0 ? 0 : id % 101),
                        ids.sum(id -> (id % 13 + 1) * (id % 17 + 1)))));
    }

    /** A row that reaches the wrong partition loses its partner here, or splits its group. */
    private static Probe joinAndGroups(Ids ids) {
        return new Probe(
                "a join, and then groups",
                sql(
                        "SELECT count(*), sum(members), sum(total * (k + 1)) FROM (SELECT /*+ MERGE(l) */ l.id %% %d AS k,"
                                + " count(*) AS members, sum(a * b) AS total"
                                + " FROM (SELECT /*+ REPARTITION(%2$d, id) */ id, id %% 89 + 1 AS a FROM %3$s) l"
                                + " JOIN (SELECT /*+ REPARTITION(%2$d, twin) */ id + 1 AS twin, id %% 97 + 1 AS b FROM %3$s) r"
                                + " ON l.id = r.twin GROUP BY 1)",
                        GROUPS, ids.tasks, ids.table()),
                answer(Stream.of(
                        GROUPS,
                        ids.sum(id -> 1) - 1,
                        ids.sum(id -> id == ids.first ? 0 : (id % 89 + 1) * ((id - 1) % 97 + 1) * (id % GROUPS + 1)))));
    }

    private static Probe rangesAndWindow(Ids ids) {
        return new Probe(
                "rows partitioned by range, and then ranked",
                sql(
                        "SELECT count(*), sum(id), sum(place * (id %% 11 + 1)) FROM (SELECT id,"
                                + " rank() OVER (PARTITION BY id %% %d ORDER BY id) AS place"
                                + " FROM (SELECT /*+ REPARTITION_BY_RANGE(%d, id) */ id FROM %s))",
                        GROUPS, ids.tasks, ids.table()),
                answer(Stream.of(
                        ids.sum(id -> 1),
                        ids.sum(id -> id),
                        ids.sum(id -> ((id - ids.first) / GROUPS + 1) * (id % 11 + 1)))));
    }

    private static Probe smallBlocks(Ids ids) {
        return new Probe(
                "rows dealt out in small blocks",
                sql(
                        "SELECT count(*), sum(id) FROM (SELECT /*+ REPARTITION(%d) */ id FROM %s)",
                        MANY_PARTITIONS, ids.table()),
                answer(Stream.of(ids.sum(id -> 1), ids.sum(id -> id))));
    }

    @SuppressWarnings("AnnotateFormatMethod")
    private static String sql(String template, Object... values) {
        return String.format(Locale.ROOT, template, values);
    }

    private static long crc32(String text) {
        CRC32 checksum = new CRC32();
        checksum.update(text.getBytes(US_ASCII));
        return checksum.getValue();
    }

    /** Consecutive numbers, as Spark and Java each count them. */
    private static final class Ids {
        final long first;
        final int tasks;
        private final long end;

        Ids(long first, int tasks) {
            this.first = first;
            this.tasks = tasks;
            end = first + (long) tasks * ROWS_PER_TASK;
        }

        String table() {
            return sql("range(%d, %d, 1, %d)", first, end, tasks);
        }

        long sum(LongUnaryOperator term) {
            return LongStream.range(first, end).map(term).sum();
        }
    }
}
