package io.embertap.benchmarks.load;

import static io.embertap.protocol.TaskColumn.DURATION;
import static io.embertap.protocol.TaskColumn.EXECUTOR_CPU_TIME;
import static io.embertap.protocol.TaskColumn.EXECUTOR_DESERIALIZE_CPU_TIME;
import static io.embertap.protocol.TaskColumn.EXECUTOR_DESERIALIZE_TIME;
import static io.embertap.protocol.TaskColumn.EXECUTOR_RUN_TIME;
import static io.embertap.protocol.TaskColumn.INPUT_BYTES;
import static io.embertap.protocol.TaskColumn.INPUT_RECORDS;
import static io.embertap.protocol.TaskColumn.JVM_GC_TIME;
import static io.embertap.protocol.TaskColumn.LAUNCH_TIME;
import static io.embertap.protocol.TaskColumn.OUTPUT_BYTES;
import static io.embertap.protocol.TaskColumn.OUTPUT_RECORDS;
import static io.embertap.protocol.TaskColumn.PEAK_EXECUTION_MEMORY;
import static io.embertap.protocol.TaskColumn.RESULT_SIZE;
import static io.embertap.protocol.TaskColumn.SHUFFLE_FETCH_WAIT_TIME;
import static io.embertap.protocol.TaskColumn.SHUFFLE_LOCAL_BLOCKS_FETCHED;
import static io.embertap.protocol.TaskColumn.SHUFFLE_LOCAL_BYTES_READ;
import static io.embertap.protocol.TaskColumn.SHUFFLE_READ_BYTES;
import static io.embertap.protocol.TaskColumn.SHUFFLE_READ_RECORDS;
import static io.embertap.protocol.TaskColumn.SHUFFLE_REMOTE_BLOCKS_FETCHED;
import static io.embertap.protocol.TaskColumn.SHUFFLE_REMOTE_BYTES_READ;
import static io.embertap.protocol.TaskColumn.SHUFFLE_WRITE_BYTES;
import static io.embertap.protocol.TaskColumn.SHUFFLE_WRITE_RECORDS;
import static io.embertap.protocol.TaskColumn.SHUFFLE_WRITE_TIME;

import io.embertap.protocol.TaskColumn;
import io.embertap.protocol.TaskEnds;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Random;

/** The metrics of a healthy task, each spread log-normally around a usual value. */
final class SyntheticTasks {
    private static final double SPREAD = 0.15;

    private static final Map<TaskColumn, Long> ANY = new EnumMap<>(Map.of(
            EXECUTOR_DESERIALIZE_TIME, 6L,
            EXECUTOR_DESERIALIZE_CPU_TIME, 4_000_000L,
            EXECUTOR_RUN_TIME, 2000L,
            EXECUTOR_CPU_TIME, 1_700_000_000L,
            RESULT_SIZE, 4000L,
            JVM_GC_TIME, 40L,
            PEAK_EXECUTION_MEMORY, 200_000_000L));
    private static final Map<TaskColumn, Long> SCAN = new EnumMap<>(Map.of(
            INPUT_BYTES, 100_000_000L,
            INPUT_RECORDS, 1_000_000L,
            SHUFFLE_WRITE_BYTES, 40_000_000L,
            SHUFFLE_WRITE_RECORDS, 800_000L,
            SHUFFLE_WRITE_TIME, 90_000_000L));
    private static final Map<TaskColumn, Long> REDUCE = new EnumMap<>(Map.of(
            SHUFFLE_REMOTE_BLOCKS_FETCHED, 180L,
            SHUFFLE_LOCAL_BLOCKS_FETCHED, 20L,
            SHUFFLE_FETCH_WAIT_TIME, 30L,
            SHUFFLE_REMOTE_BYTES_READ, 36_000_000L,
            SHUFFLE_LOCAL_BYTES_READ, 4_000_000L,
            SHUFFLE_READ_RECORDS, 800_000L,
            OUTPUT_BYTES, 60_000_000L,
            OUTPUT_RECORDS, 500_000L));

    private SyntheticTasks() {}

    /** As in Spark, a metric that the task had no use for is 0. */
    static long[] row(Random random, boolean scans, long endTime) {
        long[] row = new long[TaskColumn.ALL.size()];
        TaskColumn.ALL.forEach(column -> row[column.slot()] = column.gpu ? TaskEnds.UNKNOWN : 0);
        for (Map<TaskColumn, Long> usual : List.of(ANY, scans ? SCAN : REDUCE)) {
            usual.forEach((column, value) ->
                    row[column.slot()] = Math.round(value * StrictMath.exp(SPREAD * random.nextGaussian())));
        }
        row[SHUFFLE_READ_BYTES.slot()] = row[SHUFFLE_REMOTE_BYTES_READ.slot()] + row[SHUFFLE_LOCAL_BYTES_READ.slot()];
        row[DURATION.slot()] = row[EXECUTOR_RUN_TIME.slot()] + row[EXECUTOR_DESERIALIZE_TIME.slot()] + 5;
        row[LAUNCH_TIME.slot()] = endTime - row[DURATION.slot()];
        return row;
    }
}
