package io.embertap.tuning.query;

import io.embertap.driver.app.FindingType;
import io.embertap.finding.Evidence;
import io.embertap.profile.QueryFacts;
import io.embertap.tuning.rule.Advice;
import io.embertap.tuning.rule.TunedRun;
import io.embertap.tuning.rule.TuningRule;
import java.util.Objects;

/** Finds a filter so long that it is a table in disguise. */
public final class LongFilter implements TuningRule {
    private static final long MIN_LENGTH = 1000;

    @Override
    public void judge(TunedRun run, Advice advice) {
        QueryFacts.In<Long> longest = run.queries.filterLength;
        if (longest != null
                && longest.fact() > MIN_LENGTH
                && run.heavyStages().stream().anyMatch(stage -> Objects.equals(stage.stage.sqlId, longest.sqlId()))) {
            advice.report(
                    FindingType.LONG_FILTER,
                    "Query " + longest.sqlId() + " has a filter of " + longest.fact() + " characters or more.",
                    new Evidence().with("sqlId", longest.sqlId()).with("filterLength", longest.fact()),
                    "It is slow to plan and to run for each row. Put its values in a DataFrame, and join with that.");
        }
    }
}
