package io.embertap.compare;

import static io.embertap.protocol.TaskColumn.EXECUTOR_RUN_TIME;
import static io.embertap.protocol.TaskColumn.INPUT_BYTES;
import static java.util.Objects.requireNonNullElse;

import io.embertap.api.AppDetail;
import io.embertap.api.OperatorDetail;
import io.embertap.api.SqlDetail;
import io.embertap.finding.Words;
import io.embertap.profile.PlanTree;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BinaryOperator;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One query in both runs. A side is absent if its run has none such.
 *
 * @param differenceMs b's time less a's
 * @param operator the kind of operator whose task time differs most in the same direction
 * @param planChange the operators that b's final plan gained and lost, if they differ
 */
public record QueryDifference(
        String title,
        @Nullable Side a,
        @Nullable Side b,
        long differenceMs,
        @Nullable Operator operator,
        @Nullable String planChange) {
    private static final int MAX_NAMED = 4;

    /** The sums over a run's executions of the query. The id is that of the longest. */
    public record Side(long sqlId, int executions, long durationMs, long taskTimeMs, long inputBytes) {}

    public record Operator(String name, long aTimeMs, long bTimeMs, long aRows, long bRows) {
        public String inWords() {
            String rows = aRows == 0 || bRows == 0
                    ? ""
                    : Changes.differ(aRows, bRows)
                            ? ", for " + Changes.times(aRows, bRows) + " the rows"
                            : ", for about as many rows";
            return name + " took " + Words.duration(bTimeMs) + " of task time against " + Words.duration(aTimeMs)
                    + rows;
        }
    }

    static QueryDifference of(Match<SqlDetail> match, AppDetail a, AppDetail b) {
        Side before = side(match.a(), a);
        Side after = side(match.b(), b);
        long differenceMs = (after == null ? 0 : after.durationMs) - (before == null ? 0 : before.durationMs);
        String title = (match.b().isEmpty() ? match.a() : match.b()).get(0).title();
        if (before == null || after == null) {
            return new QueryDifference(title, before, after, differenceMs, null, null);
        }
        SqlDetail old = longest(match.a(), a);
        SqlDetail fresh = longest(match.b(), b);
        List<OperatorDetail> oldPlan = old.finalPlan();
        List<OperatorDetail> freshPlan = fresh.finalPlan();
        if (oldPlan == null || freshPlan == null) {
            boolean same =
                    old.shape() == null || fresh.shape() == null || old.shape().equals(fresh.shape());
            return new QueryDifference(title, before, after, differenceMs, null, same ? null : "has other operators");
        }
        return new QueryDifference(
                title,
                before,
                after,
                differenceMs,
                operator(oldPlan, freshPlan, Long.signum(differenceMs)),
                planChange(oldPlan, freshPlan));
    }

    private static @Nullable Side side(List<SqlDetail> queries, AppDetail app) {
        return queries.isEmpty()
                ? null
                : new Side(
                        longest(queries, app).sqlId(),
                        queries.size(),
                        queries.stream().mapToLong(app::timeOf).sum(),
                        queries.stream()
                                .mapToLong(query -> query.totals().get(EXECUTOR_RUN_TIME))
                                .sum(),
                        queries.stream()
                                .mapToLong(query -> query.totals().get(INPUT_BYTES))
                                .sum());
    }

    private static SqlDetail longest(List<SqlDetail> queries, AppDetail app) {
        return Collections.max(queries, Comparator.comparingLong(app::timeOf));
    }

    private static @Nullable Operator operator(List<OperatorDetail> a, List<OperatorDetail> b, int direction) {
        Map<String, Operator> kinds = new TreeMap<>();
        BinaryOperator<Operator> sum = (one, other) -> new Operator(
                other.name,
                one.aTimeMs + other.aTimeMs,
                one.bTimeMs + other.bTimeMs,
                one.aRows + other.aRows,
                one.bRows + other.bRows);
        a.forEach(each -> kinds.merge(
                Match.steady(each.inWords()), new Operator(each.inWords(), each.costMs(), 0, rowsOf(each), 0), sum));
        b.forEach(each -> kinds.merge(
                Match.steady(each.inWords()), new Operator(each.inWords(), 0, each.costMs(), 0, rowsOf(each)), sum));
        ToLongFunction<Operator> moved = kind -> direction * (kind.bTimeMs - kind.aTimeMs);
        return kinds.values().stream()
                .filter(kind -> moved.applyAsLong(kind) > 0)
                .max(Comparator.comparingLong(moved))
                .orElse(null);
    }

    private static long rowsOf(OperatorDetail operator) {
        return Math.max(requireNonNullElse(operator.rows(), 0L), requireNonNullElse(operator.inputRows(), 0L));
    }

    private static @Nullable String planChange(List<OperatorDetail> a, List<OperatorDetail> b) {
        Map<String, Integer> more = new TreeMap<>();
        a.forEach(operator -> more.merge(operator.name(), -1, Integer::sum));
        b.forEach(operator -> more.merge(operator.name(), 1, Integer::sum));
        more.keySet().removeIf(PlanTree::passesRowsOn);
        String change = Stream.of(named("gained ", more, 1), named("lost ", more, -1))
                .filter(part -> !part.isEmpty())
                .collect(Collectors.joining(", and "));
        return change.isEmpty() ? null : change;
    }

    /** Joins first, since they decide the rest. */
    private static String named(String verb, Map<String, Integer> more, int sign) {
        List<String> names = more.entrySet().stream()
                .filter(kind -> sign * kind.getValue() > 0)
                .sorted(Comparator.comparing(kind -> !kind.getKey().contains("Join")))
                .map(kind -> (sign * kind.getValue() > 1 ? sign * kind.getValue() + " × " : "") + kind.getKey())
                .toList();
        return names.isEmpty() ? "" : verb + Changes.few(names, MAX_NAMED);
    }
}
