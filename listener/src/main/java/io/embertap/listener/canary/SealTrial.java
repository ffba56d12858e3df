package io.embertap.listener.canary;

import io.embertap.listener.canary.Outcome.Kind;
import io.embertap.listener.support.Log;
import java.util.concurrent.TimeoutException;
import org.apache.spark.sql.SparkSession;

/** Has the writers of one query seal its rows wrongly, which must fail that query. */
final class SealTrial implements Trial {
    static final String ENABLED = "spark.embertap.seal.enabled";
    static final String MARKER = "EMBERTAP_SEAL_BROKEN";
    static final String PLANT = "x";

    private final Runner runner;

    SealTrial(Runner runner) {
        this.runner = runner;
    }

    @Override
    public void switchOn(SparkSession session) {
        session.conf().set(ENABLED, "true");
    }

    @Override
    public Outcome judge(SparkSession session, Observed healthy) throws TimeoutException {
        if (healthy.brokenSeals > 0) {
            return Kind.UNSAFE.because("It failed " + healthy.brokenSeals + " tasks with no fault planted. Either it is"
                    + " wrong, or the shuffle fails rarely: test that for longer, with --shuffle-only --seconds 600.");
        }
        Log.warn("Embertap's canary now plants a fault. The errors of its next query are meant to happen.");
        session.conf().set(PLANT, "true");
        try {
            runner.answer(session, Probe.AVERAGE);
            return Kind.NOT_WORKING.because("It let a row with a wrong seal through.");
        } catch (Exception failure) {
            return runner.observed().brokenSeals > 0
                    ? Kind.PASSED.because("It stopped a row with a wrong seal.")
                    : Kind.NOT_WORKING.because("A row with a wrong seal failed its task, but with an error that raises"
                            + " no finding: " + Errors.describe(failure));
        }
    }
}
