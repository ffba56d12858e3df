package io.embertap.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.regex.Pattern;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class BatchCodecTest {
    private static final String HEAD = """
            {"version":1,"run":{"cluster":"prod","appId":"app-1","startTime":5},"producer":"p","sequence":0,""";

    private static final List<String> TOKENS = List.of(
            "null",
            "-1",
            "1e999",
            "99999999999999999999",
            "true",
            "\"x\"",
            "\"\"",
            "[]",
            "{}",
            "[null]",
            "[[1]]",
            "{\"width\":0}");
    private static final Pattern VALUE = Pattern.compile("(?<=:)(-?\\d+|\"[\\w+/=]*\"|true|false|\\[[^\\[\\]{}]*])");

    @Property(seed = "9", tries = 80)
    void everyBatchSurvivesTheWire(@ForAll long seed) throws Exception {
        Batch sent = new RandomBatches(seed).next();

        assertThat(BatchCodec.decode(BatchCodec.encode(sent)))
                .usingRecursiveComparison()
                .ignoringFieldsMatchingRegexes(".*zeroes")
                .withEqualsForType(Object::equals, Map.class)
                .withEqualsForType(Object::equals, Set.class)
                .isEqualTo(sent);
    }

    @Property(seed = "9", tries = 300)
    void aRecordThatIsCutShortIsRefused(@ForAll long seed) throws Exception {
        byte[] record = BatchCodec.encode(new RandomBatches(seed).next());

        assertThatThrownBy(() -> BatchCodec.decode(Arrays.copyOf(record, new Random(seed).nextInt(record.length))))
                .isInstanceOf(InvalidBatchException.class);
    }

    @Property(seed = "9", tries = 2000)
    void damagedBytesAreReadOrRefused(@ForAll long seed) throws Exception {
        Random random = new Random(seed);
        byte[] record = BatchCodec.encode(new RandomBatches(seed).next());
        for (int left = random.nextInt(3); left >= 0; left--) {
            int length = 1 + random.nextInt(20);
            record[random.nextInt(record.length)] ^= (byte) (1 << random.nextInt(8));
            System.arraycopy(
                    record,
                    random.nextInt(record.length - length),
                    record,
                    random.nextInt(record.length - length),
                    length * random.nextInt(2));
        }

        assertReadOrRefused(record);
    }

    /** The JSON stays well-formed, so the damage reaches the readers of the events. */
    @Property(seed = "9", tries = 2000)
    void valuesOfAnotherTypeAreReadOrRefused(@ForAll long seed) throws Exception {
        Random random = new Random(seed);
        String record = new String(BatchCodec.encode(new RandomBatches(seed).next()), UTF_8);

        assertReadOrRefused(VALUE.matcher(record)
                .replaceAll(value -> random.nextInt(300) == 0 ? TOKENS.get(random.nextInt(TOKENS.size())) : "$0")
                .getBytes(UTF_8));
    }

    @Test
    void whatANewerListenerAddsIsSkipped() throws IOException {
        Batch batch = decode(HEAD + """
                "mood":"fine","events":[{"kind":"flame_graph","frames":[[1]]},{"time":9,"kind":"application_end","exit":0}]}""");

        assertThat(batch.events).hasExactlyElementsOfTypes(UnknownEvent.class, ApplicationEnd.class);
        assertThat(((ApplicationEnd) batch.events.get(1)).time).isEqualTo(9);
    }

    @Test
    void aRefusalNeverQuotesTheRecord() {
        assertThatThrownBy(() -> decode(HEAD + "\"events\":[{\"kind\":\"job_end\",\"jobId\":\"hunter2\"}]}"))
                .isInstanceOf(InvalidBatchException.class)
                .hasMessageNotContaining("hunter2")
                .hasNoCause();
    }

    @Test
    void inputPastTheLimitsIsRefused() {
        assertThatThrownBy(() -> BatchCodec.decode(new byte[BatchCodec.MAX_BYTES + 1]))
                .hasMessageContaining("the limit is");
        assertThatThrownBy(() -> decode(HEAD + "\"deep\":" + "[".repeat(1000))).hasMessageContaining("past the limit");
        assertThatThrownBy(() -> decode(HEAD + "\"events\":[{\"kind\":\"tasks\",\"count\":2000000000}]}"))
                .isInstanceOf(InvalidBatchException.class);
    }

    @Test
    void aShortRecordCannotStandForMillionsOfTasks() {
        String tasks = "{\"kind\":\"tasks\",\"count\":10000,\"columns\":{\"stageId\":1}}";

        assertThatThrownBy(() -> decode(HEAD + "\"events\":[" + String.join(",", tasks, tasks, tasks) + "]}"))
                .hasMessageContaining("a batch may have 20000 tasks");
    }

    @Test
    void aLaterVersionIsNamedWhateverItsShape() {
        assertThatThrownBy(() -> decode("{\"run\":[7],\"version\":2}")).hasMessageContaining("upgrade the service");
    }

    /** Run ids are record keys and store keys. The hash was worked out with sha256sum. */
    @Test
    void theRunIdNeverChanges() {
        assertThat(RunKey.of("prod", "app/1", "2", 5).runId()).isEqualTo("app-1-acf0f803a6dd");
    }

    private static void assertReadOrRefused(byte[] record) {
        Throwable failure = catchThrowable(
                () -> assertThat(BatchCodec.decode(record).events).doesNotContainNull());
        if (failure != null) {
            assertThat(failure).isInstanceOf(InvalidBatchException.class).hasNoCause();
        }
    }

    private static Batch decode(String json) throws IOException {
        return BatchCodec.decode(json.getBytes(UTF_8));
    }
}
