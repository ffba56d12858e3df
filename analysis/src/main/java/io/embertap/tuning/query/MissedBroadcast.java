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
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** Broadcasts a small table that was shuffled, together with a far larger one, to be joined. */
public final class MissedBroadcast implements TuningRule {
    private static final long MIN_LARGE_BYTES = 256 * MIB;
    private static final int MIN_RATIO = 10;
    static final long DEFAULT_THRESHOLD = 10 * MIB;

    /** A hash table takes several times the size of its rows, in the driver and in each executor. */
    private static final int HEAP_PER_BYTE = 32;

    @Override
    public void judge(TunedRun run, Advice advice) {
        if (run.queries.shuffledJoins.isEmpty() || !run.faults.byKind.isEmpty()) {
            return;
        }
        long heap = Math.min(Footprint.ofExecutor(run, advice).heap, Footprint.ofDriver(run, advice).heap);
        long safe = Math.min(GIB / 2, Math.max(DEFAULT_THRESHOLD, heap / HEAP_PER_BYTE));
        for (QueryFacts.In<SqlCosts.Join> each : run.queries.shuffledJoins) {
            SqlCosts.Join join = each.fact();
            boolean leftIsSmall = size(join.left) < size(join.right);
            SqlCosts.Side small = leftIsSmall ? join.left : join.right;
            long largeBytes = size(leftIsSmall ? join.right : join.left);
            Optional<TunedStage> stage = run.heavyStages().stream()
                    .filter(heavy -> Objects.equals(heavy.stage.sqlId, each.sqlId())
                            && heavy.joinsShuffles()
                            && !heavy.keepsStreamingState())
                    .findFirst();
            if (stage.isPresent()
                    && small.broadcastable
                    && size(small) > 0
                    && size(small) <= safe
                    && largeBytes >= Math.max(MIN_LARGE_BYTES, MIN_RATIO * size(small))) {
                Change change = new Change(
                                "Query " + each.sqlId() + " shuffled " + Words.bytes(largeBytes) + " to join it with "
                                        + Words.bytes(size(small))
                                        + ". Broadcasting the small side saves that shuffle and sort.",
                                new Evidence()
                                        .with("sqlId", each.sqlId())
                                        .with("smallSideBytes", size(small))
                                        .with("largeSideBytes", largeBytes))
                        .in(stage.get())
                        .saving(stage.get().total(DURATION) / run.slots);
                if (advice.propose(change.setAll(thresholds(run, stage.get(), small, safe)))) {
                    // The peaks that were measured do not include the hash table.
                    advice.hold(Keys.EXECUTOR_MEMORY);
                    advice.hold(Keys.DRIVER_MEMORY);
                }
            }
        }
    }

    private static Map<String, String> thresholds(TunedRun run, TunedStage stage, SqlCosts.Side small, long safe) {
        long wanted = Math.max(DEFAULT_THRESHOLD, Math.min(safe, 2 * Long.highestOneBit(size(small) * 5 / 4)));
        long planned = threshold(stage.settings, Keys.BROADCAST_THRESHOLD, DEFAULT_THRESHOLD);
        long adaptive = threshold(stage.settings, Keys.ADAPTIVE_BROADCAST_THRESHOLD, planned);
        // Planning goes by the size of files, and could take a well-compressed table for a small one.
        boolean misleads = run.queries.shuffledJoins.stream()
                .flatMap(other -> Stream.of(other.fact().left, other.fact().right))
                .anyMatch(side -> side.fileBytes != null && side.fileBytes <= wanted && size(side) > safe);
        if (!misleads && planned < size(small)) {
            return Map.of(Keys.BROADCAST_THRESHOLD, Sizes.format(wanted));
        }
        return stage.adaptive() && run.sparkAtLeast(3, 2) && adaptive < size(small)
                ? Map.of(Keys.ADAPTIVE_BROADCAST_THRESHOLD, Sizes.format(wanted))
                : Map.of();
    }

    static long threshold(SparkSettings settings, String key, long fallback) {
        return settings.textOr(key, "").startsWith("-") ? -1 : settings.bytes(key, 1, fallback);
    }

    private static long size(SqlCosts.Side side) {
        return requireNonNullElse(side.bytes, 0L);
    }
}
