package io.embertap.benchmarks;

import com.fasterxml.jackson.databind.JsonNode;
import io.embertap.driver.config.Sizes;
import java.util.ArrayList;
import java.util.List;

/** A job, and the settings with which it is run before any advice. */
public record Mistuned(String fault, String job, String settings) {
    private static final String TWO_CORES = "spark.master local[2]\n";
    private static final String EIGHT_SLOTS = "spark.master local[8]\n";
    private static final String SMALL_EXECUTOR = "spark.master local-cluster[1,2,4096]\nspark.executor.memory 512m\n";
    private static final String NO_AQE = "spark.sql.adaptive.enabled false\n";

    public static final List<Mistuned> ALL = List.of(
            new Mistuned("too many partitions", "rollup", TWO_CORES + NO_AQE + "spark.sql.shuffle.partitions 4000\n"),
            new Mistuned("tiny file splits", "visits", TWO_CORES + "spark.sql.files.maxPartitionBytes 16k\n"),
            new Mistuned("one partition", "enrich", EIGHT_SLOTS + "spark.sql.shuffle.partitions 1\n"),
            new Mistuned("skewed join", "hot-key", EIGHT_SLOTS + NO_AQE),
            new Mistuned("broadcasts off", "star-join", TWO_CORES + "spark.sql.autoBroadcastJoinThreshold -1\n"),
            new Mistuned("spill", "ranking", TWO_CORES + "spark.sql.shuffle.partitions 2\n"),
            new Mistuned("tight heap", "cache", SMALL_EXECUTOR),
            new Mistuned("Java's serializer", "sessions", TWO_CORES),
            new Mistuned("idle executors", "crawl", "spark.master local-cluster[4,1,1024]\n"),
            // One task alone outgrows the heap, so that no lucky retry lets it finish.
            new Mistuned(
                    "heap too small", "index", "spark.master local-cluster[1,1,4096]\nspark.executor.memory 512m\n"),
            new Mistuned("result limit", "export", TWO_CORES + "spark.driver.maxResultSize 16m\n"),
            new Mistuned("none", "star-join", TWO_CORES));

    /** The properties that the advice on a tuned run would move back towards where they were. */
    public static List<String> reversals(JsonNode before, JsonNode after) {
        List<String> reversed = new ArrayList<>();
        for (JsonNode first : before.path("recommendations")) {
            for (JsonNode second : after.path("recommendations")) {
                if (first.path("property").equals(second.path("property"))
                        && direction(first) * direction(second) <= 0) {
                    reversed.add(first.path("property").asText());
                }
            }
        }
        return reversed;
    }

    /** Returns 0 where the values have no order, so that any second change of them counts as a reversal. */
    private static int direction(JsonNode advice) {
        Long from = Sizes.parseBytes(advice.path("current").asText(), 1);
        Long to = Sizes.parseBytes(advice.path("recommended").asText(), 1);
        return from == null || to == null ? 0 : Long.compare(to, from);
    }
}
