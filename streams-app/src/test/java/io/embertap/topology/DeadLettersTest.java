package io.embertap.topology;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.embertap.protocol.Batch;
import io.embertap.protocol.BatchCodec;
import io.embertap.protocol.ExecutorMemory;
import io.embertap.protocol.RunKey;
import io.embertap.protocol.StageStart;
import io.embertap.testing.FakeDriver;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DeadLettersTest {
    @RegisterExtension
    final Simulation cluster = new Simulation();

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "not json|is not JSON",
                "[1, 2]|not shaped like a batch",
                "{\"version\": 9}|upgrade the service",
                "{\"version\": 1}|lacks its app id",
                "|has no value"
            })
    void anUnreadableRecordIsKeptAndProcessingGoesOn(String text, String cause) {
        byte[] value = text == null ? null : text.getBytes(UTF_8);
        FakeDriver driver = cluster.driver("etl").start(Map.of());

        cluster.send("as received", value);
        driver.stage(0, 3, 100);
        cluster.pass(5);

        assertThat(cluster.read("embertap.dead-letters")).singleElement().satisfies(record -> {
            assertThat(record.key()).isEqualTo("as received");
            assertThat(record.value()).isEqualTo(value);
            assertThat(new String(record.headers().lastHeader("embertap-cause").value(), UTF_8))
                    .contains(cause);
        });
        assertThat(cluster.counter("embertap_dead_letters_total{reason=\"unreadable\"}"))
                .isEqualTo(1);
        assertThat(cluster.summary(driver).totals().succeeded()).isEqualTo(3L);
    }

    @Test
    void aBatchUnderAnotherKeyIsRefused() {
        cluster.send(null, BatchCodec.encode(Batch.of(RunKey.of("prod", "etl", null, 0), "producer", 0, List.of())));
        cluster.pass(5);

        assertThat(cluster.read("embertap.dead-letters")).hasSize(1);
        assertThat(cluster.fleet().find("etl")).isEmpty();
    }

    @Test
    void aBatchThatFailsHalfWayChangesNothing() {
        FakeDriver driver = cluster.driver("etl").start(Map.of());
        StageStart broken = driver.stageStart(1, 1, List.of());
        // Each batch fits in a record, but the executor's row that they add up to does not.
        for (int batch = 0; batch < 2; batch++) {
            ExecutorMemory memory = new ExecutorMemory();
            memory.executorId = "1";
            for (int peak = 0; peak < 1500; peak++) {
                memory.peaks.put(batch + "x".repeat(400) + peak, 1L);
            }
            driver.send(driver.tasks(0, 5, task -> Map.of()), broken, memory);
        }
        cluster.pass(5);

        assertThat(cluster.counter("embertap_dead_letters_total{reason=\"unprocessable\"}"))
                .isEqualTo(1);
        assertThat(cluster.summary(driver).totals().succeeded()).isEqualTo(5L);
        assertThat(cluster.summary(driver).complete()).isFalse();
    }
}
