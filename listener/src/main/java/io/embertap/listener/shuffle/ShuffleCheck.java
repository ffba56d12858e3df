package io.embertap.listener.shuffle;

import io.embertap.driver.app.CheckStates;
import io.embertap.driver.config.ListenerSettings;
import io.embertap.driver.config.Part;
import io.embertap.listener.link.AppLink;
import io.embertap.listener.support.Settings;
import io.embertap.protocol.CheckGap;
import io.embertap.protocol.ShuffleRead;
import io.embertap.protocol.ShuffleWrite;
import java.io.Serializable;
import java.util.regex.Pattern;
import org.apache.spark.Partitioner;
import org.apache.spark.ShuffleDependency;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkEnv;
import org.apache.spark.TaskContext;
import org.apache.spark.package$;
import org.apache.spark.shuffle.BaseShuffleHandle;
import org.apache.spark.shuffle.ShuffleHandle;
import org.apache.spark.shuffle.ShuffleReader;
import org.apache.spark.shuffle.ShuffleWriter;
import org.jspecify.annotations.Nullable;

/** How one shuffle is checked. The driver decides it, and it travels to each task inside the shuffle's handle. */
public final class ShuffleCheck implements Serializable {
    private static final long serialVersionUID = 1;

    /** Rises when records are hashed in another way. */
    static final int METHOD = 1;

    /** A map task keeps 16 bytes for each of these while it writes. */
    private static final int MAX_TRACKED_REDUCERS = 100_000;

    /** One map task's digest must fit a Kafka record. */
    private static final int MAX_REDUCERS = 10_000;

    /** One read's list of map ids must fit too. */
    private static final int MAX_MAPS = 20_000;

    /** A plugin's serializer may hand back other records than it was given. */
    private static final Pattern OBJECT_SERIALIZER =
            Pattern.compile("org\\.apache\\.spark\\.serializer\\.(Java|Kryo)Serializer");

    /** The driver's, whose jar may be of another release than an executor's. */
    private final int method;

    private final DigestAccumulator digests;
    private final int maps;
    private final int reducers;
    private final boolean sqlRows;

    /** Whether a writer can tell each record's partition. */
    private final boolean partitioned;

    private final boolean hasBatches;
    private final boolean grouped;
    private final boolean dealt;
    private final boolean totalsOnly;
    private final @Nullable String gap;

    private ShuffleCheck(ShuffleDependency<?, ?, ?> dependency, ListenerSettings settings) {
        String serializer = dependency.serializer().getClass().getName();
        method = METHOD;
        maps = dependency.rdd().getNumPartitions();
        reducers = dependency.partitioner().numPartitions();
        sqlRows = serializer.equals("org.apache.spark.sql.execution.UnsafeRowSerializer");
        partitioned = reducers <= MAX_TRACKED_REDUCERS && RecordHasher.canPartition(dependency.partitioner(), sqlRows);
        hasBatches = partitioned && ShuffleShapes.hasBatches(dependency);
        grouped = hasBatches && ShuffleShapes.groupsValues(dependency);
        dealt = sqlRows && ShuffleShapes.dealsSortedRows(dependency);
        long cellsOfMap = (hasBatches ? 2L : 1L) * reducers;
        totalsOnly = !partitioned
                || maps * cellsOfMap > settings.maxShuffleCells
                || cellsOfMap > MAX_REDUCERS
                || maps > MAX_MAPS;
        if (dependency.aggregator().isDefined()) {
            gap = CheckGap.AGGREGATED;
        } else if (!(sqlRows || OBJECT_SERIALIZER.matcher(serializer).matches())
                // The old protocol gives every attempt of a map task the same id.
                || settings.spark.flag(CheckStates.OLD_FETCH_PROTOCOL, false)) {
            gap = CheckGap.UNSUPPORTED;
        } else {
            gap = null;
        }
        digests = DigestAccumulator.register(dependency.rdd().context());
    }

    /** Returns a handle of the same kind that also carries the check. */
    public static ShuffleHandle attach(ShuffleHandle handle, ShuffleDependency<?, ?, ?> dependency, SparkConf conf) {
        ListenerSettings settings = Settings.of(conf);
        return settings.enabled
                        && AppLink.of(dependency.rdd().context().conf()).hasListenerFor(Part.SHUFFLE_MANAGER)
                        && CheckStates.mayHook(settings.spark, package$.MODULE$.SPARK_VERSION())
                ? CheckedHandle.copyOf(handle, new ShuffleCheck(dependency, settings))
                : handle;
    }

    public static <K, V> ShuffleWriter<K, V> writer(
            ShuffleHandle handle, ShuffleWriter<K, V> writer, long mapId, TaskContext context) {
        ShuffleCheck check = of(handle);
        if (check == null || check.gap != null) {
            return writer;
        }
        ShuffleWrite write = new ShuffleWrite();
        write.shuffleId = handle.shuffleId();
        write.stageId = context.stageId();
        write.mapIndex = context.partitionId();
        write.mapId = mapId;
        write.executorId = SparkEnv.get().executorId();
        write.totalsOnly = check.totalsOnly;
        write.dealt = check.dealt;
        if (check.method != METHOD) {
            write.unchecked = CheckGap.UNSUPPORTED;
            write.keepTotals(false);
            check.digests.add(write);
            return writer;
        }
        Partitioner partitioner = check.partitioned
                ? ((BaseShuffleHandle<?, ?, ?>) handle).dependency().partitioner()
                : null;
        BatchRows batches = check.hasBatches ? new BatchRows(check.reducers, check.grouped) : null;
        return new DigestingWriter<>(writer, write, partitioner, check.sqlRows, batches, check.digests::add);
    }

    /** Takes a read that holds its ranges, and fills in the rest as its records go by. */
    public static <K, C> ShuffleReader<K, C> reader(
            ShuffleHandle handle, ShuffleReader<K, C> reader, ShuffleRead read, TaskContext context) {
        ShuffleCheck check = of(handle);
        if (check == null) {
            return reader;
        }
        read.shuffleId = handle.shuffleId();
        read.stageId = context.stageId();
        read.stageAttemptId = context.stageAttemptNumber();
        read.taskId = context.taskAttemptId();
        read.taskPartition = context.partitionId();
        read.executorId = SparkEnv.get().executorId();
        read.maps = check.maps;
        read.partitions = check.reducers;
        read.endMap = Math.min(read.endMap, check.maps);
        if (check.gap != null || check.method != METHOD) {
            read.unchecked = check.gap != null ? check.gap : CheckGap.UNSUPPORTED;
            check.digests.add(read);
            return reader;
        }
        FetchedBlocks fetched = check.totalsOnly ? null : FetchedBlocks.tap(reader);
        DigestingReader<K, C> digesting = new DigestingReader<>(reader, read, fetched, check.sqlRows);
        // The task's result takes the read as it stands by then. Nothing may hold on to the reader, whose list of
        // blocks is large.
        check.digests.add(read);
        return digesting;
    }

    private static @Nullable ShuffleCheck of(ShuffleHandle handle) {
        return handle instanceof CheckedHandle ? ((CheckedHandle) handle).check() : null;
    }
}
