package io.embertap.listener.seal;

import io.embertap.listener.support.Getter;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import org.apache.spark.executor.TaskMetrics;
import org.apache.spark.scheduler.SparkListenerTaskEnd;
import org.apache.spark.scheduler.StageInfo;
import org.apache.spark.storage.RDDInfo;
import org.apache.spark.util.AccumulatorV2;

/** The rows that one stage's operators put out, from the first successful task of each partition. */
final class StageTally {
    static final String ROWS_OUT = "number of output rows";
    static final String ROWS_SHUFFLED = "shuffle records written";

    private static final Getter ACCUMULATORS = Getter.of(TaskMetrics.class, "accumulators");
    private static final Getter RDDS = Getter.of(StageInfo.class, "rddInfos");

    final int stageId;
    boolean writesShuffle;

    private final Map<Long, Long> byMetric = new HashMap<>();
    private final BitSet tasks = new BitSet();
    private int partitions = -1;
    private boolean repeated;

    StageTally(int stageId) {
        this.stageId = stageId;
    }

    /** The driver's own totals would count a task twice if it ran twice, and are reset by the next action. */
    void add(SparkListenerTaskEnd end) {
        int task = end.taskInfo().index();
        repeated |= end.stageAttemptId() > 0 || tasks.get(task);
        tasks.set(task);
        for (AccumulatorV2<?, ?> metric :
                ACCUMULATORS.list(end.taskMetrics(), AccumulatorV2.class, Integer.MAX_VALUE)) {
            // Spark 4.3 lists an accumulator that was never registered, and asking for its name throws.
            if (metric.metadata() != null
                    && (metric.name().contains(ROWS_OUT) || metric.name().contains(ROWS_SHUFFLED))) {
                Object rows = metric.value();
                if (rows instanceof Long && (Long) rows > 0) {
                    byMetric.merge(metric.id(), (Long) rows, Long::sum);
                }
            }
        }
    }

    void completed(StageInfo stage) {
        writesShuffle = stage.shuffleDepId().isDefined();
        partitions = stage.failureReason().isDefined()
                ? -1
                : RDDS.list(stage, RDDInfo.class, 1).get(0).numPartitions();
    }

    /** Whether each partition is counted, and ran to its end just once. */
    boolean isWhole() {
        return !repeated && tasks.cardinality() == partitions;
    }

    long rows(long metricId) {
        return byMetric.getOrDefault(metricId, 0L);
    }
}
