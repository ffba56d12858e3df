package io.embertap.compatibility;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.embertap.api.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.StringSerializer;

/** One record that a release wrote. Its topic's name lacks the prefix. */
@SuppressWarnings("ArrayRecordComponent")
public record Golden(String topic, String key, byte[] value) {
    public static final Path V1 = Path.of("../streams-app/src/test/resources/golden/v1");

    public static List<Golden> records(String file) throws IOException {
        List<Golden> records = new ArrayList<>();
        for (JsonNode line : lines(file)) {
            byte[] value = line.has("json")
                    ? Json.bytes(line.get("json"))
                    : line.get("base64").binaryValue();
            records.add(new Golden(line.get("topic").asText(), line.get("key").asText(), value));
        }
        return records;
    }

    public static void publish(String file, String servers) throws Exception {
        try (Producer<String, byte[]> producer = new KafkaProducer<>(
                Map.of("bootstrap.servers", servers), new StringSerializer(), new ByteArraySerializer())) {
            for (Golden record : records(file)) {
                producer.send(new ProducerRecord<>("embertap." + record.topic(), record.key(), record.value()))
                        .get();
            }
        }
    }

    public static List<JsonNode> lines(String file) throws IOException {
        List<JsonNode> lines = new ArrayList<>();
        for (String line : Files.readAllLines(V1.resolve(file))) {
            lines.add(Json.parse(line.getBytes(UTF_8)));
        }
        assertThat(lines).isNotEmpty();
        return lines;
    }

    /** Fields may be added, but none may go or change. */
    public static void assertKept(JsonNode golden, JsonNode now, String path) {
        if (golden.isObject()) {
            golden.properties()
                    .forEach(field ->
                            assertKept(field.getValue(), now.path(field.getKey()), path + "/" + field.getKey()));
        } else if (golden.isArray()) {
            assertThat(now.size()).as(path).isEqualTo(golden.size());
            for (int index = 0; index < golden.size(); index++) {
                assertKept(golden.get(index), now.get(index), path + "/" + index);
            }
        } else {
            assertThat(now.toString()).as(path).isEqualTo(golden.toString());
        }
    }
}
