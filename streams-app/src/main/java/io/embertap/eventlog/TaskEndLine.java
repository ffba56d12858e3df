package io.embertap.eventlog;

import static java.util.Map.entry;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import io.embertap.protocol.GpuValues;
import io.embertap.protocol.TaskColumn;
import io.embertap.protocol.TaskEnds;
import io.embertap.protocol.TaskFailure;
import io.embertap.protocol.TaskOutcome;
import io.embertap.protocol.text.Scrubber;
import java.io.IOException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/** One task end. These lines are most of a log, and most of each is accumulables, which are cut out unparsed. */
final class TaskEndLine {
    /** No task's figure is this large, and sums of such values would overflow. */
    private static final long MAX_VALUE = 1L << 52;

    private static final String ACCUMULABLES = "\"Accumulables\":[";
    private static final String AFTER_ACCUMULABLES = "]},\"Task ";
    private static final String GPU_NAME = "\"Name\":\"gpu";
    private static final String NO_PEAKS = "\"Task Executor Metrics\":{\"JVMHeapMemory\":0,";
    private static final Set<String> GROUPS = Set.of(
            "Task Info",
            "Task Metrics",
            "Shuffle Read Metrics",
            "Push Based Shuffle",
            "Shuffle Write Metrics",
            "Input Metrics",
            "Output Metrics");
    private static final Map<String, TaskColumn> COLUMNS = new HashMap<>(Map.ofEntries(
            entry("Stage ID", TaskColumn.STAGE_ID),
            entry("Stage Attempt ID", TaskColumn.STAGE_ATTEMPT_ID),
            entry("Task ID", TaskColumn.TASK_ID),
            entry("Index", TaskColumn.INDEX),
            entry("Partition ID", TaskColumn.PARTITION),
            entry("Attempt", TaskColumn.ATTEMPT),
            entry("Launch Time", TaskColumn.LAUNCH_TIME),
            entry("Executor Deserialize Time", TaskColumn.EXECUTOR_DESERIALIZE_TIME),
            entry("Executor Deserialize CPU Time", TaskColumn.EXECUTOR_DESERIALIZE_CPU_TIME),
            entry("Executor Run Time", TaskColumn.EXECUTOR_RUN_TIME),
            entry("Executor CPU Time", TaskColumn.EXECUTOR_CPU_TIME),
            entry("Peak Execution Memory", TaskColumn.PEAK_EXECUTION_MEMORY),
            entry("Result Size", TaskColumn.RESULT_SIZE),
            entry("JVM GC Time", TaskColumn.JVM_GC_TIME),
            entry("Result Serialization Time", TaskColumn.RESULT_SERIALIZATION_TIME),
            entry("Memory Bytes Spilled", TaskColumn.MEMORY_BYTES_SPILLED),
            entry("Disk Bytes Spilled", TaskColumn.DISK_BYTES_SPILLED),
            entry("Remote Blocks Fetched", TaskColumn.SHUFFLE_REMOTE_BLOCKS_FETCHED),
            entry("Local Blocks Fetched", TaskColumn.SHUFFLE_LOCAL_BLOCKS_FETCHED),
            entry("Fetch Wait Time", TaskColumn.SHUFFLE_FETCH_WAIT_TIME),
            entry("Remote Bytes Read", TaskColumn.SHUFFLE_REMOTE_BYTES_READ),
            entry("Remote Bytes Read To Disk", TaskColumn.SHUFFLE_REMOTE_BYTES_READ_TO_DISK),
            entry("Local Bytes Read", TaskColumn.SHUFFLE_LOCAL_BYTES_READ),
            entry("Total Records Read", TaskColumn.SHUFFLE_READ_RECORDS),
            entry("Remote Requests Duration", TaskColumn.SHUFFLE_REMOTE_REQS_DURATION),
            entry("Corrupt Merged Block Chunks", TaskColumn.SHUFFLE_CORRUPT_MERGED_BLOCK_CHUNKS),
            entry("Merged Fetch Fallback Count", TaskColumn.SHUFFLE_MERGED_FETCH_FALLBACK_COUNT),
            entry("Merged Remote Blocks Fetched", TaskColumn.SHUFFLE_MERGED_REMOTE_BLOCKS_FETCHED),
            entry("Merged Local Blocks Fetched", TaskColumn.SHUFFLE_MERGED_LOCAL_BLOCKS_FETCHED),
            entry("Merged Remote Chunks Fetched", TaskColumn.SHUFFLE_MERGED_REMOTE_CHUNKS_FETCHED),
            entry("Merged Local Chunks Fetched", TaskColumn.SHUFFLE_MERGED_LOCAL_CHUNKS_FETCHED),
            entry("Merged Remote Bytes Read", TaskColumn.SHUFFLE_MERGED_REMOTE_BYTES_READ),
            entry("Merged Local Bytes Read", TaskColumn.SHUFFLE_MERGED_LOCAL_BYTES_READ),
            entry("Merged Remote Requests Duration", TaskColumn.SHUFFLE_MERGED_REMOTE_REQS_DURATION),
            entry("Shuffle Bytes Written", TaskColumn.SHUFFLE_WRITE_BYTES),
            entry("Shuffle Write Time", TaskColumn.SHUFFLE_WRITE_TIME),
            entry("Shuffle Records Written", TaskColumn.SHUFFLE_WRITE_RECORDS),
            entry("Bytes Read", TaskColumn.INPUT_BYTES),
            entry("Records Read", TaskColumn.INPUT_RECORDS),
            entry("Bytes Written", TaskColumn.OUTPUT_BYTES),
            entry("Records Written", TaskColumn.OUTPUT_RECORDS)));

    /** By {@link TaskColumn#slot()}. */
    final long[] row = new long[TaskColumn.ALL.size()];

    String executorId = "";
    JsonNode peaks = MissingNode.getInstance();
    private JsonNode reason = MissingNode.getInstance();
    private long finishTime;
    private long gettingResultSince;

    TaskEndLine(String line) throws IOException {
        Arrays.fill(row, TaskEnds.UNKNOWN);
        try (JsonParser parser = Trees.parser(withoutBulk(line))) {
            parser.nextToken();
            fields(parser);
            Trees.requireEnd(parser);
        }
        if (get(TaskColumn.TASK_ID) < 0
                || get(TaskColumn.STAGE_ID) < 0
                || get(TaskColumn.STAGE_ID) > Integer.MAX_VALUE
                || get(TaskColumn.STAGE_ATTEMPT_ID) > Integer.MAX_VALUE
                || !reason.has("Reason")) {
            throw new IOException("a task end lacks its id, stage or reason");
        }
        derive();
    }

    long get(TaskColumn column) {
        return row[column.slot()];
    }

    /** Sorts the reasons as Spark's own status store does. */
    TaskOutcome outcome() {
        return switch (reason.path("Reason").asText()) {
            case "Success" -> TaskOutcome.SUCCEEDED;
            case "TaskKilled", "TaskCommitDenied" -> TaskOutcome.KILLED;
            case "Resubmitted" -> TaskOutcome.RESUBMITTED;
            default -> TaskOutcome.FAILED;
        };
    }

    TaskFailure failure() {
        TaskFailure failure = new TaskFailure();
        failure.stageId = (int) get(TaskColumn.STAGE_ID);
        failure.stageAttemptId = (int) Math.max(0, get(TaskColumn.STAGE_ATTEMPT_ID));
        failure.taskId = get(TaskColumn.TASK_ID);
        failure.executorId = executorId;
        failure.cause = reason.path("Class Name").asText(reason.path("Reason").asText());
        failure.message = Stream.of("Description", "Loss Reason", "Message")
                .map(field -> Trees.text(reason.path(field)))
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
        return failure;
    }

    /** Quotes inside JSON strings are escaped, so none of these marks can be found in one. */
    private static String withoutBulk(String line) {
        int from = line.indexOf(ACCUMULABLES);
        int to = from < 0 ? -1 : line.indexOf(AFTER_ACCUMULABLES, from);
        if (to < 0) {
            return line;
        }
        StringBuilder kept = new StringBuilder(line.length() - (to - from) + ACCUMULABLES.length())
                .append(line.substring(0, from + ACCUMULABLES.length()));
        String separator = "";
        for (int name = line.indexOf(GPU_NAME, from); name >= 0 && name < to; name = line.indexOf(GPU_NAME, name + 1)) {
            kept.append(separator).append('{').append(line.substring(name, line.indexOf('}', name) + 1));
            separator = ",";
        }
        // Most tasks end between two polls of their executor's memory, and report a long run of zeros.
        int peaks = to + "]},".length();
        int afterPeaks = line.startsWith(NO_PEAKS, peaks) ? line.indexOf("},", peaks) : -1;
        return (afterPeaks < 0
                        ? kept.append(line.substring(to))
                        : kept.append("]").append(line.substring(afterPeaks)))
                .toString();
    }

    private void fields(JsonParser parser) throws IOException {
        for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
            JsonToken value = parser.nextToken();
            TaskColumn column = value == JsonToken.VALUE_NUMBER_INT ? COLUMNS.get(name) : null;
            if (column != null) {
                set(column, parser.getLongValue());
            } else if (value == JsonToken.START_OBJECT && GROUPS.contains(name)) {
                fields(parser);
            } else {
                switch (name) {
                    case "Finish Time" -> finishTime = parser.getValueAsLong();
                    case "Getting Result Time" -> gettingResultSince = parser.getValueAsLong();
                    case "Speculative" -> set(TaskColumn.SPECULATIVE, value == JsonToken.VALUE_TRUE ? 1 : 0);
                    case "Executor ID" -> executorId = Scrubber.clip(parser.getValueAsString(""), 200);
                    case "Task End Reason" -> reason = Trees.read(parser);
                    case "Task Executor Metrics" -> peaks = Trees.read(parser);
                    case "Accumulables" -> Trees.read(parser).forEach(this::accumulable);
                    default -> {}
                }
                parser.skipChildren();
            }
        }
    }

    private void accumulable(JsonNode accumulable) {
        TaskColumn column = TaskColumn.named(accumulable.path("Name").asText());
        if (column != null && column.gpu) {
            set(column, GpuValues.parse(accumulable.path("Update").asText()));
        }
    }

    private void derive() {
        set(TaskColumn.OUTCOME, outcome().code);
        long launch = get(TaskColumn.LAUNCH_TIME);
        if (launch <= 0 || launch > Trees.MAX_TIME) {
            set(TaskColumn.LAUNCH_TIME, TaskEnds.UNKNOWN);
        } else if (finishTime >= launch && finishTime <= Trees.MAX_TIME) {
            set(TaskColumn.DURATION, finishTime - launch);
            set(TaskColumn.GETTING_RESULT_TIME, gettingResultSince > 0 ? finishTime - gettingResultSince : 0);
        }
        long remote = get(TaskColumn.SHUFFLE_REMOTE_BYTES_READ);
        set(
                TaskColumn.SHUFFLE_READ_BYTES,
                remote < 0 ? remote : remote + Math.max(0, get(TaskColumn.SHUFFLE_LOCAL_BYTES_READ)));
        if (outcome() == TaskOutcome.RESUBMITTED) {
            // It repeats the figures of the task's success.
            TaskColumn.ALL.stream()
                    .filter(column -> column.fold != TaskColumn.Fold.NONE)
                    .forEach(column -> set(column, TaskEnds.UNKNOWN));
        }
    }

    private void set(TaskColumn column, long value) {
        row[column.slot()] = value < 0 || value > MAX_VALUE ? TaskEnds.UNKNOWN : value;
    }
}
