package io.embertap.tuning.tasks;

import static io.embertap.driver.config.Sizes.GIB;
import static io.embertap.protocol.TaskColumn.INPUT_BYTES;
import static io.embertap.protocol.TaskColumn.OUTPUT_BYTES;
import static io.embertap.protocol.TaskColumn.SHUFFLE_READ_BYTES;
import static io.embertap.protocol.TaskColumn.SHUFFLE_WRITE_BYTES;

import io.embertap.driver.app.FindingType;
import io.embertap.finding.Evidence;
import io.embertap.finding.Words;
import io.embertap.tuning.rule.Advice;
import io.embertap.tuning.rule.Change;
import io.embertap.tuning.rule.TaskSizes;
import io.embertap.tuning.rule.TunedRun;
import io.embertap.tuning.rule.TunedStage;
import io.embertap.tuning.rule.TuningRule;
import java.util.stream.Stream;

/** Divides tasks that are so large that one failure costs minutes, and one more row may not fit. */
public final class HugeTasks implements TuningRule {
    private static final long HUGE = 5 * GIB;
    private static final long TARGET = GIB;

    @Override
    public void judge(TunedRun run, Advice advice) {
        for (TunedStage stage : run.heavyStages()) {
            long bytes = Stream.of(INPUT_BYTES, SHUFFLE_READ_BYTES, SHUFFLE_WRITE_BYTES)
                    .mapToLong(stage::median)
                    .reduce(stage.total(OUTPUT_BYTES) / stage.tasks, Math::max);
            String what = "The typical task of " + stage.name() + " moved " + Words.bytes(bytes) + ".";
            Evidence evidence = stage.evidence().with("medianTaskBytes", bytes);
            if (bytes >= HUGE
                    && !advice.propose(
                            new Change(what + " Smaller tasks fit in memory, and are cheap to retry.", evidence)
                                    .setAll(TaskSizes.smaller(stage, bytes / TARGET))
                                    .in(stage)
                                    .dividing(stage, stage.tasks * (bytes / TARGET)))) {
                advice.report(
                        FindingType.OVERSIZED_TASKS,
                        what,
                        evidence,
                        "Its code or its input fixes the number of tasks. Raise the count in repartition or coalesce, or"
                                + " store the input in a form that can be split.");
            }
        }
    }
}
