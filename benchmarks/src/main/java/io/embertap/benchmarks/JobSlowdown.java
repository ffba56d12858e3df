package io.embertap.benchmarks;

import io.embertap.benchmarks.load.BrokerProcess;
import io.embertap.harness.ExampleJob;
import java.io.IOException;
import java.util.concurrent.ExecutionException;

/** Measures what the listener adds to the wall time of a job of empty tasks. The arguments are its tasks and the rounds. */
public final class JobSlowdown {
    private JobSlowdown() {}

    public static void main(String[] arguments) throws IOException, InterruptedException, ExecutionException {
        Workbench.requireArguments(arguments, 2, "JobSlowdown TASKS ROUNDS");
        try (Workbench bench = new Workbench()) {
            BrokerProcess broker = bench.broker();
            broker.createTopic("embertap.events", 1);
            ExampleJob job = new ExampleJob(bench.project, "EmptyTasks", "empty", broker.address())
                    .unset("spark.extraListeners")
                    .unset("spark.embertap.heartbeat.interval")
                    // Two lines of log for each task would hide the listener's share.
                    .set("spark.log.level", "WARN")
                    .arguments(arguments);
            System.out.print(bench.run(job, bench.project.spark4()));
        }
    }
}
