package io.embertap.analysis.aggregate;

import static java.util.Objects.requireNonNullElse;

import io.embertap.analysis.store.Table;
import io.embertap.analysis.store.Transaction;
import io.embertap.driver.text.SettingsAllowList;
import io.embertap.profile.Comparison;
import io.embertap.profile.Divergence;
import io.embertap.profile.FiringDeadline;
import io.embertap.profile.QueryTitle;
import io.embertap.profile.ResultChecks;
import io.embertap.profile.ResultSample;
import io.embertap.profile.ResultVerdict;
import io.embertap.profile.ResultVerdict.Outcome;
import io.embertap.profile.RunProfile;
import io.embertap.profile.SqlProfile;
import io.embertap.protocol.Environment;
import io.embertap.protocol.QueryResult;
import io.embertap.protocol.ResultGap;
import io.embertap.protocol.Strings;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Sends a run's results off to be compared, and counts what comes back. */
public final class ResultAggregator {
    private static final int MAX_DIVERGENCES = 5;
    private static final int MAX_TITLE_LENGTH = 100;
    private static final int MAX_KEY_LENGTH = 64;

    private ResultAggregator() {}

    static Optional<ResultSample> result(Transaction rows, RunProfile run, QueryResult result) {
        SqlProfile sql = editExecution(rows, run.runId, result.sqlId);
        if (result.unchecked != null
                || !isKey(result.queryKey)
                || !isKey(result.inputKey)
                || result.digest == null
                || !result.digest.wellFormed()) {
            String reason = checks(rows, run.runId).skip(requireNonNullElse(result.unchecked, ResultGap.CHECK_FAILED));
            if (sql != null) {
                sql.resultCheck = new ResultVerdict(Outcome.UNCHECKED, reason, null, null);
            }
            return Optional.empty();
        }
        if (sql != null) {
            sql.resultCheck =
                    new ResultVerdict(Outcome.PENDING, null, result.columns, result.mergeSource ? true : null);
        }
        Map<String, String> settings = new TreeMap<>();
        Environment environment = rows.get(RunTables.ENVIRONMENT, run.runId);
        settings.putAll(environment == null ? Map.of() : environment.settings);
        settings.putAll(sql == null ? Map.of() : sql.settings);
        settings.keySet().removeIf(SettingsAllowList::isOwnToEachRun);
        run.awaitedComparisons++;
        return Optional.of(new ResultSample(
                run.runId,
                run.key.appId,
                run.app.name,
                run.key.cluster,
                sql == null ? null : title(sql),
                result,
                settings));
    }

    /** Returns false if the run has expired meanwhile. */
    public static boolean compared(Transaction rows, Comparison comparison) {
        RunProfile run = rows.get(RunTables.RUN, comparison.runId());
        if (run == null) {
            return false;
        }
        rows.put(RunTables.RUN, run.runId, run).awaitedComparisons = Math.max(0, run.awaitedComparisons - 1);
        SqlProfile sql = comparison.sqlId() == null ? null : editExecution(rows, run.runId, comparison.sqlId());
        if (sql != null && sql.resultCheck != null) {
            sql.resultCheck = sql.resultCheck.after(comparison);
        }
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

    /** Returns null for one that is no longer kept. */
    private static @Nullable SqlProfile editExecution(Transaction rows, String runId, long sqlId) {
        String key = runId + "/" + Table.sortable(sqlId);
        SqlProfile sql = rows.get(RunTables.SQL, key);
        return sql == null ? null : rows.put(RunTables.SQL, key, sql);
    }

    /** A description can be a whole statement. */
    private static String title(SqlProfile sql) {
        String title = QueryTitle.of(sql.description, sql.dataSources).strip().replaceAll("\\s+", " ");
        return title.length() <= MAX_TITLE_LENGTH ? title : Strings.clip(title, MAX_TITLE_LENGTH - 1) + "…";
    }

    private static boolean isKey(@Nullable String key) {
        return key != null && key.length() <= MAX_KEY_LENGTH;
    }

    private static ResultChecks checks(Transaction rows, String runId) {
        return rows.edit(RunTables.RESULT_CHECKS, runId, ResultChecks::new);
    }
}
