package io.embertap.listener.canary;

import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.spark.sql.SparkSession;

/** Part one: sends rows through the cluster's own shuffle, round after round, and compares each answer with the known one. */
final class Exercise {
    private static final int AVERAGES_PER_PROBE = 5;
    private static final int MAX_FAILED_QUERIES = 10;

    private final Runner runner;
    private final Report report;
    private final SparkSession session;
    private int failedQueries;

    Exercise(Runner runner, Report report) {
        this.runner = runner;
        this.report = report;
        session = runner.newSession();
    }

    /**
     * Returns whether every query gave the right answer. On a tested build the shuffle check runs too, to name the
     * hosts. On any other it might raise a false alarm.
     */
    boolean run(int seconds, boolean testedBuild) throws TimeoutException {
        runner.digestShuffles(testedBuild);
        try {
            // The clock starts once there is an executor.
            ask(Probe.AVERAGE);
            long end = System.nanoTime() + TimeUnit.SECONDS.toNanos(seconds);
            for (int round = 0; round == 0 || (goesOn() && System.nanoTime() - end < 0); round++) {
                for (Probe probe : Probe.round(round, runner.tasks())) {
                    ask(probe);
                    for (int i = 0; i < AVERAGES_PER_PROBE; i++) {
                        ask(Probe.AVERAGE);
                    }
                }
            }
        } finally {
            report.exercised(runner.observed(), runner.exchanges);
        }
        return failedQueries == 0 && report.answers.faults().isEmpty();
    }

    /** A damaged row may crash one query, and give the next a wrong answer, which says more. */
    private void ask(Probe probe) throws TimeoutException {
        try {
            if (goesOn()) {
                runner.ask(session, probe, "");
            }
        } catch (Exception failure) {
            runner.requireInTime();
            if (failedQueries++ == 0) {
                report.stopped("a query failed (" + probe.name + "): " + Errors.describe(failure));
            }
        }
        runner.requireInTime();
    }

    private boolean goesOn() {
        return failedQueries < MAX_FAILED_QUERIES;
    }
}
