package io.embertap.tuning;

import io.embertap.finding.Recommendation;
import io.embertap.protocol.Sizes;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Advises whatever keeps adaptive execution from splitting a join's skewed partition. */
final class SkewedJoin implements TuningRule {
    private static final String SKEW_JOIN = "spark.sql.adaptive.skewJoin.enabled";
    private static final String THRESHOLD = "spark.sql.adaptive.skewJoin.skewedPartitionThresholdInBytes";
    private static final String FORCE = "spark.sql.adaptive.forceOptimizeSkewedJoin";
    private static final int PIECES = 4;

    @Override
    public List<Recommendation> advise(List<TunedStage> stages) {
        List<Recommendation> advice = new ArrayList<>();
        for (TunedStage stage : stages) {
            Skew skew = Skew.of(stage);
            if (skew != null) {
                changesFor(stage, skew)
                        .forEach((property, value) -> advice.add(stage.recommend(
                                property,
                                value,
                                skew.describe(stage) + " This lets adaptive execution split that side of the join.",
                                skew.evidence(stage))));
            }
        }
        return advice;
    }

    /** Returns the settings to change, or none if no setting can help this stage. */
    static Map<String, String> changesFor(TunedStage stage, Skew skew) {
        Map<String, String> changes = new LinkedHashMap<>();
        if (!stage.readsSqlShuffle()
                || !stage.stage.parts.contains("ZippedPartitionsRDD2")
                || stage.keepsStreamingState()) {
            return changes;
        }
        for (String feature : List.of(TunedStage.ADAPTIVE, SKEW_JOIN)) {
            if (!stage.settings.flag(feature, true)) {
                changes.put(feature, "true");
            }
        }
        // Spark measures each side alone, and the larger side has at least half of what the task read.
        long skewedSide = skew.slowestBytes() / 2;
        long piece = Long.highestOneBit(skew.slowestBytes() / PIECES);
        if (stage.settings.bytes(THRESHOLD, 1, 256 * Sizes.MIB) >= skewedSide) {
            changes.put(THRESHOLD, Sizes.format(piece));
        }
        if (stage.advisoryBytes() > skewedSide) {
            changes.put(TunedStage.ADVISORY_SIZE, Sizes.format(piece));
        }
        // What is left is that splitting would cost a further shuffle, which Spark avoids unless told.
        if (changes.isEmpty() && !stage.settings.flag(FORCE, false)) {
            changes.put(FORCE, "true");
        }
        return changes;
    }
}
