package io.embertap.compare;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.embertap.api.AppDetail;
import io.embertap.api.SqlDetail;
import io.embertap.api.StageDetail;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The queries or stages of two runs that do the same work. A side is empty if its run has none such. */
record Match<T>(List<T> a, List<T> b) {
    /** What moves from run to run: a line number, a stream's batch, an id or a date. */
    private static final Pattern MOVING =
            Pattern.compile("(?<=\\.[a-z]{2,5}):\\d+$|batch = \\S+|[0-9a-f-]{36}|\\d{4}[-/]?\\d{2}[-/]?\\d{2}\\S*");

    /** From the surest sign to the weakest. Ids are none, since one query more shifts all that follow. */
    static List<Match<SqlDetail>> ofQueries(AppDetail a, AppDetail b) {
        return pair(
                a.sqlExecutions(),
                b.sqlExecutions(),
                List.of(
                        query -> steady(query.title()) + query.shape() + sources(query, false) + sources(query, true),
                        query -> steady(query.title()) + query.shape(),
                        query -> sources(query, true),
                        query -> sources(query, false).isEmpty() ? "" : query.shape() + sources(query, false),
                        query -> steady(query.title()),
                        query -> requireNonNullElse(query.shape(), "")));
    }

    /** Stages match only within queries that do. */
    static List<Match<StageDetail>> ofStages(AppDetail a, AppDetail b, List<Match<SqlDetail>> queries) {
        Map<Long, List<StageDetail>> ofA = byQuery(a);
        Map<Long, List<StageDetail>> ofB = byQuery(b);
        List<Function<StageDetail, String>> keys = List.of(stage -> requireNonNullElse(stage.shape(), ""));
        List<Match<StageDetail>> matches = new ArrayList<>();
        for (Match<SqlDetail> match : queries) {
            matches.addAll(pair(take(ofA, match.a), take(ofB, match.b), keys));
        }
        matches.addAll(pair(
                ofA.values().stream().flatMap(List::stream).toList(),
                ofB.values().stream().flatMap(List::stream).toList(),
                keys));
        return matches;
    }

    /** All that share a key go together, as a loop's or a stream's queries do. An empty key matches nothing. */
    private static <T> List<Match<T>> pair(List<T> a, List<T> b, List<Function<T, String>> keys) {
        List<Match<T>> matches = new ArrayList<>();
        List<T> restOfA = a;
        List<T> restOfB = b;
        for (Function<T, String> key : keys) {
            Map<String, List<T>> inA = grouped(restOfA, key);
            Map<String, List<T>> inB = grouped(restOfB, key);
            for (String shared : List.copyOf(inA.keySet())) {
                if (!shared.isEmpty() && inB.containsKey(shared)) {
                    matches.add(new Match<>(requireNonNull(inA.remove(shared)), requireNonNull(inB.remove(shared))));
                }
            }
            restOfA = inA.values().stream().flatMap(List::stream).toList();
            restOfB = inB.values().stream().flatMap(List::stream).toList();
        }
        grouped(restOfA, keys.get(0)).values().forEach(alone -> matches.add(new Match<>(alone, List.of())));
        grouped(restOfB, keys.get(0)).values().forEach(alone -> matches.add(new Match<>(List.of(), alone)));
        return matches;
    }

    private static <T> Map<String, List<T>> grouped(List<T> items, Function<T, String> key) {
        return items.stream().collect(Collectors.groupingBy(key, LinkedHashMap::new, Collectors.toList()));
    }

    private static Map<Long, List<StageDetail>> byQuery(AppDetail app) {
        return app.stages().stream()
                .collect(Collectors.groupingBy(
                        stage -> requireNonNullElse(stage.sqlId(), -1L), TreeMap::new, Collectors.toList()));
    }

    private static List<StageDetail> take(Map<Long, List<StageDetail>> stages, List<SqlDetail> queries) {
        return queries.stream()
                .flatMap(query -> Stream.ofNullable(stages.remove(query.sqlId())))
                .flatMap(List::stream)
                .toList();
    }

    private static String sources(SqlDetail query, boolean written) {
        return query.dataSources().stream()
                .filter(source -> source.written == written)
                .map(source -> steady(requireNonNullElse(source.location, "")))
                .distinct()
                .sorted()
                .collect(Collectors.joining());
    }

    static String steady(String text) {
        return MOVING.matcher(text).replaceAll("");
    }
}
