package io.embertap.topology;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.embertap.finding.Finding;
import io.embertap.finding.Severity;
import io.embertap.protocol.StreamEnd;
import io.embertap.protocol.StreamProgress;
import io.embertap.protocol.StreamStart;
import io.embertap.testing.FakeDriver;
import java.util.List;
import java.util.function.ObjIntConsumer;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StreamStallsTest {
    @RegisterExtension
    final Simulation cluster = new Simulation();

    private FakeDriver driver;
    private long batchId;

    @BeforeEach
    void startQuery() {
        driver = cluster.driver("stream");
        cluster.pass(5);
        driver.send(new StreamStart());
    }

    @Test
    void aFailedQueryWarnsThenPagesUntilItIsRestarted() {
        cluster.pass(600);
        fail();
        cluster.pass(115);
        assertThat(cluster.findingRecords).isEmpty();
        cluster.pass(490);
        assertThat(cluster.findingRecords)
                .extracting(Finding::type, Finding::severity)
                .containsExactly(
                        tuple("streaming_query_failed", Severity.WARNING),
                        tuple("streaming_query_failed", Severity.CRITICAL));

        driver.send(new StreamStart());
        cluster.pass(5);
        assertThat(cluster.firing()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"KafkaV2[Subscribe[clicks]], 1", "KafkaV2[Subscribe[orders]], 0"})
    void aLaterUnnamedQueryIsARestartOnlyIfItReadsAndWritesTheSame(String source, int findings) {
        batches(
                1,
                (batch, number) -> List.of("KafkaV2[Subscribe[orders]]", "ConsoleTable$@1f2e")
                        .forEach(batch::addEndpoint));
        fail();
        StreamStart later = new StreamStart();
        later.queryId = "another checkpoint";
        driver.send(later);
        batches(1, (batch, number) -> {
            batch.queryId = later.queryId;
            List.of(source, "ConsoleTable$@77aa").forEach(batch::addEndpoint);
        });

        cluster.pass(130);

        assertThat(cluster.firing()).hasSize(findings);
    }

    @Test
    void aSiblingThatComesBackFromItsOwnCheckpointIsNoRestart() {
        StreamStart sibling = new StreamStart();
        sibling.queryId = "another checkpoint";
        driver.send(sibling);
        batches(1, (batch, number) -> batch.addEndpoint("ForeachBatchSink"));
        fail();
        driver.send(sibling);
        batches(1, (batch, number) -> {
            batch.queryId = sibling.queryId;
            batch.addEndpoint("ForeachBatchSink");
        });

        cluster.pass(130);

        assertThat(cluster.firing()).extracting(Finding::type).containsExactly("streaming_query_failed");
    }

    @Test
    void aTryThatFailsAtOnceNeverPages() {
        fail();
        cluster.pass(700);

        assertThat(cluster.findingRecords).extracting(Finding::severity).containsOnly(Severity.WARNING);
    }

    @Test
    void aGrowingBacklogFiresUntilItStopsGrowing() {
        batches(15, (batch, number) -> batch.backlog = 1000L * number);
        assertThat(cluster.firing()).extracting(Finding::type).containsExactly("streaming_falling_behind");

        batches(3, (batch, number) -> batch.backlog = 500L);
        assertThat(cluster.firing()).isEmpty();
    }

    @Test
    void everLongerBatchesFireWhereNoBacklogIsReported() {
        batches(15, (batch, number) -> {
            batch.durationMs = 1000L * (number + 1);
            batch.inputRowsPerSecond = 120.0;
            batch.processedRowsPerSecond = 100.0;
        });

        assertThat(cluster.firing()).extracting(Finding::type).containsExactly("streaming_falling_behind");
    }

    @Test
    void aStoppedWatermarkFiresUntilItMoves() {
        batches(15, (batch, number) -> batch.watermark = 7L);
        assertThat(cluster.firing()).extracting(Finding::type).containsExactly("streaming_watermark_stuck");

        batches(1, (batch, number) -> batch.watermark = 8L);
        assertThat(cluster.firing()).isEmpty();
    }

    @Test
    void catchingUpABurstAndWaitingForDataRaiseNothing() {
        batches(20, (batch, number) -> batch.backlog = 1_000_000L - 1000L * number);
        batches(20, (batch, number) -> batch.backlog = number < 3 ? 2_000_000L * (number + 1) : 6_000_000L);
        batches(20, (batch, number) -> {
            batch.inputRows = 0;
            batch.watermark = 7L;
        });

        assertThat(cluster.findingRecords).isEmpty();
    }

    private void fail() {
        StreamEnd end = new StreamEnd();
        end.failed = true;
        driver.send(end);
    }

    private void batches(int count, ObjIntConsumer<StreamProgress> shape) {
        for (int number = 0; number < count; number++) {
            StreamProgress batch = new StreamProgress();
            batch.batchId = batchId++;
            batch.inputRows = 100;
            batch.time = cluster.now();
            shape.accept(batch, number);
            driver.send(batch);
            cluster.pass(10);
        }
    }
}
