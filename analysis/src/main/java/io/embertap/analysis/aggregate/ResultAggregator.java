package io.embertap.analysis.aggregate;

import static java.util.Objects.requireNonNullElse;

import io.embertap.analysis.store.Table;
import io.embertap.analysis.store.Transaction;
import io.embertap.driver.text.SettingsAllowList;
import io.embertap.profile.Comparison;
import io.embertap.profile.Divergence;
import io.embertap.profile.FiringDeadline;
import io.embertap.profile.ResultChecks;
import io.embertap.profile.ResultSample;
import io.embertap.profile.RunProfile;
import io.embertap.profile.SqlProfile;
import io.embertap.protocol.Environment;
import io.embertap.protocol.QueryResult;
import io.embertap.protocol.ResultGap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Sends a run's results off to be compared, and counts what comes back. */
public final class ResultAggregator {
    private static final int MAX_DIVERGENCES = 5;
    private static final int MAX_KEY_LENGTH = 64;

    private ResultAggregator() {}

    static Optional<ResultSample> result(Transaction rows, RunProfile run, QueryResult result) {
        if (result.unchecked != null
                || !isKey(result.queryKey)
                || !isKey(result.inputKey)
                || result.digest == null
                || !result.digest.wellFormed()) {
            checks(rows, run.runId).skip(requireNonNullElse(result.unchecked, ResultGap.CHECK_FAILED));
            return Optional.empty();
        }
        Map<String, String> settings = new TreeMap<>();
        Environment environment = rows.get(RunTables.ENVIRONMENT, run.runId);
        SqlProfile sql = rows.get(RunTables.SQL, run.runId + "/" + Table.sortable(result.sqlId));
        settings.putAll(environment == null ? Map.of() : environment.settings);
        settings.putAll(sql == null ? Map.of() : sql.settings);
        settings.keySet().removeIf(SettingsAllowList::isOwnToEachRun);
        run.awaitedComparisons++;
        return Optional.of(new ResultSample(run.runId, run.key.appId, run.app.name, run.key.cluster, result, settings));
    }

    /** Returns false if the run has expired meanwhile. */
    public static boolean compared(Transaction rows, Comparison comparison) {
        RunProfile run = rows.get(RunTables.RUN, comparison.runId());
        if (run == null) {
            return false;
        }
        rows.put(RunTables.RUN, run.runId, run).awaitedComparisons = Math.max(0, run.awaitedComparisons - 1);
        ResultChecks checks = checks(rows, comparison.runId());
        Divergence divergence = comparison.divergence();
        if (divergence != null) {
            checks.mismatched++;
            hold(checks.divergences, divergence);
        } else if (comparison.first()) {
            checks.skip(ResultGap.FIRST_RUN);
        } else {
            checks.verified++;
        }
        return true;
    }

    /** Doubtful ones make room first, so that a flood of them does not end a page. */
    private static void hold(List<ResultChecks.Held> held, Divergence divergence) {
        if (held.size() == MAX_DIVERGENCES) {
            held.remove(held.stream()
                    .filter(earlier -> !earlier.divergence().doubts().isEmpty())
                    .findFirst()
                    .orElse(held.get(0)));
        }
        FiringDeadline hold = new FiringDeadline();
        hold.renew();
        held.add(new ResultChecks.Held(divergence, hold));
    }

    private static boolean isKey(@Nullable String key) {
        return key != null && key.length() <= MAX_KEY_LENGTH;
    }

    private static ResultChecks checks(Transaction rows, String runId) {
        return rows.edit(RunTables.RESULT_CHECKS, runId, ResultChecks::new);
    }
}
