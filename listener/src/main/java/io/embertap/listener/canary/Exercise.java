package io.embertap.listener.canary;

import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.spark.sql.SparkSession;

/** Part one: sends rows through the cluster's own shuffle, round after round, and compares each answer with the known one. */
final class Exercise {
    private static final int AVERAGES_PER_PROBE = 5;

    private Exercise() {}

    /** On a tested build the shuffle check runs too, to name the hosts. On any other it might raise a false alarm. */
    static void run(Runner runner, int seconds, boolean testedBuild, Report report) throws TimeoutException {
        runner.digestShuffles(testedBuild);
        SparkSession session = runner.newSession();
        try {
            // The clock starts once there is an executor.
            runner.ask(session, Probe.AVERAGE, "");
            long end = System.nanoTime() + TimeUnit.SECONDS.toNanos(seconds);
            for (int round = 0; round == 0 || System.nanoTime() - end < 0; round++) {
                for (Probe probe : Probe.round(round, runner.tasks())) {
                    runner.ask(session, probe, "");
                    for (int i = 0; i < AVERAGES_PER_PROBE; i++) {
                        runner.ask(session, Probe.AVERAGE, "");
                    }
                }
            }
        } finally {
            report.exercised(runner.observed(), runner.exchanges);
            runner.requireInTime();
        }
    }
}
