package io.embertap.topology;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.embertap.api.Json;
import io.embertap.compatibility.Golden;
import io.embertap.compatibility.StoredTypes;
import io.embertap.protocol.Batch;
import io.embertap.protocol.BatchCodec;
import io.embertap.protocol.UnknownEvent;
import io.embertap.testing.FakeDriver;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Records of format version 1 are read whole. */
class GoldenRecordsTest {
    private static final Pattern NUMBER = Pattern.compile("(?<=[:,\\[])-?\\d+(?=[,}\\]])");
    private static final List<String> EXTREMES =
            List.of("0", "-1", "2147483647", "-2147483648", "9223372036854775807", "-9223372036854775808");

    @RegisterExtension
    final Simulation cluster = new Simulation();

    @Test
    void everyKindOfEventIsReadWithAllItsFields() throws IOException {
        Set<Class<?>> kinds = new HashSet<>();
        for (Golden record : Golden.records("events.jsonl")) {
            Batch batch = BatchCodec.decode(record.value());
            batch.events.forEach(event -> kinds.add(event.getClass()));
            assertThat(batch.run.runId()).isEqualTo(record.key());
            Golden.assertKept(Json.parse(record.value()), Json.parse(BatchCodec.encode(batch)), record.key());
        }

        assertThat(kinds).hasSize(26).doesNotContain(UnknownEvent.class);
    }

    @Test
    void everyRowAndInternalRecordIsReadWithAllItsFields() throws Exception {
        Map<String, Class<?>> types = StoredTypes.byName();
        List<Golden> records = new ArrayList<>(Golden.records("internal.jsonl"));
        Golden.records("state.jsonl").stream()
                .filter(record -> record.topic().endsWith("changelog"))
                .forEach(records::add);

        for (Golden record : records) {
            String name = record.topic().endsWith("changelog")
                    ? record.key().substring(0, record.key().indexOf('/'))
                    : record.topic();
            assertThat(types).containsKey(name);
            byte[] again = RowCodec.encode(RowCodec.decode(record.value(), types.get(name)));
            Golden.assertKept(
                    RowCodec.decode(record.value(), JsonNode.class),
                    RowCodec.decode(again, JsonNode.class),
                    record.key());
        }
    }

    /** Well-formed batches with absurd numbers, such as a broken producer might send. */
    @Test
    @Timeout(value = 2, unit = TimeUnit.MINUTES, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void noNumberInABatchHoldsUpOrChangesAnotherApp() throws IOException {
        FakeDriver bystander = cluster.driver("bystander").start(Map.of());
        Random random = new Random(9);
        int trials = 300;
        for (int trial = 0; trial < trials; trial++) {
            for (Golden record : Golden.records("events.jsonl")) {
                Batch batch = BatchCodec.decode(record.value());
                batch.run.cluster = "trial-" + trial;
                String text = new String(BatchCodec.encode(batch), UTF_8);
                int events = text.indexOf("\"events\"");
                String damaged = NUMBER.matcher(text.substring(events))
                        .replaceAll(number ->
                                random.nextInt(60) == 0 ? EXTREMES.get(random.nextInt(EXTREMES.size())) : "$0");
                cluster.send(batch.run.runId(), (text.substring(0, events) + damaged).getBytes(UTF_8));
            }
            bystander.stage(trial, 1, 100);
        }
        cluster.pass(15);

        assertThat(cluster.summary(bystander).totals().succeeded()).isEqualTo((long) trials);
        assertThat(cluster.summary(bystander).complete()).isTrue();
        assertThat(cluster.fleet().findingsOf(bystander.runId())).isEmpty();
    }
}
