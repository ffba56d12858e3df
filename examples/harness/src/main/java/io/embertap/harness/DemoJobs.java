package io.embertap.harness;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;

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

    StandaloneCluster cluster() {
        return new StandaloneCluster(project.spark4(), children, directory);
    }

    /** Starts the cluster with two jobs that deadlock in it, and returns the victim's driver id. */
    String deadlock(StandaloneCluster cluster) throws IOException, InterruptedException {
        cluster.startMaster();
        cluster.submit(job("WordCount", SURVIVOR).set("spark.embertap.stall.after", STALL_AFTER));
        String victim = cluster.submit(job("WordCount", VICTIM).set("spark.embertap.stall.after", STALL_AFTER));
        cluster.startWorker(3);
        return victim;
    }

    /** Returns what the job printed. */
    String run(ExampleJob job) throws IOException, InterruptedException {
        return children.start(job.name, job.submit(project.spark4(), directory)).finish(JOB_LIMIT);
    }

    private ExampleJob job(String className, String name) {
        return new ExampleJob(project, className, name, bootstrapServers)
                .set("spark.embertap.cluster", "demo")
                .set("spark.embertap.labels.team", "analytics");
    }
}
