package io.embertap.tuning.tasks;

import static io.embertap.driver.config.Sizes.MIB;

import io.embertap.driver.app.FindingType;
import io.embertap.driver.config.Sizes;
import io.embertap.tuning.rule.Advice;
import io.embertap.tuning.rule.Change;
import io.embertap.tuning.rule.Keys;
import io.embertap.tuning.rule.TaskSizes;
import io.embertap.tuning.rule.TunedRun;
import io.embertap.tuning.rule.TunedStage;
import io.embertap.tuning.rule.TuningRule;
import java.util.LinkedHashMap;
import java.util.Map;

/** Lets adaptive execution split a join's skewed partition. Other skew needs a change of code. */
public final class SkewedStage implements TuningRule {
    private static final int MIN_PIECES = 4;
    private static final int MAX_PIECES = 32;

    @Override
    public void judge(TunedRun run, Advice advice) {
        for (TunedStage stage : run.heavyStages()) {
            Skew skew = Skew.of(stage, run.slots);
            if (skew != null
                    && !advice.propose(new Change(
                                    skew.describe(stage) + " This lets adaptive execution split that side of the join.",
                                    skew.evidence(stage))
                            .setAll(changesFor(run, stage, skew))
                            .in(stage)
                            .dividing(stage, stage.tasks + skew.slowestBytes() / pieceOf(run, skew))
                            .saving(skew.delayMs(stage, run.slots)))) {
                advice.report(
                        FindingType.DATA_SKEW,
                        skew.describe(stage),
                        skew.evidence(stage),
                        skew.inShuffle()
                                ? "A few keys hold most of the rows. Filter out null or default keys before the shuffle, or add a"
                                        + " salt to the key and combine the parts in a second step."
                                : inputRemedy(stage));
            }
        }
    }

    private static String inputRemedy(TunedStage stage) {
        boolean text =
                stage.stage.parts.stream().anyMatch(part -> part.matches("(?i)Scan (csv|json|text|xml)|textFile"));
        return "One input is far larger than the rest, and was not split. "
                + (text
                        ? "Store it in a form that can be, such as Parquet rather than gzip"
                        : "Have it written in smaller files or row groups")
                + ", or repartition right after reading.";
    }

    private static long pieceOf(TunedRun run, Skew skew) {
        int pieces = Math.max(MIN_PIECES, Math.min(MAX_PIECES, run.slots));
        return Math.max(TaskSizes.LEAST_BYTES, Long.highestOneBit(skew.slowestBytes() / pieces));
    }

    private static Map<String, String> changesFor(TunedRun run, TunedStage stage, Skew skew) {
        Map<String, String> changes = new LinkedHashMap<>();
        if (!run.sparkAtLeast(3, 0) || !skew.inShuffle() || !stage.joinsShuffles() || stage.keepsStreamingState()) {
            return changes;
        }
        if (!stage.adaptive()) {
            changes.put(Keys.ADAPTIVE, "true");
        }
        if (!stage.settings.flag(Keys.SKEW_JOIN, true)) {
            changes.put(Keys.SKEW_JOIN, "true");
        }
        // Spark measures each side alone, and the larger side has at least half of what the task read.
        long skewedSide = skew.slowestBytes() / 2;
        long piece = pieceOf(run, skew);
        if (piece > skewedSide && stage.advisoryBytes() > skewedSide) {
            return Map.of();
        }
        if (stage.settings.bytes(Keys.SKEW_THRESHOLD, 1, 256 * MIB) >= skewedSide) {
            changes.put(Keys.SKEW_THRESHOLD, Sizes.format(piece));
        }
        if (stage.advisoryBytes() > skewedSide) {
            changes.put(Keys.ADVISORY_SIZE, Sizes.format(piece));
        }
        // What is left is that splitting would cost a further shuffle, which Spark avoids unless told.
        if (changes.isEmpty() && run.sparkAtLeast(3, 3) && !stage.settings.flag(Keys.FORCE_SKEW_JOIN, false)) {
            changes.put(Keys.FORCE_SKEW_JOIN, "true");
        }
        return changes;
    }
}
