package io.embertap.compare;

import io.embertap.api.AppDetail;
import io.embertap.api.AppSummary;
import io.embertap.api.SqlDetail;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How run b differs from run a.
 *
 * @param summary the answer, in a few sentences
 * @param changes one for each aspect, those that changed first
 * @param queries those whose time differs most
 * @param stages the kinds of stage whose task time differs most
 */
public record RunComparison(
        AppSummary a,
        AppSummary b,
        String summary,
        List<Change> changes,
        List<QueryDifference> queries,
        List<StageDifference> stages,
        List<SettingDifference> settings) {
    private static final int MAX_LISTED = 10;

    /** What may explain a difference in time. */
    public enum Aspect {
        INPUT,
        OUTPUT,
        PLAN,
        SETTINGS,
        RESOURCES,
        WAITING
    }

    public record Change(Aspect aspect, boolean changed, String summary) {}

    /** A side is absent where the setting was unset. */
    public record SettingDifference(
            String property, @Nullable String a, @Nullable String b) {}

    public static RunComparison of(AppDetail a, AppDetail b) {
        List<Match<SqlDetail>> matches = Match.ofQueries(a, b);
        List<QueryDifference> queries = matches.stream()
                .map(match -> QueryDifference.of(match, a, b))
                .sorted(Comparator.comparingLong(query -> -Math.abs(query.differenceMs())))
                .toList();
        List<StageDifference> stages = Match.ofStages(a, b, matches).stream()
                .map(StageDifference::of)
                .sorted(Comparator.comparingLong(stage -> -Math.abs(stage.differenceMs())))
                .limit(MAX_LISTED)
                .toList();
        Changes changes = new Changes(a, b, queries);
        List<Change> all = changes.all();
        return new RunComparison(
                a.summary(),
                b.summary(),
                new Answer(a, b).inWords(queries, stages, all),
                all,
                queries.stream().limit(MAX_LISTED).toList(),
                stages,
                changes.settings());
    }
}
