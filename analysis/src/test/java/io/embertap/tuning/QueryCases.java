package io.embertap.tuning;

import static io.embertap.driver.config.Sizes.GIB;
import static io.embertap.driver.config.Sizes.MIB;
import static io.embertap.tuning.RuleCase.run;
import static io.embertap.tuning.RuleCase.says;
import static io.embertap.tuning.RuleCase.silent;

import io.embertap.protocol.SqlCosts;
import io.embertap.testing.ScriptedRun;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

final class QueryCases {
    private static final String THRESHOLD = "spark.sql.autoBroadcastJoinThreshold";

    private static final String TIMEOUT = "org.apache.spark.SparkException: Could not execute broadcast in 300 secs.";

    private QueryCases() {}

    static List<RuleCase> all() {
        return List.of(
                says(
                        "missed_broadcast",
                        "a small side",
                        joining().query(shuffled(50 * MIB, true, 10 * GIB)),
                        THRESHOLD + "=64m"),
                says(
                        "missed_broadcast",
                        "where files would mislead the planner",
                        joining().query(shuffled(50 * MIB, true, 60 * MIB)),
                        "spark.sql.adaptive.autoBroadcastJoinThreshold=64m"),
                says(
                        "missed_broadcast",
                        "a small job that is mostly its joins",
                        run(THRESHOLD, "-1")
                                .stage(16, ScriptedRun.JOIN, 3000, Map.of())
                                .query(shuffled(13 << 10, true, 171 * MIB)
                                        .andThen(costs -> costs.joins.get(0).left.bytes = 200 * MIB)),
                        THRESHOLD + "=10m"),
                silent(
                        "missed_broadcast",
                        "a large join that is little of its run",
                        joining().pause(9_000_000).query(shuffled(50 * MIB, true, 10 * GIB))),
                says(
                        "missed_broadcast",
                        "where a larger night's files would mislead",
                        joining()
                                .query(shuffled(50 * MIB, true, 10 * GIB)
                                        .andThen(costs -> costs.joins.get(0).right.fileBytes = 5 * MIB)),
                        "spark.sql.adaptive.autoBroadcastJoinThreshold=64m"),
                says(
                        "oversized_broadcast",
                        "that timed out",
                        run(THRESHOLD, "1g").work().jobFails(TIMEOUT),
                        THRESHOLD + "=10m"),
                says(
                        "oversized_broadcast",
                        "that timed out under a low threshold",
                        run().work().jobFails(TIMEOUT),
                        "spark.sql.broadcastTimeout=600"),
                silent(
                        "unused_heap",
                        "a broadcast is advised, and will need it",
                        joining()
                                .set("spark.executor.memory", "30g")
                                .heapPeak(GIB)
                                .query(shuffled(50 * MIB, true, 10 * GIB))),
                silent(
                        "missed_broadcast",
                        "the side that an outer join keeps",
                        joining().query(shuffled(50 * MIB, false, 10 * GIB))),
                silent(
                        "missed_broadcast",
                        "too large for the driver",
                        joining().set("spark.driver.memory", "1g").query(shuffled(50 * MIB, true, 10 * GIB))),
                silent(
                        "missed_broadcast",
                        "under the threshold, so a hint chose",
                        joining().query(shuffled(MIB, true, 10 * GIB))),
                says(
                        "oversized_broadcast",
                        "by the threshold",
                        run(THRESHOLD, "2g").work().query(costs -> costs.broadcastBytes = 3 * GIB),
                        THRESHOLD + "=10m"),
                says(
                        "oversized_broadcast",
                        "that failed",
                        run(THRESHOLD, "2g")
                                .work()
                                .jobFails("Not enough memory to build and broadcast the table to all worker nodes."),
                        THRESHOLD + "=10m"),
                says(
                        "oversized_broadcast",
                        "by a hint",
                        run().work().query(costs -> costs.broadcastBytes = 3 * GIB),
                        "oversized_broadcast"),
                silent(
                        "oversized_broadcast",
                        "a high threshold and small tables",
                        run(THRESHOLD, "2g").work().query(costs -> costs.broadcastBytes = 80 * MIB)),
                says(
                        "exploding_join",
                        "repeated keys",
                        run().work().query(join("SortMergeJoin", 100_000, 100_000, 50_000_000)),
                        "exploding_join"),
                says(
                        "exploding_join",
                        "every pair tried",
                        run().work().query(join("BroadcastNestedLoopJoin", 9_000_000, 5000, 7)),
                        "exploding_join"),
                silent(
                        "exploding_join",
                        "orders and their lines",
                        run().work().query(join("SortMergeJoin", 20_000_000, 90_000_000, 90_000_000))),
                silent(
                        "exploding_join",
                        "a cross join with one row",
                        run().work().query(join("CartesianProduct", 20_000_000_000L, 1, 20_000_000_000L))),
                says("small_files", "read", run().work().query(files(false, 5000, GIB, null)), "small_files_read"),
                says("small_files", "written", run().work().query(files(true, 5000, GIB, null)), "small_files_written"),
                silent("small_files", "a small table", run().work().query(files(false, 40, MIB, null))),
                silent("small_files", "many large files", run().work().query(files(true, 5000, 500 * GIB, null))),
                says(
                        "unfiltered_scan",
                        "no filter",
                        run().work().query(files(false, 500, 50 * GIB, false)),
                        "unfiltered_scan"),
                silent("unfiltered_scan", "a filter", run().work().query(files(false, 500, 50 * GIB, true))),
                silent("unfiltered_scan", "not known", run().work().query(files(false, 500, 50 * GIB, null))),
                says(
                        "long_filter",
                        "a list of values",
                        run().work().query(costs -> costs.filterLength = 3000),
                        "long_filter"),
                says(
                        "repeated_work",
                        "a function over the same rows",
                        calling("parse", 1000, "parse", 1000),
                        "repeated_work"),
                silent("repeated_work", "over other rows", calling("parse", 1000, "parse", 900)),
                silent("repeated_work", "another function", calling("parse", 1000, "score", 1000)),
                silent(
                        "repeated_work",
                        "lambdas, which all have one name",
                        calling("<lambda>", 1000, "<lambda>", 1000)),
                says("repeated_work", "a slow scan", scanning("lake/a", "lake/a", 150_000), "repeated_work"),
                silent("repeated_work", "a quick scan", scanning("lake/a", "lake/a", 5000)),
                silent("repeated_work", "another table", scanning("lake/a", "lake/b", 150_000)),
                silent(
                        "repeated_work",
                        "little beside the rest",
                        scanning("lake/a", "lake/a", 150_000).work().work()),
                silent("long_filter", "a few conditions", run().work().query(costs -> costs.filterLength = 300)));
    }

    private static ScriptedRun calling(String first, long firstRows, String second, long secondRows) {
        return run().sql(
                        "count",
                        10_000,
                        Map.of(),
                        ScriptedRun.python(first, firstRows),
                        ScriptedRun.scan("lake/a", firstRows, 10))
                .sql(
                        "save",
                        10_000,
                        Map.of(),
                        ScriptedRun.python(second, secondRows),
                        ScriptedRun.scan("lake/a", secondRows, 10));
    }

    private static ScriptedRun scanning(String first, String second, long timeMs) {
        return run().sql("count", 10_000, Map.of(), ScriptedRun.scan(first, 1000, timeMs))
                .sql("save", 10_000, Map.of(), ScriptedRun.scan(second, 1000, timeMs));
    }

    private static ScriptedRun joining() {
        return run("spark.driver.memory", "8g").stage(200, ScriptedRun.JOIN, 9000, Map.of());
    }

    private static Consumer<SqlCosts> shuffled(long smallBytes, boolean broadcastable, long largeFileBytes) {
        return join("SortMergeJoin", 1_000_000, 1000, 1_000_000).andThen(costs -> {
            SqlCosts.Join join = costs.joins.get(0);
            join.left.bytes = 30 * GIB;
            join.left.fileBytes = largeFileBytes;
            join.right.bytes = smallBytes;
            join.right.broadcastable = broadcastable;
        });
    }

    private static Consumer<SqlCosts> join(String name, long leftRows, long rightRows, long rows) {
        SqlCosts.Join join = new SqlCosts.Join();
        join.name = name;
        join.left.rows = leftRows;
        join.right.rows = rightRows;
        join.rows = rows;
        return costs -> costs.joins.add(join);
    }

    static Consumer<SqlCosts> files(boolean written, long files, long bytes, Boolean pruned) {
        SqlCosts.DataSource source = new SqlCosts.DataSource();
        source.written = written;
        source.files = files;
        source.bytes = bytes;
        source.partitions = 100L;
        source.pruned = pruned;
        return costs -> costs.dataSources.add(source);
    }
}
