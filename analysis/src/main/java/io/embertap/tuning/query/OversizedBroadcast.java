package io.embertap.tuning.query;

import static io.embertap.driver.config.Sizes.GIB;
import static io.embertap.tuning.query.MissedBroadcast.DEFAULT_THRESHOLD;

import io.embertap.driver.app.FindingType;
import io.embertap.driver.cause.FailureCause;
import io.embertap.finding.Evidence;
import io.embertap.finding.Words;
import io.embertap.profile.QueryFacts;
import io.embertap.protocol.MemoryFault;
import io.embertap.tuning.rule.Advice;
import io.embertap.tuning.rule.Change;
import io.embertap.tuning.rule.Keys;
import io.embertap.tuning.rule.TunedRun;
import io.embertap.tuning.rule.TuningRule;
import java.util.List;

/** Stops broadcasting a table that every executor must then hold whole. */
public final class OversizedBroadcast implements TuningRule {
    @Override
    public void judge(TunedRun run, Advice advice) {
        if (run.profile.errors().work.stream().anyMatch(work -> work.kind() == FailureCause.BROADCAST_TIMEOUT)) {
            advice.propose(lowered(
                            run,
                            new Change(
                                    "A query failed because the side that Spark chose to broadcast was not ready in time.",
                                    new Evidence().with("failed", true)))
                    .curingFailure());
        }
        boolean failed = run.faults.byKind.containsKey(MemoryFault.BROADCAST);
        QueryFacts.In<Long> largest = run.queries.broadcastBytes;
        if (!failed && (largest == null || largest.fact() < GIB)) {
            return;
        }
        String what = failed || largest == null
                ? "A query failed because a table was too large to broadcast."
                : "Query " + largest.sqlId() + " broadcast " + Words.bytes(largest.fact()) + " to every executor.";
        Evidence evidence = new Evidence()
                .with("failed", failed)
                .with("sqlId", failed || largest == null ? null : largest.sqlId())
                .with("broadcastBytes", failed || largest == null ? null : largest.fact());
        Change change = lowered(run, new Change(what, evidence));
        if (!advice.propose(failed ? change.curingFailure() : change)) {
            advice.report(
                    FindingType.OVERSIZED_BROADCAST,
                    what,
                    evidence,
                    "The app's thresholds are low, so a hint, a setting in its session or stale statistics chose it. Remove the"
                            + " broadcast hint, or run ANALYZE TABLE.");
        }
        advice.hold(Keys.BROADCAST_THRESHOLD);
        advice.hold(Keys.ADAPTIVE_BROADCAST_THRESHOLD);
    }

    private static Change lowered(TunedRun run, Change change) {
        for (String key : List.of(Keys.BROADCAST_THRESHOLD, Keys.ADAPTIVE_BROADCAST_THRESHOLD)) {
            if (MissedBroadcast.threshold(run.settings, key, DEFAULT_THRESHOLD) > DEFAULT_THRESHOLD) {
                change.setSize(key, DEFAULT_THRESHOLD);
            }
        }
        return change;
    }
}
