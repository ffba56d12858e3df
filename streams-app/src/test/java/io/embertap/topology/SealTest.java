package io.embertap.topology;

import static org.assertj.core.api.Assertions.assertThat;

import io.embertap.api.Checks;
import io.embertap.driver.app.CheckStates;
import io.embertap.finding.Finding;
import io.embertap.finding.Severity;
import io.embertap.protocol.CanaryFault;
import io.embertap.protocol.JobEnd;
import io.embertap.protocol.RowCountMismatch;
import io.embertap.protocol.SealGap;
import io.embertap.protocol.SealReport;
import io.embertap.protocol.StageEnd;
import io.embertap.protocol.TaskFailure;
import io.embertap.testing.FakeDriver;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SealTest {
    @RegisterExtension
    final Simulation cluster = new Simulation();

    @Test
    void damageThatARetryCuresOnlyWarnsAndThenExpires() {
        FakeDriver driver = withoutManager();
        driver.send(broken(SealReport.ERROR));
        cluster.pass(5);
        assertThat(cluster.firing())
                .singleElement()
                .satisfies(finding -> assertThat(finding.summary()).contains("has not succeeded since"));

        driver.send(stageEnd(false), report());
        cluster.end(driver);

        assertFires(Severity.WARNING, true, "retry got the right rows");
        assertThat(cluster.findingRecords).extracting(Finding::severity).containsOnly(Severity.WARNING);
        assertThat(cluster.summary(driver).shuffleChecks())
                .isEqualTo(new Checks("on", null, 3, 1, Map.of(), new Checks.Seal(2, 3, 1, 1, Map.of())));
        cluster.jump(Duration.ofMinutes(61));
        cluster.pass(5);
        assertThat(cluster.firing()).isEmpty();
    }

    @Test
    void itPagesIfAnotherShuffleHadNoSeal() {
        FakeDriver driver = withoutManager();
        driver.send(broken(SealReport.ERROR), stageEnd(false), report(SealGap.COLUMN_TYPE));
        cluster.end(driver);

        assertFires(Severity.CRITICAL, false, "1 shuffle had no seal");
    }

    @Test
    void lastingDamagePagesThoughTheOutputIsSafe() {
        FakeDriver driver = withoutManager();
        JobEnd job = new JobEnd();
        job.fail("java.lang.RuntimeException: " + SealReport.ERROR);
        driver.send(broken(SealReport.ERROR), broken(SealReport.ERROR), stageEnd(true), job);
        cluster.pass(5);

        assertFires(Severity.CRITICAL, true, "the job failed");
    }

    @ParameterizedTest
    @CsvSource({"true, CRITICAL", "false, WARNING"})
    void lostRowsPageOnlyWhereTheCountsAreKnownToBeExact(boolean countsTested, Severity severity) {
        RowCountMismatch counts = new RowCountMismatch();
        counts.rowsWritten = 10;
        counts.rowsRead = 9;
        counts.countsTested = countsTested;
        withoutManager().send(counts, report());
        cluster.pass(5);

        assertFires(severity, false, "rows lost");
    }

    @Test
    void aCanarysWrongAnswerPages() {
        CanaryFault fault = new CanaryFault();
        fault.query = "the average of 1 and 10";
        fault.runs = 20;
        fault.wrongRuns = 2;
        fault.expected = "5.5";
        fault.actual = "1.0";
        withoutManager().send(fault);
        cluster.pass(5);

        assertFires(Severity.CRITICAL, false, "2 of 20 runs of the average of 1 and 10: 1.0, not 5.5");
    }

    @Test
    void aPlantedFaultAQuotedErrorAndUnsealedShufflesRaiseNothing() {
        FakeDriver driver = withoutManager();
        driver.send(
                broken(SealReport.MARKER + "_ON_PURPOSE"),
                broken("cannot parse " + SealReport.ERROR),
                report(SealGap.ENGINE, "of a later release"));
        cluster.end(driver);

        assertThat(cluster.findingRecords).extracting(Finding::type).doesNotContain("shuffle_corruption");
        assertThat(cluster.summary(driver).shuffleChecks().unchecked())
                .isEqualTo(Map.of("engine", 1L, "unsupported", 1L));
    }

    private FakeDriver withoutManager() {
        FakeDriver driver = cluster.driver("sealed");
        driver.app.shuffleCheck = CheckStates.OTHER_MANAGER;
        driver.app.seal = CheckStates.ON;
        return driver.start(Map.of());
    }

    private void assertFires(Severity severity, boolean outputSafe, String words) {
        assertThat(cluster.firing())
                .filteredOn(finding -> finding.type().equals("shuffle_corruption"))
                .singleElement()
                .satisfies(finding -> {
                    assertThat(finding.severity()).isEqualTo(severity);
                    assertThat(finding.evidence()).containsEntry("outputSafe", outputSafe);
                    assertThat(finding.summary()).contains(words);
                });
    }

    private static TaskFailure broken(String message) {
        TaskFailure task = new TaskFailure();
        task.stageId = 7;
        task.executorId = "1";
        task.cause = "java.lang.RuntimeException";
        task.message = task.cause + ": " + message;
        return task;
    }

    private static StageEnd stageEnd(boolean failed) {
        StageEnd end = new StageEnd();
        end.stageId = 7;
        end.failed = failed;
        return end;
    }

    private static SealReport report(String... unsealed) {
        SealReport report = new SealReport();
        report.sealed = 2;
        report.reads = 3;
        report.readsCounted = 1;
        report.unsealed.addAll(List.of(unsealed));
        return report;
    }
}
