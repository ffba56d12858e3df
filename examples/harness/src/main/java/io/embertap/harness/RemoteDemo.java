package io.embertap.harness;

import java.io.IOException;
import java.time.Duration;
import java.util.List;

/** Runs the demo's jobs for a service that runs elsewhere, slowly enough to watch them there. */
final class RemoteDemo {
    /** Long enough for a deadlock that no watch confirms to turn critical, and to be scraped. */
    private static final Duration DEADLOCK_STANDS = Duration.ofMinutes(3);
    /** The cluster must outlast the job that was set free, or its driver would count as lost. */
    private static final Duration DRAIN_LIMIT = Duration.ofMinutes(2);

    private RemoteDemo() {}

    static void play(DemoJobs jobs) throws IOException, InterruptedException {
        System.out.println("1. A healthy job, one with a damaged shuffle, a mistuned one, and one that fails.");
        for (ExampleJob job : List.of(jobs.healthy(), jobs.corrupted(), jobs.mistuned())) {
            jobs.run(job);
            System.out.println("   " + job.name + " has run.");
        }
        jobs.exitCodeOf(jobs.failing());
        System.out.println("   " + jobs.failing().name + " has failed.");
        try (StandaloneCluster cluster = jobs.cluster()) {
            cluster.startMaster();
            String victim = jobs.deadlock(cluster);
            System.out.println(
                    "2. Two jobs deadlock, and are left so for " + DEADLOCK_STANDS.toMinutes() + " minutes.");
            Thread.sleep(DEADLOCK_STANDS.toMillis());
            System.out.println("   Stopping " + DemoJobs.VICTIM + ", so that " + DemoJobs.SURVIVOR + " can finish.");
            cluster.kill(victim);
            cluster.awaitIdle(DRAIN_LIMIT);
        }
        System.out.println("Done. The service's fleet page shows what it found.");
    }
}
