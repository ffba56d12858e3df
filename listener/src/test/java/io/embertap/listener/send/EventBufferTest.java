package io.embertap.listener.send;

import static org.assertj.core.api.Assertions.assertThat;

import io.embertap.driver.config.Sizes;
import io.embertap.protocol.ApplicationEnd;
import io.embertap.protocol.Event;
import io.embertap.protocol.JobEnd;
import io.embertap.protocol.JobStart;
import io.embertap.protocol.StageEnd;
import io.embertap.protocol.TaskColumn;
import io.embertap.protocol.TaskEnds;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class EventBufferTest {
    /** A task with large, unlike values in every CPU column, which is the worst case for packing. */
    static long[] busyTask(int number) {
        long[] row = new long[TaskColumn.ALL.size()];
        Random random = new Random(number);
        TaskColumn.ALL.forEach(column -> row[column.slot()] =
                column.gpu ? TaskEnds.UNKNOWN : column.fold == TaskColumn.Fold.NONE ? 0 : random.nextInt(1 << 27));
        row[TaskColumn.TASK_ID.slot()] = number;
        return row;
    }

    @Test
    void theDefaultSizeHolds100000TasksAndGivesThemBackInOrder() {
        EventBuffer buffer = new EventBuffer(32 * Sizes.MIB);
        IntStream.range(0, 100_000).forEach(task -> buffer.addTask("1", busyTask(task)));

        assertThat(buffer.droppedTasks()).isZero();
        int next = 0;
        for (Event event : buffer.drain(Long.MAX_VALUE, Integer.MAX_VALUE)) {
            TaskEnds tasks = (TaskEnds) event;
            for (int task = 0; task < tasks.count(); task++) {
                assertThat(tasks.get(TaskColumn.INPUT_BYTES, task))
                        .isEqualTo(busyTask(next++)[TaskColumn.INPUT_BYTES.slot()]);
            }
        }
        assertThat(next).isEqualTo(100_000);
    }

    @Test
    void everyValueComesBackWhetherItsColumnStaysChangesOrGoesUnknown() {
        Random random = new Random(1);
        EventBuffer buffer = new EventBuffer(32 * Sizes.MIB);
        long[] values = {TaskEnds.UNKNOWN, 0, 7, 1L << 62};
        long[] row = new long[TaskColumn.ALL.size()];
        Arrays.setAll(row, slot -> values[slot % values.length]);
        List<long[]> added = new ArrayList<>();
        for (int task = 0; task < 2500; task++) {
            Arrays.setAll(
                    row,
                    slot -> random.nextInt(1 + slot * slot) == 0 ? values[random.nextInt(values.length)] : row[slot]);
            buffer.addTask("1", row);
            added.add(row.clone());
        }

        assertThat(buffer.drain(Long.MAX_VALUE, Integer.MAX_VALUE).stream()
                        .map(TaskEnds.class::cast)
                        .flatMap(tasks -> IntStream.range(0, tasks.count())
                                .mapToObj(task -> TaskColumn.ALL.stream()
                                        .mapToLong(column -> tasks.get(column, task))
                                        .toArray())))
                .containsExactlyElementsOf(added);
    }

    @Test
    void tasksThatWeighLittleStillLeaveInBatchesThatTheServiceTakes() {
        EventBuffer buffer = new EventBuffer(Sizes.MIB);
        IntStream.range(0, 50_000).forEach(task -> buffer.addTask("1", busyTask(0)));

        assertThat(buffer.drain(Long.MAX_VALUE, 6000).stream()
                        .mapToInt(tasks -> ((TaskEnds) tasks).count())
                        .sum())
                .isEqualTo(6000);
    }

    @Test
    void afterAVeryLargeEventTheTasksStillGoFirst() {
        EventBuffer buffer = new EventBuffer(Sizes.MIB);
        IntStream.range(0, 50_000).forEach(task -> buffer.addTask("1", busyTask(task)));
        JobStart large = new JobStart();
        large.stageIds = IntStream.range(0, 40_000).boxed().toList();
        buffer.add(large);
        buffer.add(new JobEnd());

        assertThat(buffer.droppedEvents()).isZero();
    }

    @Test
    void whenFullItDropsTasksFirstAndNeverTheEnd() {
        EventBuffer buffer = new EventBuffer(Sizes.MIB);
        IntStream.range(0, 50_000).forEach(task -> buffer.addTask("1", busyTask(task)));
        buffer.add(new StageEnd());
        assertThat(buffer.droppedTasks()).isPositive();
        assertThat(buffer.droppedEvents()).isZero();

        // These need nine tenths of the room, most of which the tasks must give up.
        long droppedAtFirst = buffer.droppedTasks();
        IntStream.range(0, 5900).forEach(job -> buffer.add(new JobEnd()));
        assertThat(buffer.droppedTasks()).isGreaterThan(droppedAtFirst);
        assertThat(buffer.droppedEvents()).isZero();

        IntStream.range(0, 50_000).forEach(job -> buffer.add(new JobEnd()));
        assertThat(buffer.droppedTasks()).isEqualTo(50_000);
        buffer.add(new ApplicationEnd());

        assertThat(buffer.droppedEvents()).isPositive();
        assertThat(buffer.drain(Long.MAX_VALUE, Integer.MAX_VALUE)).last().isInstanceOf(ApplicationEnd.class);
    }
}
