package io.embertap.driver.cause;

import static io.embertap.driver.cause.Sign.ANY;
import static io.embertap.driver.cause.Sign.CONDITION;
import static io.embertap.driver.cause.Sign.FETCH;
import static io.embertap.driver.cause.Sign.IO;
import static io.embertap.driver.cause.Sign.OOM;
import static io.embertap.driver.cause.Sign.SQL;
import static io.embertap.driver.cause.Sign.STORE;
import static io.embertap.driver.cause.Sign.exit;
import static io.embertap.driver.cause.Sign.raised;
import static io.embertap.driver.cause.Sign.says;

import io.embertap.protocol.MemoryFault;
import io.embertap.protocol.SealReport;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What runs fail of: how each cause shows, and what to do. Where two fit one exception, the earlier wins. */
public enum FailureCause {
    DISK_FULL(
            Retry.CHANGE,
            "A disk is full.",
            "Give the executors more local disk, or spill and shuffle less with more partitions. If it was the output's disk, free space there.",
            raised(IO, "No space left on device|Disk quota exceeded"),
            exit("53|-101"),
            says("ephemeral[- ](?:local )?storage")),
    GPU_MEMORY(
            Retry.CHANGE,
            "A GPU ran out of memory.",
            "Lower spark.rapids.sql.concurrentGpuTasks or spark.sql.files.maxPartitionBytes, or raise spark.sql.shuffle.partitions.",
            raised("\\w*(?:Gpu|Retry)\\w*OOM"),
            raised(OOM, "GPU OutOfMemory|CUDA out of memory|RMM failure")),
    OFF_HEAP(
            Retry.CHANGE,
            "Memory outside the heap ran out.",
            "Raise spark.memory.offHeap.size if that is in use. Direct buffers are capped by -XX:MaxDirectMemorySize, or else at the heap's size.",
            raised(
                    "CometNativeException",
                    "Resources exhausted|Failed to allocate additional|Additional allocation failed"),
            raised("OutOfDirectMemoryError|ThrowOnOomMemoryTarget\\$OutOfMemoryException"),
            raised(OOM, "(?i)direct buffer|Unable to allocate \\d+ bytes")),
    PROCESS_LIMIT(
            Retry.CHANGE,
            "A process ran out of file handles or threads.",
            "Close what the job opens, or raise the machine's limits (ulimit -n and -u). More memory does not help.",
            raised(IO, "Too many open files"),
            raised(OOM, "native thread")),
    RECORD_TOO_LARGE(
            Retry.NO,
            "One record or buffer outgrew the JVM's limit of 2 GiB.",
            "Look for a collect_list, a window or a whole file that gathers too much in one value, and split it. More memory does not help.",
            raised(OOM, "Requested array size|Required array (?:length|size)"),
            raised(ANY, "^Cannot grow BufferHolder")),
    KRYO_BUFFER(
            Retry.CHANGE,
            "An object did not fit Kryo's buffer.",
            "Raise spark.kryoserializer.buffer.max, which must stay under 2048m.",
            raised("KRYO_BUFFER_OVERFLOW|KryoBufferOverflowException"),
            says("^Kryo serialization failed: Buffer overflow")),
    BROADCAST_TOO_LARGE(
            Retry.CHANGE,
            "A table was too large to broadcast.",
            "Remove the broadcast hint, or lower spark.sql.autoBroadcastJoinThreshold.",
            raised(ANY, "^(?:Not enough memory to build and broadcast|Cannot broadcast the table)")),
    EXECUTION_MEMORY(
            Retry.CHANGE,
            "A task could not get the memory that it needed to sort, join or aggregate.",
            "Raise spark.sql.shuffle.partitions, or give each task more memory with a larger spark.executor.memory or fewer spark.executor.cores.",
            raised("SparkOutOfMemoryError|UNABLE_TO_ACQUIRE_MEMORY|(?:AGGREGATE|POINTER_ARRAY)_OUT_OF_MEMORY")),
    CONTAINER_MEMORY(
            Retry.CHANGE,
            "A container was killed for using more than its memory limit.",
            "Raise spark.executor.memoryOverhead, or spark.driver.memoryOverhead if it was the driver. Python and native code use that room.",
            exit("-10[34]"),
            says("OOMKilled|exceeding (?:physical )?memory limits|beyond (?:the \\S+ |physical )memory limit")),
    EXECUTOR_HEAP(
            Retry.CHANGE,
            "An executor ran out of heap.",
            "Raise spark.executor.memory, or spark.driver.memory in local mode. If one task read far more than the others, spread its key instead.",
            raised(OOM, "Java heap space|GC overhead limit|^\\s*$"),
            exit("52")),
    DRIVER_HEAP(
            Retry.CHANGE, "The driver ran out of heap.", "Collect or broadcast less, or raise spark.driver.memory."),
    PYTHON_MEMORY(
            Retry.CHANGE,
            "Python ran out of memory.",
            "Raise spark.executor.pyspark.memory, or hold less at a time, as with a lower spark.sql.execution.arrow.maxRecordsPerBatch.",
            raised("MemoryError|_ArrayMemoryError")),
    PYTHON_CRASH(
            Retry.CHANGE,
            "A Python worker died without an error.",
            "Most often the kernel killed it for its memory, so raise spark.executor.memoryOverhead. If a native library crashed, spark.python.worker.faulthandler.enabled=true shows where.",
            says("Python worker exited unexpectedly")),
    RESULT_TOO_LARGE(
            Retry.CHANGE,
            "The results sent to the driver were larger than spark.driver.maxResultSize.",
            "Write the data out in place of collecting it, or raise spark.driver.maxResultSize together with spark.driver.memory.",
            says("bigger than (?:spark\\.driver\\.)?maxResultSize")),
    TASK_TOO_LARGE(
            Retry.CHANGE,
            "A task was larger than spark.rpc.message.maxSize.",
            "Broadcast large values, or read them from a file in place of parallelize. Otherwise raise spark.rpc.message.maxSize.",
            says("exceeds max allowed: spark\\.rpc\\.message\\.maxSize")),
    PREEMPTED(
            Retry.SAME,
            "The cluster took executors away for other work.",
            "Run it again, or give it a queue or a priority that is not preempted.",
            exit("-102"),
            says("was preempted|Preempting")),
    NODE_LOST(
            Retry.SAME,
            "A machine was lost, reclaimed or drained.",
            "Run it again. If that recurs on spot machines, set spark.decommission.enabled=true, and keep the driver off them.",
            exit("-100"),
            says(
                    "\\*lost\\* node|[Ww]orker lost|Worker shutting down|Executor decommission|Evicted|deleted by a user or the framework")),
    NATIVE_CRASH(
            Retry.NO,
            "A process crashed in native code.",
            "Read the hs_err file in its working directory. If one partition crashes on every host, suspect a library or the data. If one host does, suspect that host.",
            exit("134|139")),
    PROCESS_KILLED(
            Retry.CHANGE,
            "A process was killed with SIGKILL.",
            "Most often the kernel did so for lack of memory. Look in the machine's dmesg, and raise the memory overhead or run less on the machine.",
            exit("137")),
    HEARTBEATS_LOST(
            Retry.SAME,
            "An executor stopped sending heartbeats.",
            "Look for long garbage collections in its log, or for a frozen host. A longer spark.network.timeout only hides them.",
            says("Executor heartbeat timed out"),
            exit("56")),
    EXECUTORS_CANNOT_START(
            Retry.NO,
            "Its executors kept dying, and Spark gave up on the app.",
            "Read the log of one executor. A wrong image, Java option or class path ends each as it starts.",
            says("Master removed our application: FAILED|Max number of executor failures|ImagePullBackOff"),
            exit("126|127")),
    IMPOSSIBLE_REQUEST(
            Retry.CHANGE,
            "It asked for more, or less, than the cluster allows.",
            "Size its driver and executors within the cluster's limits and its quota.",
            raised("INVALID_(?:EXECUTOR|DRIVER)_MEMORY"),
            raised("IllegalArgumentException", "^Required (?:executor|AM) memory"),
            raised("KubernetesClientException", "exceeded quota")),
    NEVER_STARTED(
            Retry.NO,
            "It ended before it had a Spark context.",
            "Read what spark-submit printed. Look for a wrong path or class, a failed import, or a request that the cluster refused."),
    SHUFFLE_BLOCK_TOO_LARGE(
            Retry.CHANGE,
            "A shuffle block was too large to fetch.",
            "Raise spark.sql.shuffle.partitions, or spread the key that fills that partition.",
            raised(FETCH + "|IllegalArgumentException", "^Too large frame")),
    SHUFFLE_BLOCK_CORRUPT(
            Retry.SAME,
            "A shuffle block could not be decoded.",
            "Run it again, and check the disks and the network of the host that served the block.",
            raised(FETCH, "is corrupted|Stream is corrupted")),
    SEAL_BROKEN(
            Retry.SAME,
            "Rows were damaged in a shuffle, and the seal stopped each attempt that read them.",
            "Run it again, which writes the shuffle anew. If one host recurs, check its disks, memory and network.",
            raised("RuntimeException|USER_RAISED_EXCEPTION", "^" + SealReport.ERROR),
            raised("CAST_INVALID_INPUT", "^The value '" + SealReport.ERROR + "'")),
    INDETERMINATE_RETRY(
            Retry.SAME,
            "Shuffle output was lost, and Spark would not compute it again, since it could differ.",
            "Run it again. Checkpoint before the repartition or the random values, so that a retry gives the same rows.",
            says("indeterminate output|cannot roll ?back the")),
    BROADCAST_TIMEOUT(
            Retry.CHANGE,
            "A broadcast was not ready within spark.sql.broadcastTimeout.",
            "Set spark.sql.autoBroadcastJoinThreshold back to 10m, or remove the hint, so that a slow side is not broadcast. Otherwise raise spark.sql.broadcastTimeout.",
            raised(ANY, "^Could not execute broadcast in")),
    MISSING_CLASS(
            Retry.NO,
            "A class is missing, or is of the wrong version.",
            "Add its jar with --jars or --packages, built for this Spark, Scala and Java.",
            raised(
                    "ClassNotFoundException|NoClassDefFoundError|NoSuch(?:Method|Field)Error|AbstractMethodError|UnsupportedClassVersionError|InvalidClassException|DATA_SOURCE_NOT_FOUND"),
            raised("SQLException", "^No suitable driver")),
    PYTHON_ENVIRONMENT(
            Retry.NO,
            "Python lacks a module, or is not the right Python.",
            "Give the driver and the executors the same Python and packages, with --py-files, --archives or the image.",
            raised("ModuleNotFoundError|ImportError|PYTHON_VERSION_MISMATCH|PACKAGE_NOT_INSTALLED"),
            says("^\\s*(?:Python worker failed to connect back|Error from python worker)"),
            raised("IOException", "^Cannot run program \"[^\"]*python")),
    NOT_SERIALIZABLE(
            Retry.NO,
            "A function holds an object that cannot be sent to the executors.",
            "Make that object inside the function, as in mapPartitions, or capture only the values that it needs.",
            raised("NotSerializableException|PicklingError|CONTEXT_ONLY_VALID_ON_DRIVER"),
            raised("TypeError", "^cannot pickle"),
            says("Task not serializable|had a not serializable result")),
    STACK_OVERFLOW(
            Retry.NO,
            "A stack overflowed.",
            "If a loop builds the plan, cut it with localCheckpoint, or add its columns in one select. Otherwise look for endless recursion.",
            raised("StackOverflowError|RecursionError|FAILED_TO_PARSE_TOO_COMPLEX")),
    MISSING_INPUT(
            Retry.SAME,
            "An input is missing, or changed while it was read.",
            "Check that the job upstream has finished, and that nothing replaces the files meanwhile. Then run it again.",
            raised(
                    "PATH_NOT_FOUND|UNABLE_TO_INFER_SCHEMA|FAILED_READ_FILE\\.FILE_NOT_EXIST|InvalidInputException|FileNotFoundError"),
            raised("(?:Spark)?FileNotFoundException|NoSuchFileException", "^(?!.*(?:blockmgr-|Permission denied))"),
            raised("AnalysisException", "^Path does not exist")),
    CORRUPT_FILE(
            Retry.NO,
            "An input file is damaged, or is not of its format.",
            "Replace or remove the file. spark.sql.files.ignoreCorruptFiles=true skips it, and loses its rows.",
            raised("(?:FAILED_READ_FILE\\.)?CANNOT_READ_FILE_FOOTER|ChecksumException|FileFormatException"),
            raised("RuntimeException", "is not a Parquet file")),
    SCHEMA_MISMATCH(
            Retry.NO,
            "The data's schema is not the one expected.",
            "Read the column as the type that was written and cast it, or rewrite the files that differ.",
            raised(
                    "SchemaColumnConvertNotSupportedException|FAILED_READ_FILE\\.PARQUET_COLUMN_DATA_TYPE_MISMATCH|CANNOT_MERGE_(?:SCHEMAS|INCOMPATIBLE_DATA_TYPE)|INCOMPATIBLE_DATA_FOR_TABLE|DELTA_FAILED_TO_MERGE_FIELDS")),
    BAD_VALUE(
            Retry.NO,
            "A value could not be cast, parsed or computed.",
            "Clean or filter such rows, or use try_cast, try_divide and their kin. Spark 4 refuses values that Spark 3 turned into null.",
            raised(
                    "CAST_(?:INVALID_INPUT|OVERFLOW\\w*)|DIVIDE_BY_ZERO|\\w*ARITHMETIC_OVERFLOW|NUMERIC_VALUE_OUT_OF_RANGE|CANNOT_PARSE_(?:TIMESTAMP|DECIMAL)|MALFORMED_(?:CSV_RECORD|RECORD_IN_PARSING)|INVALID_ARRAY_INDEX\\w*|DUPLICATED_MAP_KEY|NULL_MAP_KEY|\\w*MERGE_CARDINALITY_VIOLATION|NOT_NULL_ASSERT_VIOLATION|SCALAR_SUBQUERY_TOO_MANY_ROWS|Spark(?:Arithmetic|NumberFormat|DateTime)Exception"),
            raised(CONDITION, "SQLSTATE: 22\\w{3}\\b")),
    OUTPUT_EXISTS(
            Retry.NO,
            "The output exists already.",
            "Remove it, or write with the mode overwrite or append. An earlier attempt may have left it.",
            raised("(?:PATH|LOCATION|TABLE_OR_VIEW)_ALREADY_EXISTS|FileAlreadyExistsException|FileExistsError")),
    OUTPUT_LIMIT(
            Retry.NO,
            "The output passed a quota, or a limit on its partitions.",
            "Write less or fewer partitions, or have the limit raised.",
            raised("[DN]SQuotaExceededException|DYNAMIC_PARTITION_WRITE_PARTITION_NUM_LIMIT_EXCEEDED"),
            says("^Number of dynamic partitions created is")),
    CREDENTIALS_EXPIRED(
            Retry.SAME,
            "Its credentials expired.",
            "Run it again with fresh ones. Give a long job credentials that renew, such as a keytab or a role.",
            raised("InvalidToken"),
            raised(STORE, "ExpiredToken|token has expired|[Tt]oken \\(.*\\) is expired")),
    ACCESS_DENIED(
            Retry.NO,
            "It was refused access.",
            "Grant the job's user or role what it needs, and check that the executors have the same credentials as the driver.",
            raised("AccessControlException|AccessDeniedException|GSSException|PermissionError|NoAuthWithAWSException"),
            raised(STORE, "Permission denied|Status Code: 40[13]\\b|\\b403 Forbidden"),
            raised(SQL, "authentication failed|Access denied for user|permission denied for")),
    STORAGE_UNAVAILABLE(
            Retry.SAME,
            "The storage was down, or throttled it.",
            "Run it again once the storage is well. If it was throttled, read and write fewer and larger files.",
            raised(
                    "BlockMissingException|SafeModeException|StandbyException|ConnectionPoolTimeoutException|AWSServiceThrottledException"),
            raised(STORE, "SlowDown|Status Code: (?:429|50[03])\\b|ServerBusy|429 Too Many Requests")),
    DATABASE_UNAVAILABLE(
            Retry.SAME,
            "A database or the metastore could not be reached.",
            "Check that it is up, and that the driver and the executors can reach it. Then run it again.",
            raised(
                    "TTransportException|CommunicationsException|SQL(?:Non)?TransientConnectionException|FAILED_JDBC\\.CONNECTION"),
            raised("MetaException", "Could not connect"),
            raised(
                    SQL,
                    "[Cc]onnection (?:to \\S+ refused|attempt failed|to the host)|could not establish the connection|too many (?:clients|connections)")),
    COMMIT_CONFLICT(
            Retry.SAME,
            "Another writer changed the table first.",
            "Run it again. Keep writers to different partitions, and name those in the condition.",
            raised(
                    "Concurrent(?:Append|DeleteRead|DeleteDelete|Transaction|Write)Exception|DELTA_CONCURRENT_\\w+|CommitFailedException|CONCURRENT_STREAM_LOG_UPDATE"),
            raised("ValidationException", "^Found (?:new )?conflicting")),
    STREAM_DATA_LOSS(
            Retry.NO,
            "A stream's input was deleted before it was read.",
            "Decide whether the gap can be accepted. If so, restart once with failOnDataLoss=false. Then lengthen the source's retention.",
            raised("KAFKA_DATA_LOSS|OffsetOutOfRangeException"),
            raised("IllegalStateException", "Some data may have been (?:lost|missed)")),
    STREAM_STATE(
            Retry.NO,
            "A stream's checkpoint does not fit its query, or cannot be read.",
            "Undo the change to its keys or aggregates, or start from a new checkpoint. Restore the checkpoint if files are missing from it.",
            raised("STATE_STORE_\\w+_NOT_COMPATIBLE|StateSchemaNotCompatible|CANNOT_LOAD_STATE_STORE")),
    INVALID_QUERY(
            Retry.NO,
            "A query is invalid, or names a table, column or function that does not exist.",
            "Correct the query, or create what it names. Check the current catalog and database.",
            raised(
                    "PARSE_SYNTAX_ERROR|UNRESOLVED_\\w+|(?:TABLE_OR_VIEW|SCHEMA|FIELD)_NOT_FOUND|AMBIGUOUS_\\w+|DATATYPE_MISMATCH")),
    SHUFFLE_FETCH(
            Retry.SAME,
            "Shuffle blocks could not be fetched, though no executor was seen to die.",
            "Check the load, disks and network of the host that served them. Raise spark.shuffle.io.maxRetries if it is only busy.",
            raised(FETCH + "|MetadataFetchFailedException|ExecutorDeadException|CelebornIOException"),
            says("has failed the maximum allowable number of times")),
    EXECUTOR_LOST(
            Retry.SAME,
            "An executor was lost, and nothing says why.",
            "Read the end of that executor's log, and the events of its machine.",
            raised("CHECKPOINT_RDD_BLOCK_ID_NOT_FOUND"),
            raised("RejectedExecutionException", "executor\\.Executor\\$TaskRunner"),
            says("ExecutorLostFailure|Remote RPC client disassociated|Executor Process Lost"),
            exit("-?[1-9]\\d*")),
    TIME_LIMIT(
            Retry.CHANGE,
            "It was stopped at its time limit.",
            "Find what made it slow, or raise the limit, such as spark.driver.timeout."),
    STOPPED(
            Retry.SAME,
            "It was stopped from outside, by a person or a scheduler.",
            "If nobody meant to stop it, look in the scheduler's log for a time limit or a drained node.",
            raised("KeyboardInterrupt"),
            says("SparkContext (?:was|has been) shut ?down")),
    CANCELLED(
            Retry.SAME,
            "A job was cancelled.",
            "Find who cancelled it: a person in Spark's UI, or the program's own time limit.",
            raised("SPARK_JOB_CANCELLED|InterruptedException"),
            says("^Job \\d+ cancelled")),
    USER_CODE(
            Retry.NO,
            "The job's own code raised an error.",
            "Fix the code, or the data that it met. The whole message is in the driver's log.",
            raised("USER_RAISED_EXCEPTION")),
    UNKNOWN(Retry.NO, "Embertap does not know this error.", "Read the whole error in the driver's log.");

    /** Whether running it again can help. */
    public enum Retry {
        /** It may work unchanged. */
        SAME,
        /** It needs another setting. */
        CHANGE,
        /** It needs a person. */
        NO
    }

    public final Retry retry;
    public final String summary;
    public final String remedy;

    @SuppressWarnings("ImmutableEnumChecker") // It never changes.
    final List<Sign> signs;

    FailureCause(Retry retry, String summary, String remedy, Sign... signs) {
        this.retry = retry;
        this.summary = summary;
        this.remedy = remedy;
        this.signs = Arrays.asList(signs);
    }

    public String id() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** Events carry the id, so a cause that only a newer listener knows reads as unknown. */
    public static FailureCause named(@Nullable String id) {
        return Stream.of(values())
                .filter(cause -> cause.id().equals(id))
                .findFirst()
                .orElse(UNKNOWN);
    }

    /** The memory of the driver that it shows to have run out, if any. */
    public @Nullable MemoryFault inDriver() {
        switch (this) {
            case RESULT_TOO_LARGE:
                return MemoryFault.RESULT_SIZE;
            case BROADCAST_TOO_LARGE:
                return MemoryFault.BROADCAST;
            case DRIVER_HEAP:
                return MemoryFault.DRIVER_HEAP;
            default:
                return null;
        }
    }

    /** Whether it mostly follows from the death of an executor, and is the root cause only if nothing explains that. */
    public boolean isSymptom() {
        return this == SHUFFLE_FETCH
                || this == EXECUTOR_LOST
                || this == HEARTBEATS_LOST
                || this == EXECUTORS_CANNOT_START;
    }

    /** Whether it lies outside the app, and so can fail many at once. */
    public boolean isOutside() {
        return EnumSet.of(
                        NODE_LOST,
                        PREEMPTED,
                        DISK_FULL,
                        CREDENTIALS_EXPIRED,
                        STORAGE_UNAVAILABLE,
                        DATABASE_UNAVAILABLE,
                        SHUFFLE_FETCH,
                        EXECUTORS_CANNOT_START)
                .contains(this);
    }
}
