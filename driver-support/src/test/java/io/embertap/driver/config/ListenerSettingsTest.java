package io.embertap.driver.config;

import static org.assertj.core.api.Assertions.assertThat;

import io.embertap.driver.text.TextMode;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ListenerSettingsTest {
    @Test
    void defaults() {
        assertThat(values(Map.of()))
                .containsExactly(
                        true, "default", "embertap", TextMode.MASKED, 5000L, 32 * Sizes.MIB, 250_000L, Map.of(), 0);
    }

    @Test
    void everyKeySet() {
        assertThat(values(Map.of(
                        "enabled",
                        "FALSE",
                        "cluster",
                        " prod ",
                        "topic.prefix",
                        "blue",
                        "text",
                        "plain",
                        "heartbeat.interval",
                        "1s",
                        "buffer.size",
                        "2m",
                        "shuffle.maxCells",
                        "7",
                        "kafka.acks",
                        "1")))
                .containsExactly(
                        false, "prod", "blue", TextMode.PLAIN, 1000L, 2 * Sizes.MIB, 7L, Map.of("acks", "1"), 0);
    }

    @Test
    void wrongValuesAreReportedAndAWrongTextModeSendsNoText() {
        assertThat(values(Map.of(
                        "text", "maskd", "heartbeat.interval", "5", "stall.after", "soon", "topic.prefix", "a b")))
                .containsExactly(
                        true, "default", "embertap", TextMode.NONE, 5000L, 32 * Sizes.MIB, 250_000L, Map.of(), 4);
    }

    @Test
    void aPasswordKeepsItsBlanks() {
        ListenerSettings read = new ListenerSettings(
                Map.of("spark.embertap.kafka.ssl.key.password", " open sesame ", "spark.embertap.kafka.acks", "1 "));

        assertThat(read.kafka).isEqualTo(Map.of("ssl.key.password", " open sesame ", "acks", "1"));
    }

    @Test
    void flameGraphsAreOffUntilAskedFor() {
        ListenerSettings unset = new ListenerSettings(Map.of());
        ListenerSettings set = new ListenerSettings(
                Map.of("spark.embertap.flame.enabled", "True", "spark.embertap.flame.interval", "1s"));

        assertThat(List.of(unset.flames, unset.flameIntervalMs)).isEqualTo(List.of(false, 100L));
        assertThat(List.of(set.flames, set.flameIntervalMs)).isEqualTo(List.of(true, 1000L));
    }

    private static List<Object> values(Map<String, String> given) {
        Map<String, String> conf = new HashMap<>();
        given.forEach((key, value) -> conf.put("spark.embertap." + key, value));
        ListenerSettings read = new ListenerSettings(conf);
        return List.of(
                read.enabled,
                read.cluster,
                read.topicPrefix,
                read.text,
                read.heartbeatMs,
                read.bufferBytes,
                read.maxShuffleCells,
                read.kafka,
                read.problems.size());
    }
}
