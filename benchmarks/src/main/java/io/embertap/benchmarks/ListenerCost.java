package io.embertap.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.embertap.benchmarks.load.BrokerProcess;
import io.embertap.harness.ExampleJob;
import io.embertap.protocol.BatchCodec;
import io.embertap.protocol.InvalidBatchException;
import io.embertap.protocol.TaskEnds;
import java.io.IOException;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Properties;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Compares the listener with sparkMeasure's Kafka sink, on the events of real TPC-H queries. The arguments are the
 * tasks per second at which the events are played, and the number of rounds.
 */
public final class ListenerCost {
    private static final String OURS = "embertap";
    private static final String PEER = "sparkmeasure";
    private static final String PEER_ZSTD = "sparkmeasure-zstd";

    private record Cost(double threadNanos, double processNanos, double bytes) {}

    private ListenerCost() {}

    public static void main(String[] arguments) throws IOException, InterruptedException, ExecutionException {
        Workbench.requireArguments(arguments, 2, "ListenerCost TASKS_PER_SECOND ROUNDS");
        try (Workbench bench = new Workbench()) {
            BrokerProcess broker = bench.broker();
            for (String name : List.of(OURS, PEER, PEER_ZSTD)) {
                broker.createTopic(name + ".events", 1);
            }
            Path peer = bench.project.root().resolve("benchmarks/target/peer");
            ExampleJob job = new ExampleJob(bench.project, "ListenerRace", "race", broker.address())
                    .unset("spark.extraListeners")
                    .unset("spark.embertap.heartbeat.interval")
                    .set("spark.jars", peer.resolve("spark-measure_2.13.jar") + "," + peer.resolve("kafka-clients.jar"))
                    .set("spark.sparkmeasure.kafkaBroker", broker.address())
                    // Many tasks with real work in each, as in a larger job.
                    .set("spark.sql.adaptive.enabled", "false")
                    .set("spark.sql.autoBroadcastJoinThreshold", "-1")
                    .set("spark.sql.shuffle.partitions", "100")
                    .arguments(
                            arguments[0],
                            arguments[1],
                            bench.script("tables", Tpch.tables(bench.directory.resolve("tpch"), 0.02, Tpch.DECIMAL)),
                            bench.script("queries", Tpch.queries()));
            Properties report = new Properties();
            report.load(new StringReader(bench.run(job, bench.project.spark4())));
            System.out.println(report.getProperty("recorded"));
            Cost ours = cost(OURS, report, broker);
            Cost plain = cost(PEER, report, broker);
            Cost zstd = cost(PEER_ZSTD, report, broker);
            System.out.printf(
                    Locale.ROOT,
                    "times less than the defaults: listener thread %.1f, all threads %.1f, bytes %.1f; bytes over zstd's: %.2f%n",
                    plain.threadNanos / ours.threadNanos,
                    plain.processNanos / ours.processNanos,
                    plain.bytes / ours.bytes,
                    ours.bytes / zstd.bytes);
        }
    }

    private static Cost cost(String name, Properties report, BrokerProcess broker) throws IOException {
        long tasks = Long.parseLong(report.getProperty(name + ".tasks"));
        AtomicLong arrived = new AtomicLong();
        broker.read(
                name + ".events",
                record -> arrived.addAndGet(
                        name.equals(OURS) ? tasksIn(record.value()) : isTaskEnd(record.value()) ? 1 : 0));
        if (arrived.get() != tasks) {
            throw new IllegalStateException(name + " delivered " + arrived + " of " + tasks + " tasks");
        }
        Cost cost = new Cost(
                Double.parseDouble(report.getProperty(name + ".threadNanos")),
                Double.parseDouble(report.getProperty(name + ".processNanos")),
                (double) broker.storedBytes(name + ".events") / tasks);
        System.out.printf(
                Locale.ROOT,
                "%-18s per task: listener thread %6.2f us, all threads %6.2f us, %6.1f bytes%n",
                name,
                cost.threadNanos / 1000,
                cost.processNanos / 1000,
                cost.bytes);
        return cost;
    }

    private static boolean isTaskEnd(byte[] record) {
        return new String(record, UTF_8).contains("\"task_metrics\"");
    }

    private static long tasksIn(byte[] record) {
        try {
            return BatchCodec.decode(record).events.stream()
                    .mapToLong(event -> event instanceof TaskEnds ends ? ends.count() : 0)
                    .sum();
        } catch (InvalidBatchException e) {
            throw new UncheckedIOException(e);
        }
    }
}
