package io.embertap.benchmarks;

import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A job of {@code Tunable}, with its owner's settings and the ones that remove its fault.
 *
 * @param byHand empty for a job that dies or that is well tuned
 */
public record Mistuned(String fault, String job, String settings, String byHand) {
    private static final String TWO_CORES = "master=local[2] ";
    private static final String EIGHT_SLOTS = "master=local[8] ";
    private static final String YARN = "master=yarn executor.instances=1 executor.memory=512m task.maxFailures=2 ";
    private static final String NO_AQE = "sql.adaptive.enabled=false ";
    private static final String AQE = "sql.adaptive.enabled=true ";

    public static final List<Mistuned> ALL = List.of(
            new Mistuned(
                    "Broadcasts off",
                    "star-join",
                    TWO_CORES + "sql.autoBroadcastJoinThreshold=-1",
                    "sql.autoBroadcastJoinThreshold=10m"),
            new Mistuned(
                    "Six small reports without AQE", "reports", TWO_CORES + NO_AQE, AQE + "sql.shuffle.partitions=4"),
            new Mistuned(
                    "1,000 partitions without AQE",
                    "rollup",
                    TWO_CORES + NO_AQE + "sql.shuffle.partitions=1000",
                    AQE + "sql.shuffle.partitions=4"),
            new Mistuned(
                    "File splits of 128 KiB",
                    "visits",
                    TWO_CORES + "sql.files.maxPartitionBytes=128k",
                    "sql.files.maxPartitionBytes=128m"),
            new Mistuned(
                    "Three partitions on 8 slots",
                    "enrich",
                    EIGHT_SLOTS + "sql.shuffle.partitions=3",
                    "sql.shuffle.partitions=16"),
            new Mistuned(
                    "A skewed join on 8 slots",
                    "hot-key",
                    EIGHT_SLOTS.strip(),
                    "sql.adaptive.skewJoin.skewedPartitionThresholdInBytes=4m sql.adaptive.advisoryPartitionSizeInBytes=4m"),
            new Mistuned("A tight heap, on YARN", "cache", YARN + "executor.cores=2", "executor.memory=2g"),
            new Mistuned("Four executors for one task", "crawl", "master=local-cluster[4,1,1024]", "cores.max=1"),
            new Mistuned("None", "star-join", TWO_CORES.strip(), ""),
            // One task alone outgrows the heap, so that no lucky retry lets it finish.
            new Mistuned("Dies of its heap, on YARN", "index", YARN.strip(), ""),
            new Mistuned("Dies of its container, on YARN", "native", YARN.strip(), ""),
            new Mistuned(
                    "Dies of off-heap memory",
                    "wide-sort",
                    TWO_CORES + "memory.offHeap.enabled=true memory.offHeap.size=16m",
                    ""),
            new Mistuned("Dies of its result limit", "export", TWO_CORES + "driver.maxResultSize=16m", ""));

    /** As arguments of spark-submit. */
    static List<String> arguments(String settings) {
        return Pattern.compile(" ")
                .splitAsStream(settings)
                .filter(setting -> !setting.isEmpty())
                .flatMap(setting -> Stream.of("--conf", "spark." + setting))
                .toList();
    }
}
