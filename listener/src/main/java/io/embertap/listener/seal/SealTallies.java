package io.embertap.listener.seal;

import io.embertap.listener.support.BoundedMap;
import io.embertap.protocol.Event;
import io.embertap.protocol.SealGap;
import io.embertap.protocol.SealReport;
import java.util.ArrayList;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.spark.scheduler.SparkListenerEvent;
import org.apache.spark.scheduler.SparkListenerTaskEnd;
import org.apache.spark.scheduler.StageInfo;
import org.jspecify.annotations.Nullable;

/** The listener's part of the seal. It does nothing, and loads no class of Spark SQL, until a session has it on. */
public final class SealTallies {
    private static volatile boolean inUse;

    private final Consumer<Event> sink;
    private final Map<Integer, StageTally> byStage = new BoundedMap<>();
    private final Map<Long, Map<Integer, StageTally>> byExecution = new BoundedMap<>();

    public SealTallies(Consumer<Event> sink) {
        this.sink = sink;
    }

    static void use() {
        inUse = true;
    }

    static boolean inUse() {
        return inUse;
    }

    public void stageSubmitted(int stageId, @Nullable Long sqlId) {
        if (inUse && sqlId != null) {
            byExecution
                    .computeIfAbsent(sqlId, first -> new BoundedMap<>())
                    .put(stageId, byStage.computeIfAbsent(stageId, StageTally::new));
        }
    }

    public void taskSucceeded(SparkListenerTaskEnd end) {
        StageTally stage = inUse && end.taskMetrics() != null ? byStage.get(end.stageId()) : null;
        if (stage != null) {
            stage.add(end);
        }
    }

    public void stageCompleted(StageInfo stage) {
        StageTally tally = byStage.get(stage.stageId());
        if (tally != null) {
            tally.completed(stage);
        }
        if (inUse && shufflesOutsideExchange(stage)) {
            SealReport report = new SealReport();
            report.unsealed.add(SealGap.NOT_AN_EXCHANGE);
            sink.accept(report);
        }
    }

    public void executionEnded(long sqlId, SparkListenerEvent end) {
        Map<Integer, StageTally> stages = byExecution.remove(sqlId);
        if (stages != null) {
            stages.keySet().forEach(byStage::remove);
            new QuerySeals(new ArrayList<>(stages.values()), sink).report(end);
        }
    }

    /** Every engine's exchange measures the size of its data. The shuffles of RDDs, limits and top-K do not. */
    private static boolean shufflesOutsideExchange(StageInfo stage) {
        return stage.shuffleDepId().isDefined()
                && stage.failureReason().isEmpty()
                && stage.taskMetrics() != null
                && stage.taskMetrics().shuffleWriteMetrics().recordsWritten() > 0
                && !stage.accumulables()
                        .valuesIterator()
                        .exists(total -> total.name().contains("data size"));
    }
}
