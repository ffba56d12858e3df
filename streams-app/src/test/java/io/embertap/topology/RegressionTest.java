package io.embertap.topology;

import static io.embertap.driver.config.Sizes.MIB;
import static io.embertap.protocol.TaskColumn.INPUT_BYTES;
import static io.embertap.protocol.TaskColumn.OUTPUT_RECORDS;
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
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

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

    @Test
    void outputThatCollapsesFiresUntilARunWritesAgain() {
        writing(1000, 1200, 900, 0, 3);
        assertThat(cluster.firing()).singleElement().satisfies(finding -> {
            assertThat(finding.type()).isEqualTo("output_collapsed");
            assertThat(finding.summary())
                    .contains("wrote 3 rows, where it usually writes 1000", "2 such runs in a row");
        });
        writing(1100);
        assertThat(cluster.fleet().findings().all(any -> true))
                .extracting(Finding::resolution)
                .containsExactly(Finding.Resolution.CLEARED);
    }

    @ParameterizedTest
    @ValueSource(strings = {"1000 0", "1000 1000 1000 400", "0 1000 1000 1000 0", "50 1000 1000 1000 40", "0 0 0 0"})
    void aShortHistoryASmallerDayOrAWorkloadWithQuietDaysIsNoCollapse(String rows) {
        writing(Stream.of(rows.split(" ")).mapToLong(Long::parseLong).toArray());
        assertThat(cluster.findingRecords).isEmpty();
    }

    @Test
    void anEmptyRunDoesNotClearASlowOne() {
        writing(1000, 1000, 1000);
        run(next().stage(1, List.of(), 1, Map.of(OUTPUT_RECORDS, 1000L)), 40, 100);
        run(next(), 1, 0);
        assertThat(cluster.firing())
                .extracting(Finding::type)
                .containsExactlyInAnyOrder("run_regression", "output_collapsed");
    }

    @Test
    void aSlowRunIsJudgedThoughTheEmptyOneAfterItWasToldFirst() {
        writing(1000, 1000, 1000);
        ScriptedRun slow = next().stage(1, List.of(), 1, Map.of(OUTPUT_RECORDS, 1000L));
        run(next(), 1, 0);
        run(slow, 40, 100);
        assertThat(cluster.firing())
                .extracting(Finding::type)
                .containsExactlyInAnyOrder("run_regression", "output_collapsed");
    }

    @Test
    void hoursInANameDoNotSplitAHistory() {
        for (int hour = 0; hour < 4; hour++) {
            run(next().set("spark.app.name", "orders dt=2026-12-28 hour=0" + hour), hour == 3 ? 40 : 10, 100);
        }
        assertThat(cluster.firing())
                .singleElement()
                .satisfies(finding -> assertThat(finding.summary()).startsWith("This run of orders took"));
    }

    @Test
    void aHistoryThatWasStoredUnderTheListenersNameGoesOn() {
        // As format version 1 filed runs of these names.
        for (int earlier = 0; earlier < 3; earlier++) {
            run(next().set("spark.embertap.workload", "juno-21"), 10, 100);
        }
        run(next().set("spark.app.name", "juno-2016-10-05:21"), 10, 100);
        run(next().set("spark.app.name", "juno-2016-10-05:22"), 40, 100);
        assertThat(cluster.firing())
                .singleElement()
                .satisfies(finding ->
                        assertThat(finding.evidence().get("earlierRuns")).hasToString("4"));
    }

    private void writing(long... rows) {
        Arrays.stream(rows)
                .forEach(count -> run(next().stage(1, List.of(), 1, Map.of(OUTPUT_RECORDS, count)), 10, 100));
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
