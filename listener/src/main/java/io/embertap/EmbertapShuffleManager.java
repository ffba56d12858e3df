package io.embertap;

import io.embertap.listener.shuffle.ShuffleCheck;
import io.embertap.listener.support.Log;
import io.embertap.protocol.ShuffleRead;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.spark.ShuffleDependency;
import org.apache.spark.SparkConf;
import org.apache.spark.TaskContext;
import org.apache.spark.shuffle.ShuffleHandle;
import org.apache.spark.shuffle.ShuffleReadMetricsReporter;
import org.apache.spark.shuffle.ShuffleReader;
import org.apache.spark.shuffle.ShuffleWriteMetricsReporter;
import org.apache.spark.shuffle.ShuffleWriter;
import org.apache.spark.shuffle.sort.SortShuffleManager;

/**
 * Spark's sort shuffle, plus digests of what is written and read. Switch it on with {@code
 * spark.shuffle.manager=io.embertap.EmbertapShuffleManager}.
 *
 * <p>It extends Spark's class because the interfaces that a manager must implement differ between Spark versions, and
 * because Spark SQL decides by this class whether rows need copying.
 */
public final class EmbertapShuffleManager extends SortShuffleManager {
    private final SparkConf conf;
    private final AtomicBoolean faultLogged = new AtomicBoolean();

    public EmbertapShuffleManager(SparkConf conf) {
        super(conf);
        this.conf = conf;
    }

    @Override
    public <K, V, C> ShuffleHandle registerShuffle(int shuffleId, ShuffleDependency<K, V, C> dependency) {
        ShuffleHandle handle = super.registerShuffle(shuffleId, dependency);
        try {
            return ShuffleCheck.attach(handle, dependency, conf);
        } catch (Throwable fault) {
            return unchecked(handle, fault);
        }
    }

    @Override
    public <K, V> ShuffleWriter<K, V> getWriter(
            ShuffleHandle handle, long mapId, TaskContext context, ShuffleWriteMetricsReporter metrics) {
        ShuffleWriter<K, V> writer = super.getWriter(handle, mapId, context, metrics);
        try {
            return ShuffleCheck.writer(handle, writer, mapId, context);
        } catch (Throwable fault) {
            return unchecked(writer, fault);
        }
    }

    @Override
    public <K, C> ShuffleReader<K, C> getReader(
            ShuffleHandle handle,
            int startMap,
            int endMap,
            int startPartition,
            int endPartition,
            TaskContext context,
            ShuffleReadMetricsReporter metrics) {
        ShuffleReader<K, C> reader =
                super.getReader(handle, startMap, endMap, startPartition, endPartition, context, metrics);
        try {
            ShuffleRead read = new ShuffleRead();
            read.startMap = startMap;
            read.endMap = endMap;
            read.startPartition = startPartition;
            read.endPartition = endPartition;
            return ShuffleCheck.reader(handle, reader, read, context);
        } catch (Throwable fault) {
            return unchecked(reader, fault);
        }
    }

    private <T> T unchecked(T sparksOwn, Throwable fault) {
        if (!faultLogged.getAndSet(true)) {
            Log.warn("Embertap leaves a shuffle unchecked, because its check could not start: " + Log.describe(fault));
        }
        return sparksOwn;
    }
}
