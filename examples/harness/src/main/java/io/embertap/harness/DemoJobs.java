package io.embertap.harness;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The demo's jobs, pointed at one Kafka. */
record DemoJobs(Project project, String bootstrapServers, Children children, Path directory) {
    static final String STALL_AFTER = "20s";
    static final String SURVIVOR = "nightly-orders";
    static final String VICTIM = "nightly-invoices";
    private static final Duration JOB_LIMIT = Duration.ofMinutes(3);

    ExampleJob healthy() {
        return job("SalesReport", "sales-report").checkingShuffles();
    }

    ExampleJob corrupted() {
        return job("DamagedShuffle", "payments-total").checkingShuffles().arguments(directory.toString());
    }

    ExampleJob mistuned() {
        return job("Aggregation", "daily-visits")
                .set("spark.sql.shuffle.partitions", "1000")
                .set("spark.sql.adaptive.enabled", "false");
    }

    ExampleJob failing() {
        return job("ConvertPrices", "convert-prices");
    }

    StandaloneCluster cluster() {
        return new StandaloneCluster(project.spark4(), children, directory);
    }

    /** Gives a started master a worker and two jobs that deadlock on it, and returns the victim's driver id. */
    String deadlock(StandaloneCluster cluster) throws IOException, InterruptedException {

        cluster.submit(job("WordCount", SURVIVOR).set("spark.embertap.stall.after", STALL_AFTER));
        String victim = cluster.submit(job("WordCount", VICTIM).set("spark.embertap.stall.after", STALL_AFTER));
        cluster.startWorker(3);
        return victim;
    }

    /** Returns what the job printed. */
    String run(ExampleJob job) throws IOException, InterruptedException {
        return children.start(job.name, job.submit(project.spark4(), directory)).finish(JOB_LIMIT);
    }

    /** Returns its exit code, or null if it did not end. */
    @Nullable
    Integer exitCodeOf(ExampleJob job) throws IOException, InterruptedException {
        Process process = children.start(job.name, job.submit(project.spark4(), directory))
                .process();
        return process.waitFor(JOB_LIMIT.toMillis(), TimeUnit.MILLISECONDS) ? process.exitValue() : null;
    }

    /** Runs a remedy's {@code spark-class} command word for word. */
    void follow(String command) throws IOException, InterruptedException {
        List<String> words = List.of(command.split(" "));
        children.start(
                        "remedy",
                        project.spark4().java(directory, List.of(), words.get(1), words.subList(2, words.size())))
                .finish(JOB_LIMIT);
    }

    private ExampleJob job(String className, String name) {
        return new ExampleJob(project, className, name, bootstrapServers)
                .set("spark.embertap.cluster", "demo")
                .set("spark.embertap.labels.team", "analytics");
    }
}
