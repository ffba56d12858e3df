package io.embertap.tuning.query;

import static io.embertap.driver.config.Sizes.GIB;
import static io.embertap.driver.config.Sizes.MIB;
import static io.embertap.protocol.TaskColumn.DURATION;
import static java.util.Objects.requireNonNullElse;

import io.embertap.driver.config.Sizes;
import io.embertap.driver.config.SparkSettings;
import io.embertap.finding.Evidence;
import io.embertap.finding.Words;
import io.embertap.profile.QueryFacts;
import io.embertap.protocol.SqlCosts;
import io.embertap.tuning.rule.Advice;
import io.embertap.tuning.rule.Change;
import io.embertap.tuning.rule.Footprint;
import io.embertap.tuning.rule.Keys;
import io.embertap.tuning.rule.TunedRun;
import io.embertap.tuning.rule.TunedStage;
import io.embertap.tuning.rule.TuningRule;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** Broadcasts a small table that was shuffled, together with a far larger one, to be joined. */
public final class MissedBroadcast implements TuningRule {
    private static final int GROWTH = 10;
    private static final int MIN_RATIO = 10;
    static final long DEFAULT_THRESHOLD = 10 * MIB;

    /** A hash table takes several times the size of its rows, in the driver and in each executor. */
    private static final int HEAP_PER_BYTE = 32;

    @Override
    public void judge(TunedRun run, Advice advice) {
        if (run.queries.shuffledJoins.isEmpty() || !run.faults.none()) {
            return;
        }
        long heap = Math.min(Footprint.ofExecutor(run, advice).heap, Footprint.ofDriver(run, advice).heap);
        long safe = Math.min(GIB / 2, Math.max(DEFAULT_THRESHOLD, heap / HEAP_PER_BYTE));
        List<Candidate> joins = run.queries.shuffledJoins.stream()
                .flatMap(join -> candidate(run, join, safe).stream())
                .sorted(Comparator.comparingLong(join -> -size(join.small)))
                .toList();
        long savedMs = joins.stream()
                        .map(Candidate::stage)
                        .distinct()
                        .mapToLong(stage -> stage.total(DURATION))
                        .sum()
                / run.slots;
        if (!run.isWorthSaving(savedMs)) {
            return;
        }
        for (Candidate join : joins) {
            Change change = new Change(
                            "Query " + join.sqlId + " shuffled " + Words.bytes(join.largeBytes) + " to join it with "
                                    + Words.bytes(size(join.small))
                                    + ". Broadcasting the small side saves that shuffle and sort.",
                            new Evidence()
                                    .with("sqlId", join.sqlId)
                                    .with("smallSideBytes", size(join.small))
                                    .with("largeSideBytes", join.largeBytes))
                    .in(join.stage)
                    .saving(savedMs);
            if (advice.propose(change.setAll(thresholds(run, join.stage, join.small, safe)))) {
                // The peaks that were measured do not include the hash table.
                advice.hold(Keys.EXECUTOR_MEMORY);
                advice.hold(Keys.DRIVER_MEMORY);
            }
        }
    }

    private record Candidate(long sqlId, TunedStage stage, SqlCosts.Side small, long largeBytes) {}

    private static Optional<Candidate> candidate(TunedRun run, QueryFacts.In<SqlCosts.Join> each, long safe) {
        SqlCosts.Join join = each.fact();
        boolean leftIsSmall = size(join.left) < size(join.right);
        SqlCosts.Side small = leftIsSmall ? join.left : join.right;
        long largeBytes = size(leftIsSmall ? join.right : join.left);
        if (!small.broadcastable || size(small) == 0 || size(small) > safe || largeBytes < MIN_RATIO * size(small)) {
            return Optional.empty();
        }
        return run.stages.stream()
                .filter(stage -> Objects.equals(stage.stage.sqlId, each.sqlId())
                        && stage.joinsShuffles()
                        && !stage.keepsStreamingState())
                .findFirst()
                .filter(stage -> !thresholds(run, stage, small, safe).isEmpty())
                .map(stage -> new Candidate(each.sqlId(), stage, small, largeBytes));
    }

    private static Map<String, String> thresholds(TunedRun run, TunedStage stage, SqlCosts.Side small, long safe) {
        long wanted = Math.max(DEFAULT_THRESHOLD, Math.min(safe, 2 * Long.highestOneBit(size(small) * 5 / 4)));
        long planned = threshold(stage.settings, Keys.BROADCAST_THRESHOLD, DEFAULT_THRESHOLD);
        long adaptive = threshold(stage.settings, Keys.ADAPTIVE_BROADCAST_THRESHOLD, planned);
        // Planning goes by the size of files, and could take a well-compressed table for a small one.
        boolean misleads = run.queries.shuffledJoins.stream()
                .flatMap(other -> Stream.of(other.fact().left, other.fact().right))
                .anyMatch(side -> side.fileBytes != null
                        && side.fileBytes <= wanted
                        && grown(side, side.fileBytes, wanted) > safe);
        if (!misleads && planned < size(small)) {
            return Map.of(Keys.BROADCAST_THRESHOLD, Sizes.format(wanted));
        }
        return stage.adaptive() && run.sparkAtLeast(3, 2) && adaptive < size(small)
                ? Map.of(Keys.ADAPTIVE_BROADCAST_THRESHOLD, Sizes.format(wanted))
                : Map.of();
    }

    /** The most that a side could come to while its files stay under a threshold that is higher than Spark's own. */
    private static double grown(SqlCosts.Side side, long fileBytes, long threshold) {
        return size(side)
                * (threshold > DEFAULT_THRESHOLD ? Math.min(GROWTH, (double) threshold / Math.max(1, fileBytes)) : 1);
    }

    static long threshold(SparkSettings settings, String key, long fallback) {
        return settings.textOr(key, "").startsWith("-") ? -1 : settings.bytes(key, 1, fallback);
    }

    private static long size(SqlCosts.Side side) {
        return requireNonNullElse(side.bytes, 0L);
    }
}
