package io.embertap.eventlog;

import static java.util.Map.entry;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import io.embertap.protocol.GpuValues;
import io.embertap.protocol.Strings;
import io.embertap.protocol.TaskColumn;
import io.embertap.protocol.TaskEnds;
import io.embertap.protocol.TaskFailure;
import io.embertap.protocol.TaskOutcome;
import java.io.IOException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/** The values of one task end. These lines are most of a log. */
final class TaskEndLine {
    /** No task's figure is this large, and sums of such values would overflow. */
    private static final long MAX_VALUE = 1L << 52;

    static final String ACCUMULABLES = "Accumulables";
    static final String PEAKS = "Task Executor Metrics";
    static final Set<String> GROUPS = Set.of(
            "Task Info",
            "Task Metrics",
            "Shuffle Read Metrics",
            "Push Based Shuffle",
            "Shuffle Write Metrics",
            "Input Metrics",
            "Output Metrics");
    static final Map<String, TaskColumn> COLUMNS = new HashMap<>(Map.ofEntries(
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
    final Map<String, Long> peaks = new HashMap<>();
    private JsonNode reason = MissingNode.getInstance();
    private TaskOutcome outcome = TaskOutcome.SUCCEEDED;
    private long finishTime;
    private long gettingResultSince;

    /** A success, until the parser reads another reason. */
    TaskEndLine() {
        Arrays.fill(row, TaskEnds.UNKNOWN);
    }

    static TaskEndLine parse(String line) throws IOException {
        TaskEndLine task = new TaskEndLine();
        try (JsonParser parser = JsonTrees.parser(line)) {
            parser.nextToken();
            task.fields(parser, line.contains("\"gpu"));
            JsonTrees.requireEnd(parser);
        }
        // The reasons are sorted as Spark's own status store does.
        task.outcome = switch (task.reason.path("Reason").asText()) {
            case "" -> throw new IOException("a task end lacks its reason");
            case "Success" -> TaskOutcome.SUCCEEDED;
            case "TaskKilled", "TaskCommitDenied" -> TaskOutcome.KILLED;
            case "Resubmitted" -> TaskOutcome.RESUBMITTED;
            default -> TaskOutcome.FAILED;
        };
        return task.finish();
    }

    TaskEndLine finish() throws IOException {
        long stageId = get(TaskColumn.STAGE_ID);
        if (get(TaskColumn.TASK_ID) < 0
                || stageId < 0
                || Math.max(stageId, get(TaskColumn.STAGE_ATTEMPT_ID)) > Integer.MAX_VALUE) {
            throw new IOException("a task end lacks its id or stage");
        }
        derive();
        return this;
    }

    long get(TaskColumn column) {
        return row[column.slot()];
    }

    TaskOutcome outcome() {
        return outcome;
    }

    TaskFailure failure() {
        TaskFailure failure = new TaskFailure();
        failure.stageId = (int) get(TaskColumn.STAGE_ID);
        failure.stageAttemptId = (int) Math.max(0, get(TaskColumn.STAGE_ATTEMPT_ID));
        failure.taskId = get(TaskColumn.TASK_ID);
        failure.executorId = executorId;
        JsonNode server = reason.path("Block Manager Address").path("Executor ID");
        failure.serverId = server.isTextual() ? CoreLines.name(server) : null;
        failure.durationMs = Math.max(0, get(TaskColumn.DURATION));
        failure.cause = reason.path("Class Name").asText(reason.path("Reason").asText());
        failure.message = Stream.of("Full Stack Trace", "Description", "Loss Reason", "Message")
                .map(field -> JsonTrees.error(reason.path(field)))
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
        return failure;
    }

    void time(String name, long value) {
        if (name.equals("Finish Time")) {
            finishTime = value;
        } else if (name.equals("Getting Result Time")) {
            gettingResultSince = value;
        }
    }

    void text(String name, String value) {
        if (name.equals("Executor ID")) {
            executorId = Strings.clip(value, 200);
        }
    }

    void flag(String name, boolean value) {
        if (name.equals("Speculative")) {
            set(TaskColumn.SPECULATIVE, value ? 1 : 0);
        }
    }

    void peak(String metric, long bytes) {
        if (bytes > 0) {
            peaks.put(metric, bytes);
        }
    }

    void accumulable(String name, String update) {
        TaskColumn column = TaskColumn.named(name);
        if (column != null && column.gpu) {
            set(column, GpuValues.parse(update));
        }
    }

    private void fields(JsonParser parser, boolean namesGpu) throws IOException {
        for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
            JsonToken value = parser.nextToken();
            TaskColumn column = COLUMNS.get(name);
            if (value == JsonToken.VALUE_NUMBER_INT && column != null) {
                set(column, parser.getLongValue());
            } else if (value == JsonToken.VALUE_NUMBER_INT) {
                time(name, parser.getValueAsLong());
            } else if (value == JsonToken.VALUE_STRING) {
                text(name, parser.getText());
            } else if (value == JsonToken.START_OBJECT && GROUPS.contains(name)) {
                fields(parser, namesGpu);
            } else if (name.equals(ACCUMULABLES) && !namesGpu) {
                parser.skipChildren();
            } else {
                switch (name) {
                    case "Task End Reason" -> reason = JsonTrees.read(parser);
                    case PEAKS -> JsonTrees.read(parser).forEachEntry((metric, bytes) -> peak(metric, bytes.asLong()));
                    case ACCUMULABLES ->
                        JsonTrees.read(parser)
                                .forEach(each -> accumulable(
                                        each.path("Name").asText(),
                                        each.path("Update").asText()));
                    default -> flag(name, value == JsonToken.VALUE_TRUE);
                }
                parser.skipChildren();
            }
        }
    }

    private void derive() {
        set(TaskColumn.OUTCOME, outcome().code);
        long launch = get(TaskColumn.LAUNCH_TIME);
        if (launch <= 0 || launch > JsonTrees.MAX_TIME) {
            set(TaskColumn.LAUNCH_TIME, TaskEnds.UNKNOWN);
        } else if (finishTime >= launch && finishTime <= JsonTrees.MAX_TIME) {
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

    void set(TaskColumn column, long value) {
        row[column.slot()] = value < 0 || value > MAX_VALUE ? TaskEnds.UNKNOWN : value;
    }
}
