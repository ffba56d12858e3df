package io.embertap.topology;

import static io.embertap.driver.config.Sizes.MIB;
import static io.embertap.protocol.TaskColumn.INPUT_BYTES;
import static org.assertj.core.api.Assertions.assertThat;

import io.embertap.finding.Finding;
import io.embertap.finding.Severity;
import io.embertap.protocol.Event;
import io.embertap.testing.FakeDriver;
import io.embertap.testing.SampleLog;
import io.embertap.testing.ScriptedRun;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class RegressionTest {
    private static final String THRESHOLD = "spark.sql.autoBroadcastJoinThreshold";

    @RegisterExtension
    final Simulation cluster = new Simulation();

    private int day;

    @Test
    void aSlowRunNamesItsStageAndSettingAndTheNextGoodOneResolvesIt() {
        history(10, 11, 10, 12);
        ScriptedRun slow = run(next().set(THRESHOLD, "-1"), 40, 100);

        assertThat(cluster.firing()).singleElement().satisfies(finding -> {
            assertThat(finding.type()).isEqualTo("run_regression");
            assertThat(finding.severity()).isEqualTo(Severity.WARNING);
            assertThat(finding.runIds()).containsExactly(slow.key().runId());
            assertThat(finding.summary()).contains("Stage 1 grew most");
            assertThat(finding.evidence()).containsEntry("changedSettings", Map.of(THRESHOLD, "unset -> -1"));
        });
        history(10);
        assertThat(cluster.firing()).isEmpty();
    }

    @Test
    void aRunThatIsNoFasterOnMoreCoresIsCostlier() {
        history(10, 10, 10);
        run(next().executors(40, 4).pause(100_000), 10, 100);
        assertThat(cluster.firing())
                .singleElement()
                .satisfies(finding -> assertThat(finding.summary()).contains("held cores"));
    }

    @Test
    void itEndsAfterADayAndIsThenForgotten() {
        history(10, 10, 10, 40);
        assertThat(cluster.firing()).hasSize(1);
        cluster.jump(Duration.ofHours(25));
        cluster.pass(5);
        assertThat(cluster.firing()).isEmpty();

        cluster.jump(Duration.ofDays(31));
        cluster.pass(5);
        assertThat(cluster.fleet().findings().all(any -> true)).isEmpty();
    }

    @Test
    void aSlowerPaceBecomesTheNorm() {
        history(10, 10, 10, 10, 40, 40, 40, 40, 40, 40, 40, 40);
        assertThat(cluster.firing()).hasSize(1);

        history(40, 40, 40, 40);

        assertThat(cluster.fleet().findings().all(any -> true))
                .extracting(Finding::resolution)
                .containsExactly(Finding.Resolution.EXPIRED);
    }

    @Test
    void aSecondSlowRunKeepsTheFindingGoingForAnotherDay() {
        history(10, 10, 10, 40);
        cluster.jump(Duration.ofHours(20));
        history(42);
        cluster.jump(Duration.ofHours(20));
        cluster.pass(5);

        assertThat(cluster.findingRecords.stream().map(Finding::id).distinct()).hasSize(1);
        assertThat(cluster.firing()).singleElement().satisfies(finding -> {
            assertThat(finding.runIds()).hasSize(2);
            assertThat(finding.summary()).contains("2 such runs in a row");
        });

        history(10);
        assertThat(cluster.fleet().findings().all(any -> true))
                .extracting(Finding::resolution)
                .containsExactly(Finding.Resolution.CLEARED);
    }

    @Test
    void aRunThatReadFarMoreDoesNotExcuseASlowOneThatDidNot() {
        history(10, 10, 10);
        run(next(), 40, 3000);
        assertThat(cluster.findingRecords).isEmpty();

        history(42);

        assertThat(cluster.firing()).hasSize(1);
    }

    @Test
    void growthOfTheInputIsNamedAndNotCalledUsual() {
        history(10, 10, 10);

        run(next(), 100, 200);

        assertThat(cluster.firing().get(0).summary())
                .containsPattern("where \\d+ \\w+ is usual. It read .*, 2.0 times the usual .*, which would explain");
    }

    @Test
    void moreOrLessInputIsNoRegression() {
        history(10, 10, 10);
        run(next(), 40, 400);
        run(next(), 10, 1);
        assertThat(cluster.findingRecords).isEmpty();
    }

    @Test
    void aShortOrErraticHistorySaysNothing() {
        history(10, 10, 40, 10, 45);
        assertThat(cluster.findingRecords).isEmpty();
    }

    @Test
    void shellsFailedRunsAndOtherQueuesAreNotCompared() {
        history(10, 10, 10);
        run(next().jobFails("cancelled"), 40, 100);
        run(next().set("spark.yarn.queue", "trial"), 40, 100);
        for (int seconds : List.of(10, 10, 10, 40)) {
            run(next().set("spark.app.name", "Spark shell"), seconds, 100);
        }
        assertThat(cluster.findingRecords).isEmpty();
    }

    @Test
    void aDriverWhoseClockIsAYearAheadDoesNotHideTheRunsAfterIt() {
        history(10, 10, 10);
        run(new ScriptedRun().onDay(today() + 365), 10, 100);
        cluster.jump(Duration.ofDays(2));
        ScriptedRun slow = run(new ScriptedRun().onDay(today()), 40, 100);

        assertThat(cluster.firing())
                .singleElement()
                .satisfies(finding ->
                        assertThat(finding.runIds()).containsExactly(slow.key().runId()));
    }

    @Test
    void oneThatIsAYearBehindNeitherEndsAFindingNorHidesTheNextRun() {
        history(10, 10, 10, 40);
        run(new ScriptedRun().onDay(-365), 10, 100);
        assertThat(cluster.firing()).hasSize(1);
        history(10);
        assertThat(cluster.firing()).isEmpty();
    }

    private int today() {
        return (int) Duration.ofMillis(cluster.now() - SampleLog.START).toDays();
    }

    private void history(int... joinSeconds) {
        Arrays.stream(joinSeconds).forEach(seconds -> run(next(), seconds, 100));
    }

    private ScriptedRun next() {
        return new ScriptedRun().onDay(day++);
    }

    private ScriptedRun run(ScriptedRun run, int joinSeconds, long mebibytes) {
        run.stage(160, ScriptedRun.SCAN, 5000, Map.of(INPUT_BYTES, mebibytes * MIB))
                .stage(160, ScriptedRun.JOIN, 1000L * joinSeconds, Map.of());
        FakeDriver driver = cluster.driver(run.key());
        cluster.silence(driver);
        driver.send(run.events().toArray(Event[]::new));
        cluster.pass(5);
        return run;
    }
}
