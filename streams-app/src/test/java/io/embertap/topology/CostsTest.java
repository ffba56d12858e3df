package io.embertap.topology;

import static io.embertap.protocol.TaskColumn.EXECUTOR_RUN_TIME;
import static io.embertap.protocol.TaskColumn.OUTCOME;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.embertap.api.AppSummary;
import io.embertap.api.CostLine;
import io.embertap.api.Costs;
import io.embertap.api.Hours;
import io.embertap.fleet.CostQuery;
import io.embertap.protocol.ApplicationEnd;
import io.embertap.protocol.Batch;
import io.embertap.protocol.BatchCodec;
import io.embertap.protocol.Event;
import io.embertap.protocol.RunKey;
import io.embertap.protocol.TaskOutcome;
import io.embertap.testing.FakeDriver;
import io.embertap.testing.SampleLog;
import io.embertap.testing.ScriptedRun;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.kafka.streams.state.KeyValueIterator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The simulation starts at midnight. Its prices are 0.5 for a core, 0.25 for a GiB and 2 for a GPU. */
class CostsTest {
    private static final long HOUR_MS = 3_600_000;

    @RegisterExtension
    final Simulation cluster = new Simulation();

    @Test
    void whatWasHeldIsSplitIntoUsedIdleAndRetried() {
        FakeDriver driver = start(
                "etl",
                Map.of("spark.executor.memory", "8g", "spark.executor.memoryOverhead", "2g", "spark.task.cpus", "2"));
        cluster.jump(Duration.ofHours(2));
        driver.stage(
                0,
                3,
                List.of(),
                task -> Map.of(EXECUTOR_RUN_TIME, HOUR_MS, OUTCOME, task == 0 ? (long) TaskOutcome.FAILED.code : 0));
        cluster.exit(driver, null);

        CostLine total = costs("workload").total();
        assertThat(total.held()).isEqualTo(new Hours(8, 20, 0, 9.0));
        assertThat(total.used()).isEqualTo(new Hours(6, 15, 0, 6.75));
        assertThat(List.of(total.idle(), total.retried(), total.failed()))
                .extracting(Hours::coreHours)
                .containsExactly(2.0, 2.0, 0.0);
        assertThat(cluster.summary(driver).coreHours()).isEqualTo(8);
    }

    @Test
    void allThatAFailedRunUsedIsWasteAndRanksFirst() {
        FakeDriver failing = start("failing", Map.of());
        FakeDriver idle = start("idle", Map.of());
        cluster.jump(Duration.ofHours(1));
        failing.stage(0, 4, HOUR_MS);
        idle.stage(0, 3, HOUR_MS);
        idle.end();
        cluster.exit(failing, "java.lang.IllegalStateException: no");

        assertThat(costs("workload").savings())
                .extracting(
                        Costs.Saving::workload,
                        Costs.Saving::waste,
                        saving -> saving.hours().coreHours())
                .containsExactly(tuple("failing", Costs.Waste.FAILED, 4.0), tuple("idle", Costs.Waste.IDLE, 1.0));
        assertThat(costs("cluster").total().failedRuns()).isEqualTo(1);
    }

    @Test
    void aLongRunIsBookedOnEachOfItsDaysWhileItRuns() {
        FakeDriver driver = start("stream", Map.of());
        cluster.jump(Duration.ofHours(30));
        driver.heartbeat();
        cluster.send(Ticker.KEY, new byte[0]);
        assertThat(costs("cluster").days())
                .extracting(CostLine::key, day -> day.held().coreHours(), CostLine::runs)
                .containsExactly(tuple("2030-01-01", 96.0, 0L), tuple("2030-01-02", 24.0, 0L));

        cluster.jump(Duration.ofDays(30));
        cluster.end(driver);
        assertThat(costs("cluster").days()).hasSize(32);
        assertThat(costs("cluster").total().held().coreHours()).isEqualTo(4 * (30 + 30 * 24));
        assertThat(costs("cluster").total().runs()).isEqualTo(1);
    }

    @Test
    void costsOutlastTheirRunAndAReplayAfterThatCountsOnce() {
        ScriptedRun run = new ScriptedRun().work();
        replay(run, "first");
        CostLine once = costs("workload").total();
        assertThat(once.held().coreHours()).isEqualTo(16 * 200_000.0 / HOUR_MS);

        replay(run, "second");
        skip(Duration.ofDays(300));
        assertThat(cluster.fleet().apps().all(any -> true)).isEmpty();
        replay(run, "third");
        assertThat(cluster.fleet().apps().all(any -> true)).hasSize(1);
        assertThat(costs("workload").total()).isEqualTo(once);

        skip(Duration.ofDays(97));
        assertThat(costs("workload").total()).isEqualTo(once);
        skip(Duration.ofDays(5));
        assertThat(costs("workload").costs()).isEmpty();
        try (KeyValueIterator<String, byte[]> rows =
                cluster.store(Topics.WORKLOAD_STORE).all()) {
            rows.forEachRemaining(row -> assertThat(row.key).doesNotStartWith("cost-"));
        }
    }

    @Test
    void aLogThatReplacesALostRunReplacesItsCosts() {
        ScriptedRun run =
                new ScriptedRun().set("spark.embertap.labels.team", "ads").work();
        FakeDriver driver = cluster.driver(run.key());
        cluster.silence(driver);
        driver.send(new ScriptedRun()
                .stage(16, List.of(), 90_000, Map.of()).events().stream()
                        .filter(event -> !(event instanceof ApplicationEnd))
                        .toArray(Event[]::new));
        cluster.pass(150);
        assertThat(costs("label.team").costs()).extracting(CostLine::key).containsExactly("");

        replay(run, "log");
        assertThat(costs("label.team").costs())
                .extracting(CostLine::key, line -> line.held().coreHours(), CostLine::runs)
                .containsExactly(tuple("ads", 16 * 200_000.0 / HOUR_MS, 1L));
    }

    @Test
    void aLabelThatIsNewWithEachRunNeitherGrowsTheAccountsNorLosesTheTeam() {
        for (int number = 0; number < 100; number++) {
            replay(
                    new ScriptedRun()
                            .set("spark.embertap.labels.team", "ads", "spark.embertap.labels.try", "t" + number)
                            .work(),
                    RunKey.of("prod", "app-" + number, null, SampleLog.START),
                    "log");
        }
        assertThat(costs("label.team").costs())
                .extracting(CostLine::key, CostLine::runs)
                .containsExactly(tuple("ads", 100L));
        assertThat(costs("label.try").costs()).hasSize(41);
    }

    @Test
    void aBusyAppShowsAsUsedBeforeAnyTaskEnds() {
        FakeDriver driver = start("busy", Map.of("spark.task.cpus", "2")).work();
        cluster.resume(driver);
        cluster.pass(100);
        AppSummary app = cluster.summary(driver);
        assertThat(app.usedCoreHours() / app.coreHours()).isBetween(0.9, 1.0);
    }

    private FakeDriver start(String name, Map<String, String> settings) {
        FakeDriver driver = cluster.driver(name).start(settings);
        cluster.silence(driver);
        driver.addExecutor(4);
        return driver;
    }

    private void replay(ScriptedRun run, String producer) {
        replay(run, run.key(), producer);
    }

    private void replay(ScriptedRun run, RunKey key, String producer) {
        cluster.send(key.runId(), BatchCodec.encode(Batch.replayed(key, producer, 0, run.events())));
        cluster.pass(5);
    }

    private void skip(Duration time) {
        cluster.jump(time);
        cluster.pass(5);
    }

    private Costs costs(String by) {
        return cluster.fleet().accounts().costs(new CostQuery(by, 0, Integer.MAX_VALUE, "", List.of()), 1000);
    }
}
