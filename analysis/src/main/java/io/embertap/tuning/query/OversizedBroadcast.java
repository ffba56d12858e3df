package io.embertap.tuning.query;

import static io.embertap.driver.config.Sizes.GIB;
import static io.embertap.tuning.query.MissedBroadcast.DEFAULT_THRESHOLD;

import io.embertap.driver.app.FindingType;
import io.embertap.driver.cause.FailureCause;
import io.embertap.driver.config.SparkSettings;
import io.embertap.finding.Evidence;
import io.embertap.finding.Words;
import io.embertap.profile.QueryFacts;
import io.embertap.profile.SqlProfile;
import io.embertap.protocol.MemoryFault;
import io.embertap.tuning.rule.Advice;
import io.embertap.tuning.rule.Change;
import io.embertap.tuning.rule.Keys;
import io.embertap.tuning.rule.TunedRun;
import io.embertap.tuning.rule.TuningRule;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Stops broadcasting a table that every executor must then hold whole. */
public final class OversizedBroadcast implements TuningRule {
    private static final long DEFAULT_TIMEOUT_MS = 300_000;

    @Override
    public void judge(TunedRun run, Advice advice) {
        run.profile.errors().work.stream()
                .filter(work -> work.kind() == FailureCause.BROADCAST_TIMEOUT)
                .findFirst()
                .ifPresent(work -> timedOut(run, advice, sessionOf(run, work.sqlId)));
        boolean failed = run.faults.has(MemoryFault.BROADCAST);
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
        Long sqlId = run.profile.errors().work.stream()
                .filter(work -> work.kind() == FailureCause.BROADCAST_TOO_LARGE)
                .findFirst()
                .map(work -> work.sqlId)
                .orElse(largest == null ? null : largest.sqlId());
        Change change = lowered(run, sessionOf(run, sqlId), new Change(what, evidence));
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

    private static void timedOut(TunedRun run, Advice advice, Map<String, String> session) {
        String what = "A query failed because the side that Spark chose to broadcast was not ready in time.";
        Evidence evidence = new Evidence().with("failed", true);
        if (!advice.propose(lowered(run, session, new Change(what, evidence)).curingFailure())) {
            long limitMs =
                    settingsIn(run, session).millis(Keys.BROADCAST_TIMEOUT, TimeUnit.SECONDS, DEFAULT_TIMEOUT_MS);
            advice.propose(new Change(what + " The thresholds are low already, so give it longer.", evidence)
                    .set(Keys.BROADCAST_TIMEOUT, Math.max(DEFAULT_TIMEOUT_MS, 2 * limitMs) / 1000)
                    .inSession(session)
                    .curingFailure());
        }
    }

    private static Map<String, String> sessionOf(TunedRun run, @Nullable Long sqlId) {
        SqlProfile query = sqlId == null ? null : run.profile.sqlExecution(sqlId);
        return query == null ? Map.of() : query.settings;
    }

    private static SparkSettings settingsIn(TunedRun run, Map<String, String> session) {
        Map<String, String> all = new HashMap<>(run.inForce);
        all.putAll(session);
        return new SparkSettings(all);
    }

    private static Change lowered(TunedRun run, Map<String, String> session, Change change) {
        for (String key : List.of(Keys.BROADCAST_THRESHOLD, Keys.ADAPTIVE_BROADCAST_THRESHOLD)) {
            if (MissedBroadcast.threshold(settingsIn(run, session), key, DEFAULT_THRESHOLD) > DEFAULT_THRESHOLD) {
                change.setSize(key, DEFAULT_THRESHOLD).inSession(session);
            }
        }
        return change;
    }
}
