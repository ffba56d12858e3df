package io.embertap.driver.text;

import static org.assertj.core.api.Assertions.assertThat;

import io.embertap.driver.cause.FailureCause;
import io.embertap.protocol.JobEnd;
import io.embertap.protocol.SealReport;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each cause has its errors here. The system tests reproduce most of them as well. */
class EventCausesTest {
    private static final String ABORT = "Job aborted due to stage failure: ";
    private static final String LOST = ABORT
            + "Task 0 in stage 5.0 failed 4 times, most recent failure: Lost task 0.3 in stage 5.0 (TID 5) (node-a executor 2): ";
    private static final String SPARKS = "\n\tat org.apache.spark.rdd.RDD.iterator(RDD.scala:331)";
    private static final String OWN = "\n\tat com.shop.Job.run(Job.java:3)";
    private static final String BY = SPARKS + "\nCaused by: ";
    private static final String PYTHON =
            "Traceback (most recent call last):\n  File \"/srv/etl.py\", line 3, in <module>\n    go()\n";
    private static final String EXECUTOR =
            LOST + "ExecutorLostFailure (executor 2 exited caused by one of the running tasks) Reason: ";
    private static final String FETCH = LOST + "org.apache.spark.shuffle.FetchFailedException: ";

    static List<String> errorsOf(FailureCause cause) {
        return switch (cause) {
            case DISK_FULL ->
                List.of(
                        LOST + "org.apache.spark.memory.SparkOutOfMemoryError: [SPILL_OUT_OF_MEMORY] no spill" + BY
                                + "java.io.IOException: No space left on device",
                        EXECUTOR + "Evicted: The node was low on resource: ephemeral-storage.");
            case GPU_MEMORY -> List.of(LOST + "com.nvidia.spark.rapids.jni.GpuSplitAndRetryOOM: GPU OutOfMemory");
            case OFF_HEAP ->
                List.of(FETCH + "no room" + BY + "io.netty.util.internal.OutOfDirectMemoryError: failed to allocate");
            case PROCESS_LIMIT -> List.of(LOST + "java.lang.OutOfMemoryError: unable to create native thread");
            case RECORD_TOO_LARGE ->
                List.of(LOST + "java.lang.IllegalArgumentException: Cannot grow BufferHolder by size 8");
            case KRYO_BUFFER -> List.of(LOST + "org.apache.spark.SparkException: [KRYO_BUFFER_OVERFLOW] too small");
            case BROADCAST_TOO_LARGE ->
                List.of(
                        "org.apache.spark.SparkException: Cannot broadcast the table that is larger than 8.0 GiB",
                        "org.apache.spark.SparkException: Not enough memory to build and broadcast the table" + BY
                                + "java.lang.OutOfMemoryError: Java heap space");
            case EXECUTION_MEMORY ->
                List.of(LOST + "org.apache.spark.memory.SparkOutOfMemoryError: Unable to acquire 16 bytes");
            case CONTAINER_MEMORY ->
                List.of(
                        EXECUTOR + "The executor with id 2 exited with exit code 137. termination reason: OOMKilled",
                        EXECUTOR + "Container killed by YARN for exceeding physical memory limits.");
            case EXECUTOR_HEAP ->
                List.of(LOST + "java.lang.OutOfMemoryError: Java heap space", EXECUTOR + "Command exited with code 52");
            case DRIVER_HEAP -> List.of("java.lang.OutOfMemoryError: Java heap space" + OWN);
            case PYTHON_MEMORY -> List.of(PYTHON + "MemoryError");
            case PYTHON_CRASH ->
                List.of(LOST + "org.apache.spark.SparkException: Python worker exited unexpectedly (crashed)");
            case RESULT_TOO_LARGE ->
                List.of(
                        ABORT
                                + "Total size of serialized results of 9 tasks (2 GiB) is bigger than spark.driver.maxResultSize");
            case TASK_TOO_LARGE ->
                List.of(ABORT
                        + "Serialized task 0:0 was 9 bytes, which exceeds max allowed: spark.rpc.message.maxSize");
            case PREEMPTED -> List.of("Container container_1 on host: node-a was preempted.");
            case NODE_LOST ->
                List.of(
                        EXECUTOR
                                + "Container marked as failed. Exit status: -100. Diagnostics: Container released on a *lost* node",
                        "worker lost: it got disassociated");
            case NATIVE_CRASH -> List.of(EXECUTOR + "Container from a bad node. Exit status: 134.");
            case PROCESS_KILLED -> List.of(EXECUTOR + "Container from a bad node. Exit status: 137.");
            case HEARTBEATS_LOST -> List.of(EXECUTOR + "Executor heartbeat timed out after 130000 ms");
            case EXECUTORS_CANNOT_START -> List.of(ABORT + "Master removed our application: FAILED");
            case IMPOSSIBLE_REQUEST ->
                List.of(
                        "java.lang.IllegalArgumentException: Required executor memory (9000 MB) is above the threshold");
            case SHUFFLE_BLOCK_TOO_LARGE -> List.of(FETCH + "Too large frame: 3000000000");
            case SHUFFLE_BLOCK_CORRUPT -> List.of(FETCH + "Block shuffle_0_1_2 is corrupted due to DISK_ISSUE");
            case SEAL_BROKEN ->
                List.of(
                        LOST + "java.lang.RuntimeException: " + SealReport.ERROR + SPARKS,
                        LOST + "org.apache.spark.SparkRuntimeException: [USER_RAISED_EXCEPTION] " + SealReport.ERROR
                                + " SQLSTATE: P0001" + SPARKS,
                        LOST + "org.apache.spark.SparkNumberFormatException: [CAST_INVALID_INPUT] The value '"
                                + SealReport.ERROR + "' of the type" + SPARKS);
            case INDETERMINATE_RETRY ->
                List.of(ABORT + "A shuffle map stage with indeterminate output was failed and retried.");
            case BROADCAST_TIMEOUT -> List.of("Could not execute broadcast in 300 secs.");
            case MISSING_CLASS -> List.of("java.lang.NoSuchMethodError: scala.Predef$.refArrayOps" + OWN);
            case PYTHON_ENVIRONMENT -> List.of(PYTHON + "ModuleNotFoundError: No module named 'pandas'");
            case NOT_SERIALIZABLE ->
                List.of("org.apache.spark.SparkException: Task not serializable" + BY
                        + "java.io.NotSerializableException: com.shop.Job");
            case STACK_OVERFLOW -> List.of("java.lang.StackOverflowError" + SPARKS);
            case MISSING_INPUT ->
                List.of(
                        PYTHON
                                + "pyspark.errors.exceptions.captured.AnalysisException: [PATH_NOT_FOUND] Path does not exist: /in.");
            case CORRUPT_FILE ->
                List.of(LOST + "org.apache.spark.SparkException: [FAILED_READ_FILE.CANNOT_READ_FILE_FOOTER] no footer");
            case SCHEMA_MISMATCH -> List.of("[CANNOT_MERGE_SCHEMAS] Failed merging schemas. SQLSTATE: 42KD9");
            case BAD_VALUE ->
                List.of(
                        "[DIVIDE_BY_ZERO] Division by zero.",
                        "[INVALID_FRACTION_OF_SECOND] Out of range. SQLSTATE: 22023");
            case OUTPUT_EXISTS ->
                List.of("org.apache.hadoop.mapred.FileAlreadyExistsException: Output directory /out already exists"
                        + SPARKS + OWN);
            case OUTPUT_LIMIT ->
                List.of(LOST + "org.apache.hadoop.hdfs.protocol.DSQuotaExceededException: over the quota");
            case CREDENTIALS_EXPIRED ->
                List.of(
                        LOST + "java.nio.file.AccessDeniedException: s3a://b" + BY
                                + "com.amazonaws.services.s3.model.AmazonS3Exception: The provided token has expired. (Status Code: 403; Error Code: ExpiredToken)");
            case ACCESS_DENIED ->
                List.of("org.apache.hadoop.security.AccessControlException: Permission denied: user=etl");
            case STORAGE_UNAVAILABLE ->
                List.of(
                        LOST
                                + "com.amazonaws.services.s3.model.AmazonS3Exception: (Status Code: 503; Error Code: SlowDown)");
            case DATABASE_UNAVAILABLE ->
                List.of(
                        PYTHON
                                + "py4j.protocol.Py4JJavaError: An error occurred while calling o9.load.\n: org.postgresql.util.PSQLException: Connection to db:5432 refused."
                                + BY + "java.net.ConnectException: Connection refused" + SPARKS,
                        "org.apache.spark.sql.AnalysisException: no client" + BY
                                + "org.apache.thrift.transport.TTransportException: closed");
            case COMMIT_CONFLICT ->
                List.of(
                        "io.delta.exceptions.ConcurrentAppendException: [DELTA_CONCURRENT_APPEND] Files were added.",
                        "org.apache.iceberg.exceptions.CommitFailedException: stale");
            case STREAM_DATA_LOSS ->
                List.of(
                        "org.apache.spark.sql.kafka010.KafkaIllegalStateException: [KAFKA_DATA_LOSS.START_OFFSET_RESET] It is gone.");
            case STREAM_STATE ->
                List.of(
                        LOST
                                + "org.apache.spark.SparkException: [CANNOT_LOAD_STATE_STORE.CANNOT_READ_DELTA_FILE_NOT_EXISTS] gone"
                                + BY + "java.io.FileNotFoundException: 1.delta",
                        PYTHON
                                + "pyspark.errors.exceptions.captured.StreamingQueryException: [STREAM_FAILED] Query [id = a, runId = b]"
                                + " terminated with exception: [STATE_STORE_VALUE_SCHEMA_NOT_COMPATIBLE] It does not match.");
            case INVALID_QUERY ->
                List.of(
                        "[UNRESOLVED_COLUMN.WITH_SUGGESTION] No `a`.",
                        "org.apache.spark.sql.AnalysisException: an old message");
            case SHUFFLE_FETCH ->
                List.of(FETCH + "lost" + BY + "java.nio.file.NoSuchFileException: /tmp/shuffle_1_2_0.index");
            case EXECUTOR_LOST -> List.of(EXECUTOR + "Remote RPC client disassociated.", "Command exited with code 1");
            case STOPPED -> List.of("Job 3 cancelled because SparkContext was shut down", PYTHON + "KeyboardInterrupt");
            case CANCELLED -> List.of("Job 3 cancelled part of cancelled job group 7");
            case USER_CODE ->
                List.of(
                        PYTHON + "ConnectionError: refused",
                        "java.lang.NumberFormatException: x\n\tat java.base/java.lang.Integer.parseInt(Integer.java:1)"
                                + OWN,
                        LOST + "org.apache.spark.SparkException: [FAILED_EXECUTE_UDF] It failed." + BY
                                + "java.lang.NullPointerException");
            case UNKNOWN ->
                List.of(
                        "java.lang.NullPointerException" + SPARKS + OWN,
                        "Executor killed by driver.",
                        "Command exited with code 0");
            // No error shows these: the exit code or the launcher does.
            case TIME_LIMIT, NEVER_STARTED -> List.of();
        };
    }

    @ParameterizedTest
    @EnumSource(
            mode = EnumSource.Mode.EXCLUDE,
            names = {"TIME_LIMIT", "NEVER_STARTED"})
    void isNamedFromItsErrorsEvenWhereNoTextIsSent(FailureCause cause) {
        assertThat(errorsOf(cause)).isNotEmpty().allSatisfy(error -> {
            JobEnd job = new JobEnd();
            job.fail(Traces.shorten(error));

            EventScrubber.scrub(List.of(job), new Scrubber(TextMode.NONE, Credentials.in(Map.of())));

            assertThat(job.failureCause).as(error).isEqualTo(cause.id());
            assertThat(job.error).isNull();
        });
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "Java heap space",
                "No space left on device",
                "OOMKilled",
                "Permission denied",
                "A log line says " + SealReport.ERROR,
                "Command exited with code 52",
                "[PATH_NOT_FOUND] x",
                "SparkContext was shut down"
            })
    void aValueThatAnErrorQuotesIsNotItsCause(String value) {
        assertThat(EventCauses.of(PYTHON + "ValueError: " + value, false)).isEqualTo(FailureCause.USER_CODE);
        assertThat(EventCauses.of(LOST + "java.lang.IllegalArgumentException: " + value + OWN, false))
                .isEqualTo(FailureCause.USER_CODE);
        assertThat(EventCauses.of(
                        "org.apache.spark.SparkException: " + LOST + "java.lang.IllegalArgumentException: " + value
                                + OWN + BY + "java.lang.IllegalArgumentException: " + value + OWN,
                        false))
                .isEqualTo(FailureCause.USER_CODE);
        assertThat(EventCauses.of("[CAST_INVALID_INPUT] The value '" + value + "' is malformed.", false))
                .isEqualTo(FailureCause.BAD_VALUE);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            The above exception was the direct cause of the following exception: | helper   | go()     | MISSING_INPUT
            During handling of the above exception, another exception occurred:  | <module> | raise X  | MISSING_INPUT
            During handling of the above exception, another exception occurred:  | <module> | fall()   | USER_CODE
            During handling of the above exception, another exception occurred:  | helper   | raise X  | USER_CODE
            """)
    void anErrorThatPythonWasHandlingIsTheCauseOnlyIfItWasPassedOn(
            String joint, String function, String source, FailureCause cause) {
        String error = PYTHON + "FileNotFoundError: in\n\n" + joint
                + "\n\nTraceback (most recent call last):\n  File \"/srv/etl.py\", line 9, in " + function + "\n    "
                + source + "\nRuntimeError: no\n";

        assertThat(EventCauses.of(error, false)).isEqualTo(cause);
    }

    @Test
    void theManualListsEveryCause() throws IOException {
        assertThat(Files.readString(Path.of("../docs/reference/failures.md")))
                .contains(Stream.of(FailureCause.values())
                        .map(cause -> "`" + cause.id() + "`")
                        .toList());
    }
}
