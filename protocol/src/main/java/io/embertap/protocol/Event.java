package io.embertap.protocol;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;

/** Something that happened in a run. Times are epoch milliseconds on the driver's clock. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "kind", defaultImpl = UnknownEvent.class)
@JsonSubTypes({
    @JsonSubTypes.Type(name = "application_start", value = ApplicationStart.class),
    @JsonSubTypes.Type(name = "application_end", value = ApplicationEnd.class),
    @JsonSubTypes.Type(name = "program_exit", value = ProgramExit.class),
    @JsonSubTypes.Type(name = "environment", value = Environment.class),
    @JsonSubTypes.Type(name = "executor_added", value = ExecutorAdded.class),
    @JsonSubTypes.Type(name = "executor_removed", value = ExecutorRemoved.class),
    @JsonSubTypes.Type(name = "executor_memory", value = ExecutorMemory.class),
    @JsonSubTypes.Type(name = "resource_profile", value = ResourceProfileAdded.class),
    @JsonSubTypes.Type(name = "job_start", value = JobStart.class),
    @JsonSubTypes.Type(name = "job_end", value = JobEnd.class),
    @JsonSubTypes.Type(name = "stage_start", value = StageStart.class),
    @JsonSubTypes.Type(name = "stage_end", value = StageEnd.class),
    @JsonSubTypes.Type(name = "tasks", value = TaskEnds.class),
    @JsonSubTypes.Type(name = "task_failure", value = TaskFailure.class),
    @JsonSubTypes.Type(name = "sql_start", value = SqlStart.class),
    @JsonSubTypes.Type(name = "sql_end", value = SqlEnd.class),
    @JsonSubTypes.Type(name = "stream_start", value = StreamStart.class),
    @JsonSubTypes.Type(name = "stream_progress", value = StreamProgress.class),
    @JsonSubTypes.Type(name = "stream_end", value = StreamEnd.class),
    @JsonSubTypes.Type(name = "shuffle_write", value = ShuffleWrite.class),
    @JsonSubTypes.Type(name = "shuffle_read", value = ShuffleRead.class),
    @JsonSubTypes.Type(name = "shuffle_origin", value = ShuffleOrigin.class),
    @JsonSubTypes.Type(name = "seal_report", value = SealReport.class),
    @JsonSubTypes.Type(name = "row_count_mismatch", value = RowCountMismatch.class),
    @JsonSubTypes.Type(name = "canary_fault", value = CanaryFault.class),
    @JsonSubTypes.Type(name = "query_result", value = QueryResult.class),
    @JsonSubTypes.Type(name = "sql_costs", value = SqlCosts.class),
    @JsonSubTypes.Type(name = "gpu_sample", value = GpuSample.class),
    @JsonSubTypes.Type(name = "stacks", value = StackSamples.class),
    @JsonSubTypes.Type(name = "log_end", value = LogEnd.class),
    @JsonSubTypes.Type(name = "heartbeat", value = Heartbeat.class),
})
public interface Event {}
