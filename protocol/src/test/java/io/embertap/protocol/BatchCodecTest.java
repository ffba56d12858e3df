package io.embertap.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.io.IOException;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.LongRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;

class BatchCodecTest {
    private static final String HEAD = """
            {"version":1,"run":{"cluster":"prod","appId":"app-1","startTime":5},"producer":"p","sequence":0,""";

    @Property
    void taskColumnsSurviveTheWire(@ForAll @Size(min = 1, max = 200) List<@LongRange(min = -1) Long> values)
            throws IOException {
        TaskEnds sent = new TaskEnds(values.size(), List.of("1"));
        for (int task = 0; task < values.size(); task++) {
            for (TaskColumn column : List.of(
                    TaskColumn.STAGE_ID, TaskColumn.STAGE_ATTEMPT_ID, TaskColumn.EXECUTOR, TaskColumn.OUTCOME)) {
                sent.set(column, task, 0);
            }
            sent.set(TaskColumn.INPUT_BYTES, task, values.get(task));
            sent.set(TaskColumn.LAUNCH_TIME, task, values.get(values.size() - 1 - task));
        }

        Batch received = BatchCodec.decode(
                BatchCodec.encode(Batch.of(RunKey.of("prod", "app", null, 1), "p", 0, List.of(sent))));

        assertThat(received.events).singleElement().usingRecursiveComparison().isEqualTo(sent);
    }

    @Property
    void aDamagedRecordIsReadOrRefusedButNeverBreaksTheReader(@ForAll int position, @ForAll byte replacement) {
        TaskEnds tasks = new TaskEnds(2, List.of("1"));
        tasks.set(TaskColumn.INPUT_BYTES, 1, 77);
        byte[] record =
                BatchCodec.encode(Batch.of(RunKey.of("prod", "app", null, 1), "p", 0, List.of(tasks, new Heartbeat())));
        record[Math.floorMod(position, record.length)] = replacement;

        Throwable failure = catchThrowable(() -> BatchCodec.decode(record));

        assertThat(failure == null || failure instanceof InvalidBatchException)
                .as(String.valueOf(failure))
                .isTrue();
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

    /** Run ids are record keys and store keys. The hash was worked out with sha256sum. */
    @Test
    void theRunIdNeverChanges() {
        assertThat(RunKey.of("prod", "app/1", "2", 5).runId()).isEqualTo("app-1-acf0f803a6dd");
    }

    private static Batch decode(String json) throws IOException {
        return BatchCodec.decode(json.getBytes(UTF_8));
    }
}
