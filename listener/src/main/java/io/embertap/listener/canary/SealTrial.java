package io.embertap.listener.canary;

import io.embertap.driver.config.ListenerKeys;
import io.embertap.listener.canary.Outcome.Kind;
import io.embertap.listener.seal.Seal;
import io.embertap.listener.support.Log;
import io.embertap.protocol.RowCountMismatch;
import io.embertap.protocol.SealReport;
import java.util.List;
import java.util.TreeSet;
import java.util.concurrent.TimeoutException;
import java.util.stream.Collectors;
import org.apache.spark.sql.SparkSession;

/** Has the writers of one query seal its rows wrongly, which must fail that query. */
final class SealTrial implements Trial {
    private final Runner runner;

    SealTrial(Runner runner) {
        this.runner = runner;
    }

    @Override
    public void switchOn(SparkSession session) {
        session.conf().set(ListenerKeys.SEAL_ENABLED.key, "true");
    }

    @Override
    public Outcome judge(SparkSession session, Observed healthy) throws TimeoutException {
        if (healthy.brokenSeals > 0) {
            return Kind.UNSAFE.because("It failed " + healthy.brokenSeals + " tasks with no fault planted. Either it is"
                    + " wrong, or the shuffle fails rarely: test that for longer, with --shuffle-only --seconds 600.");
        }
        if (!healthy.all(RowCountMismatch.class).isEmpty()) {
            return Kind.UNSAFE.because(
                    "It took rows for lost or repeated whose answers were right, so it would alarm falsely.");
        }
        Log.warn("Embertap's canary now plants a fault. The errors of its next query are meant to happen.");
        session.conf().set(Seal.PLANT, "true");
        try {
            runner.answer(session, Probe.AVERAGE);
            return Kind.NOT_WORKING.because("It let a row with a wrong seal through." + coverage(healthy));
        } catch (Exception failure) {
            return runner.observed().brokenSeals > 0
                    ? Kind.PASSED.because("It stopped a row with a wrong seal." + coverage(healthy))
                    : Kind.NOT_WORKING.because("A row with a wrong seal failed its task, but with an error that raises"
                            + " no finding: " + Errors.describe(failure));
        }
    }

    private static String coverage(Observed healthy) {
        List<SealReport> reports = healthy.all(SealReport.class);
        int sealed = reports.stream().mapToInt(report -> report.sealed).sum();
        List<String> gaps =
                reports.stream().flatMap(report -> report.unsealed.stream()).collect(Collectors.toList());
        return " It sealed " + sealed + " of " + (sealed + gaps.size()) + " shuffles"
                + (gaps.isEmpty() ? "." : " (" + String.join(", ", new TreeSet<>(gaps)) + ").");
    }
}
