package io.embertap.topology;

import static io.embertap.driver.config.Sizes.MIB;
import static io.embertap.protocol.TaskColumn.EXECUTOR_RUN_TIME;
import static io.embertap.protocol.TaskColumn.JVM_GC_TIME;
import static io.embertap.protocol.TaskColumn.MEMORY_BYTES_SPILLED;
import static io.embertap.protocol.TaskColumn.PEAK_EXECUTION_MEMORY;
import static io.embertap.protocol.TaskColumn.SHUFFLE_READ_BYTES;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.embertap.api.GpuDevice;
import io.embertap.finding.Finding;
import io.embertap.finding.Severity;
import io.embertap.testing.FakeDriver;
import io.embertap.testing.ScriptedRun;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Advice on a running app. What each rule says is in {@code RulesTest}. */
class AdviceTest {
    private static final String PARTITIONS = "spark.sql.shuffle.partitions";

    @RegisterExtension
    final Simulation cluster = new Simulation();

    @Test
    void adviceComesWhileTheAppRuns() throws IOException {
        FakeDriver driver = started(Map.of());
        spill(driver, 0, 300);
        cluster.pass(60);

        assertThat(cluster.read("embertap.recommendations")).singleElement().satisfies(record -> {
            assertThat(record.key()).isEqualTo(driver.runId());
            assertThat(new String(record.value(), UTF_8))
                    .startsWith("{\"version\":1,")
                    .contains(
                            "\"property\":\"spark.sql.shuffle.partitions\",\"current\":null,\"recommended\":\"1000\"");
        });
    }

    @Test
    void smallChangesInTheEvidenceDoNotMoveIt() {
        FakeDriver driver = started(Map.of());
        for (int stage = 0; stage < 20; stage++) {
            spill(driver, stage, stage % 2 == 0 ? 300 : 380);
            cluster.pass(45);
        }
        assertThat(cluster.read("embertap.recommendations")).hasSize(1);

        spill(driver, 20, 1100);
        cluster.pass(400);
        assertThat(cluster.read("embertap.recommendations")).hasSize(1);
        assertThat(advice(driver)).containsEntry(PARTITIONS, "3000");
    }

    @Test
    void evidenceThatHoversAtAThresholdDoesNotMakeItFlap() {
        FakeDriver driver = started(Map.of());
        for (int stage = 0; stage < 12; stage++) {
            // The share of garbage collection so far goes above a quarter and below it in turn.
            long gcMs = stage == 0 ? 2600 : stage % 2 == 0 ? 2700 : 2300 - 10 * stage;
            driver.stage(
                    stage,
                    8,
                    List.of(),
                    task -> Map.of(EXECUTOR_RUN_TIME, 10_000L, JVM_GC_TIME, gcMs + (gcMs > 2600 ? 130 : 0)));
            cluster.pass(30);
            assertThat(advice(driver)).containsOnlyKeys("spark.executor.memory");
        }
        assertThat(cluster.read("embertap.recommendations")).hasSize(1);

        driver.stage(12, 400, 10_000);
        cluster.pass(400);
        assertThat(advice(driver)).isEmpty();
    }

    @Test
    void aStageWithTaskEndsMissingGivesNoAdvice() {
        FakeDriver driver = started(Map.of(PARTITIONS, "2000"));
        driver.send(
                driver.stageStart(2, 2000, ScriptedRun.SHUFFLE),
                driver.tasks(2, 1500, task -> Map.of(EXECUTOR_RUN_TIME, 10L)),
                driver.stageEnd(2, 2000));
        cluster.end(driver);
        assertThat(advice(driver)).isEmpty();
    }

    @Test
    void whatNoSettingCuresIsAFindingUntilTheAppEnds() {
        FakeDriver driver = started(Map.of());
        driver.stage(
                0,
                200,
                ScriptedRun.SHUFFLE,
                task -> Map.of(
                        EXECUTOR_RUN_TIME,
                        task == 0 ? 300_000L : 2000L,
                        SHUFFLE_READ_BYTES,
                        (task == 0 ? 4000 : 30) * MIB));
        cluster.pass(15);
        assertThat(cluster.firing())
                .extracting(Finding::type, Finding::severity)
                .containsExactly(tuple("data_skew", Severity.INFO));

        cluster.end(driver);
        assertThat(advice(driver)).isEmpty();
        assertThat(cluster.firing()).isEmpty();
    }

    @Test
    void anIdleGpuIsAFindingUntilItIsPutToWork() {
        FakeDriver driver = started(Map.of());
        driver.send(driver.stageStart(0, 8, List.of()));
        sample(driver, 30, 1);
        assertThat(cluster.firing()).singleElement().satisfies(finding -> {
            assertThat(finding.type()).isEqualTo("gpu_idle");
            assertThat(finding.evidence()).containsEntry("stageIds", List.of(0));
        });

        sample(driver, 80, 95);
        assertThat(cluster.firing()).isEmpty();
    }

    @Test
    void executorsThatShareAGpuCountItOnceAndItsReadingGoesStale() {
        FakeDriver driver = started(Map.of());
        driver.send(ScriptedRun.gpuSample("7", 0, 50), ScriptedRun.gpuSample("8", 0, 50));
        cluster.pass(5);
        assertThat(cluster.summary(driver).gpu().byName()).containsEntry("sampledMs", 5000L);
        assertThat(cluster.summary(driver).gpuDevices())
                .extracting(GpuDevice::current)
                .containsExactly(true);

        cluster.pass(20);
        assertThat(cluster.summary(driver).gpuDevices())
                .extracting(GpuDevice::current)
                .containsExactly(false);
    }

    private void sample(FakeDriver driver, int times, int percent) {
        for (int time = 0; time < times; time++) {
            driver.send(ScriptedRun.gpuSample("1", 0, percent));
            cluster.pass(5);
        }
    }

    /** Each stage is the heaviest so far. */
    private static void spill(FakeDriver driver, int stage, long mebibytes) {
        driver.stage(
                stage,
                200,
                ScriptedRun.SHUFFLE,
                task -> Map.of(
                        MEMORY_BYTES_SPILLED,
                        mebibytes * MIB,
                        PEAK_EXECUTION_MEMORY,
                        100 * MIB,
                        EXECUTOR_RUN_TIME,
                        9000L + stage));
    }

    private FakeDriver started(Map<String, String> settings) {
        FakeDriver driver = cluster.driver("etl").start(settings);
        driver.addExecutor(4);
        return driver;
    }

    private Map<String, String> advice(FakeDriver driver) {
        return cluster.detail(driver)
                .path("recommendations")
                .valueStream()
                .collect(Collectors.toMap(
                        advice -> advice.path("property").asText(),
                        advice -> advice.path("recommended").asText()));
    }
}
