package io.embertap.topology;

import static io.embertap.protocol.TaskColumn.EXECUTOR_RUN_TIME;
import static io.embertap.protocol.TaskColumn.MEMORY_BYTES_SPILLED;
import static io.embertap.protocol.TaskColumn.PEAK_EXECUTION_MEMORY;
import static io.embertap.protocol.TaskColumn.SHUFFLE_READ_BYTES;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.embertap.finding.Finding;
import io.embertap.finding.Severity;
import io.embertap.protocol.Sizes;
import io.embertap.protocol.TaskColumn;
import io.embertap.testing.FakeDriver;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class AdviceTest {
    private static final String PARTITIONS = "spark.sql.shuffle.partitions";
    private static final List<String> SQL_SHUFFLE = List.of("ShuffledRowRDD");
    private static final List<String> JOIN = List.of("ShuffledRowRDD", "ZippedPartitionsRDD2");
    private static final long MIB = Sizes.MIB;

    @RegisterExtension
    final Simulation cluster = new Simulation();

    @Test
    void spillAsksForMorePartitionsWhileTheAppRuns() throws IOException {
        FakeDriver driver = started(Map.of());
        driver.stage(
                0,
                200,
                SQL_SHUFFLE,
                task -> Map.of(
                        MEMORY_BYTES_SPILLED, 300 * MIB, PEAK_EXECUTION_MEMORY, 100 * MIB, EXECUTOR_RUN_TIME, 9000L));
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
    void spillAlsoKeepsAdaptiveExecutionFromMergingTheNewPartitions() {
        FakeDriver driver = started(Map.of());
        driver.stage(
                0,
                200,
                SQL_SHUFFLE,
                task -> Map.of(
                        MEMORY_BYTES_SPILLED,
                        300 * MIB,
                        PEAK_EXECUTION_MEMORY,
                        100 * MIB,
                        SHUFFLE_READ_BYTES,
                        100 * MIB,
                        EXECUTOR_RUN_TIME,
                        9000L));

        assertThat(advice(driver))
                .isEqualTo(Map.of(PARTITIONS, "1000", "spark.sql.adaptive.advisoryPartitionSizeInBytes", "20m"));
    }

    @Test
    void spillInOneTaskOrALittleSpillGetsNoSuchAdvice() {
        FakeDriver driver = started(Map.of());
        driver.stage(
                0,
                200,
                SQL_SHUFFLE,
                task -> Map.of(MEMORY_BYTES_SPILLED, task == 0 ? 9000 * MIB : 0, EXECUTOR_RUN_TIME, 900L));
        driver.stage(1, 200, SQL_SHUFFLE, task -> Map.of(MEMORY_BYTES_SPILLED, 1000L, EXECUTOR_RUN_TIME, 900L));

        assertThat(advice(driver)).isEmpty();
    }

    @Test
    void tinyTasksAskForFewerPartitions() {
        FakeDriver driver = started(Map.of(PARTITIONS, "2000"));
        driver.stage(0, 2000, SQL_SHUFFLE, task -> Map.of(EXECUTOR_RUN_TIME, 10L));

        assertThat(advice(driver)).isEqualTo(Map.of(PARTITIONS, "21"));
    }

    @Test
    void tinyTasksAreLeftAloneWhenALargeStageNeedsTheSetting() {
        FakeDriver driver = started(Map.of(PARTITIONS, "2000"));
        driver.stage(0, 2000, SQL_SHUFFLE, task -> Map.of(EXECUTOR_RUN_TIME, 10L));
        driver.stage(1, 2000, SQL_SHUFFLE, task -> Map.of(EXECUTOR_RUN_TIME, 30_000L));

        assertThat(advice(driver)).isEmpty();
    }

    @Test
    void noAdviceWhereTheSettingCannotHelpOrTasksAreMissing() {
        FakeDriver driver = started(Map.of(PARTITIONS, "2000"));
        driver.stage(0, 2000, List.of("ShuffledRowRDD", "StateStoreRDD"), task -> Map.of(EXECUTOR_RUN_TIME, 10L));
        driver.stage(1, 3000, SQL_SHUFFLE, task -> Map.of(EXECUTOR_RUN_TIME, 10L));
        driver.send(
                driver.stageStart(2, 2000, SQL_SHUFFLE),
                driver.tasks(2, 1500, task -> Map.of(EXECUTOR_RUN_TIME, 10L)),
                driver.stageEnd(2, 2000));

        assertThat(advice(driver)).isEmpty();
    }

    @Test
    void aSkewedJoinAsksForAdaptiveExecution() {
        FakeDriver driver = started(Map.of("spark.sql.adaptive.enabled", "false"));
        driver.stage(0, 200, JOIN, AdviceTest::oneHotTask);

        assertThat(advice(driver)).isEqualTo(Map.of("spark.sql.adaptive.enabled", "true"));
        assertThat(cluster.findingRecords).isEmpty();
    }

    @Test
    void skewThatNoSettingCuresIsAFindingUntilTheAppEnds() {
        FakeDriver driver = started(Map.of());
        driver.stage(0, 200, SQL_SHUFFLE, AdviceTest::oneHotTask);
        cluster.pass(15);
        assertThat(cluster.firing())
                .extracting(Finding::type, Finding::severity)
                .containsExactly(tuple("data_skew", Severity.INFO));

        assertThat(advice(driver)).isEmpty();
        assertThat(cluster.firing()).isEmpty();
    }

    @Test
    void aSlowHostIsNotSkew() {
        FakeDriver driver = started(Map.of());
        driver.stage(
                0,
                200,
                JOIN,
                task -> Map.of(EXECUTOR_RUN_TIME, task == 0 ? 300_000L : 2000L, SHUFFLE_READ_BYTES, 30 * MIB));

        assertThat(advice(driver)).isEmpty();
        assertThat(cluster.findingRecords).isEmpty();
    }

    private static Map<TaskColumn, Long> oneHotTask(int task) {
        return Map.of(
                EXECUTOR_RUN_TIME, task == 0 ? 300_000L : 2000L, SHUFFLE_READ_BYTES, (task == 0 ? 4000 : 30) * MIB);
    }

    private FakeDriver started(Map<String, String> settings) {
        FakeDriver driver = cluster.driver("etl").start(settings);
        driver.addExecutor(4);
        return driver;
    }

    private Map<String, String> advice(FakeDriver driver) {
        cluster.end(driver);
        return cluster.detail(driver)
                .path("recommendations")
                .valueStream()
                .collect(Collectors.toMap(
                        advice -> advice.path("property").asText(),
                        advice -> advice.path("recommended").asText()));
    }
}
