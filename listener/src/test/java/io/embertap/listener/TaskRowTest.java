package io.embertap.listener;

import static org.assertj.core.api.Assertions.assertThat;

import io.embertap.protocol.TaskColumn;
import io.embertap.protocol.TaskEnds;
import io.embertap.protocol.TaskOutcome;
import java.util.List;
import org.apache.spark.Success$;
import org.apache.spark.scheduler.AccumulableInfo;
import org.apache.spark.scheduler.SparkListenerTaskEnd;
import org.apache.spark.scheduler.TaskInfo;
import org.apache.spark.scheduler.TaskLocality;
import org.junit.jupiter.api.Test;
import scala.Option;
import scala.collection.JavaConverters;

class TaskRowTest {
    /** RAPIDS cannot run here, so its accumulators are given as they print in its event logs. */
    @Test
    void readsGpuAccumulatorsAndLeavesTheUnreportedUnknown() {
        TaskInfo task = new TaskInfo(1, 0, 0, 0, 1000, "1", "host", TaskLocality.ANY(), false);
        task.setAccumulables(JavaConverters.asScalaBuffer(List.of(
                accumulable("gpuSemaphoreWait", "00:00:01.250"),
                accumulable("gpuOfTheUser", "5"),
                accumulable("inputBytes", "5"))));
        SparkListenerTaskEnd end = new SparkListenerTaskEnd(3, 0, "ResultTask", Success$.MODULE$, task, null, null);

        long[] row = new TaskRow(false).fill(end, TaskOutcome.SUCCEEDED);

        assertThat(row[TaskColumn.GPU_SEMAPHORE_WAIT.slot()]).isEqualTo(1250);
        assertThat(row[TaskColumn.STAGE_ID.slot()]).isEqualTo(3);
        assertThat(row[TaskColumn.INPUT_BYTES.slot()]).isEqualTo(TaskEnds.UNKNOWN);
    }

    private static AccumulableInfo accumulable(String name, Object update) {
        return new AccumulableInfo(
                1, Option.apply(name), Option.apply(update), Option.empty(), false, false, Option.empty());
    }
}
