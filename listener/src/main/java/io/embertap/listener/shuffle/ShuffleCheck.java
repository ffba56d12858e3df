package io.embertap.listener.shuffle;

import io.embertap.listener.support.ListenerSettings;
import io.embertap.protocol.CheckGap;
import io.embertap.protocol.ShuffleRead;
import io.embertap.protocol.ShuffleWrite;
import java.io.Serializable;
import org.apache.spark.Partitioner;
import org.apache.spark.ShuffleDependency;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkEnv;
import org.apache.spark.TaskContext;
import org.apache.spark.shuffle.BaseShuffleHandle;
import org.apache.spark.shuffle.ShuffleHandle;
import org.apache.spark.shuffle.ShuffleReader;
import org.apache.spark.shuffle.ShuffleWriter;
import org.apache.spark.util.TaskCompletionListener;
import org.jspecify.annotations.Nullable;

/** How one shuffle is checked. The driver decides it, and it travels to each task inside the shuffle's handle. */
public final class ShuffleCheck implements Serializable {
    private static final long serialVersionUID = 1;

    /** One map task's digest must fit a Kafka record. */
    private static final int MAX_REDUCERS = 10_000;

    /** One read's list of map ids must fit too. */
    private static final int MAX_MAPS = 20_000;

    private final DigestAccumulator digests;
    private final int maps;
    private final boolean sqlRows;
    private final @Nullable String gap;

    private ShuffleCheck(DigestAccumulator digests, int maps, boolean sqlRows, @Nullable String gap) {
        this.digests = digests;
        this.maps = maps;
        this.sqlRows = sqlRows;
        this.gap = gap;
    }

    /** Returns a handle of the same kind that also carries the check. */
    public static ShuffleHandle attach(ShuffleHandle handle, ShuffleDependency<?, ?, ?> dependency, SparkConf conf) {
        ListenerSettings settings = new ListenerSettings(conf);
        if (!settings.enabled) {
            return handle;
        }
        int maps = dependency.rdd().getNumPartitions();
        int reducers = dependency.partitioner().numPartitions();
        boolean sqlRows = dependency
                .serializer()
                .getClass()
                .getName()
                .equals("org.apache.spark.sql.execution.UnsafeRowSerializer");
        String gap = null;
        if (dependency.aggregator().isDefined()) {
            gap = CheckGap.AGGREGATED;
        } else if (!RecordHasher.canPartition(dependency.partitioner(), sqlRows)
                // The old protocol gives every attempt of a map task the same id.
                || settings.spark.flag("spark.shuffle.useOldFetchProtocol", false)) {
            gap = CheckGap.UNSUPPORTED;
        } else if ((long) maps * reducers > settings.maxShuffleCells || reducers > MAX_REDUCERS || maps > MAX_MAPS) {
            gap = CheckGap.OVER_BUDGET;
        }
        DigestAccumulator digests = DigestAccumulator.register(dependency.rdd().context());
        return CheckedHandle.copyOf(handle, new ShuffleCheck(digests, maps, sqlRows, gap));
    }

    public static <K, V> ShuffleWriter<K, V> writer(
            ShuffleHandle handle, ShuffleWriter<K, V> writer, long mapId, TaskContext context) {
        ShuffleCheck check = of(handle);
        if (check == null || check.gap != null) {
            return writer;
        }
        ShuffleWrite write = new ShuffleWrite();
        write.shuffleId = handle.shuffleId();
        write.mapIndex = context.partitionId();
        write.mapId = mapId;
        write.executorId = SparkEnv.get().executorId();
        Partitioner partitioner =
                ((BaseShuffleHandle<?, ?, ?>) handle).dependency().partitioner();
        return new DigestingWriter<>(
                writer, write, partitioner, RecordHasher.create(check.sqlRows), check.digests::add);
    }

    /** Takes a read that holds its ranges, and reports it in full when the task completes. */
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
        read.executorId = SparkEnv.get().executorId();
        read.endMap = Math.min(read.endMap, check.maps);
        FetchedBlocks fetched = check.gap == null ? FetchedBlocks.tap(reader) : null;
        if (fetched == null) {
            read.unchecked = check.gap == null ? CheckGap.UNSUPPORTED : check.gap;
            check.digests.add(read);
            return reader;
        }
        DigestingReader<K, C> digesting =
                new DigestingReader<>(reader, read, fetched, RecordHasher.create(check.sqlRows), check.digests::add);
        context.addTaskCompletionListener((TaskCompletionListener) completed -> digesting.report());
        return digesting;
    }

    private static @Nullable ShuffleCheck of(ShuffleHandle handle) {
        return handle instanceof CheckedHandle ? ((CheckedHandle) handle).check() : null;
    }
}
