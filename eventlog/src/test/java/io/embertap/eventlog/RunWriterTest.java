package io.embertap.eventlog;

import static org.assertj.core.api.Assertions.assertThat;

import io.embertap.driver.text.TextMode;
import io.embertap.protocol.Event;
import io.embertap.protocol.JobEnd;
import io.embertap.protocol.TaskEnds;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class RunWriterTest {
    @Test
    void manyMiddlingStagesNeverMakeABatchThatTheServiceRefuses() {
        List<Integer> tasksByBatch = new ArrayList<>();
        RunWriter writer = new RunWriter(
                "log", new LogReader.Options(TextMode::of, null), (run, events) -> tasksByBatch.add(tasksIn(events)));

        for (int task = 1; task <= 100_000; task++) {
            writer.addTask(new TaskEndLine());
            if (task % 800 == 0) {
                writer.add(new JobEnd());
            }
        }
        writer.flush();

        assertThat(tasksByBatch).allMatch(tasks -> tasks <= TaskEnds.MAX_TASKS);
        assertThat(tasksByBatch.stream().mapToInt(Integer::intValue).sum()).isEqualTo(100_000);
    }

    private static int tasksIn(List<Event> events) {
        return events.stream()
                .mapToInt(event -> event instanceof TaskEnds ends ? ends.count() : 0)
                .sum();
    }
}
