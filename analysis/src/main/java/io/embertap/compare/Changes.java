package io.embertap.compare;

import static io.embertap.protocol.TaskColumn.EXECUTOR_RUN_TIME;
import static io.embertap.protocol.TaskColumn.INPUT_BYTES;
import static io.embertap.protocol.TaskColumn.INPUT_RECORDS;
import static io.embertap.protocol.TaskColumn.JVM_GC_TIME;
import static io.embertap.protocol.TaskColumn.OUTPUT_BYTES;
import static io.embertap.protocol.TaskColumn.OUTPUT_RECORDS;
import static io.embertap.protocol.TaskColumn.SHUFFLE_FETCH_WAIT_TIME;
import static java.util.Objects.requireNonNullElse;

import io.embertap.api.AppDetail;
import io.embertap.api.ExecutorDetail;
import io.embertap.api.ResourceDetail;
import io.embertap.api.TaskFigures;
import io.embertap.compare.RunComparison.Aspect;
import io.embertap.compare.RunComparison.Change;
import io.embertap.compare.RunComparison.SettingDifference;
import io.embertap.driver.text.SettingsAllowList;
import io.embertap.finding.Words;
import io.embertap.protocol.Strings;
import io.embertap.protocol.TaskColumn;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/** Says of each aspect whether it differs between two runs. */
final class Changes {
    /** From this factor on, two figures differ. */
    private static final double FACTOR = 1.25;

    private static final long MIN_WAIT_MS = 5000;
    private static final int MAX_NAMED = 3;

    private final AppDetail a;
    private final AppDetail b;
    private final List<QueryDifference> queries;

    Changes(AppDetail a, AppDetail b, List<QueryDifference> queries) {
        this.a = a;
        this.b = b;
        this.queries = queries;
    }

    List<Change> all() {
        return Stream.of(
                        data(Aspect.INPUT, "read", INPUT_BYTES, INPUT_RECORDS),
                        data(Aspect.OUTPUT, "wrote", OUTPUT_BYTES, OUTPUT_RECORDS),
                        plan(),
                        settingsChange(),
                        resources(),
                        waiting())
                .sorted(Comparator.comparing(change -> !change.changed()))
                .toList();
    }

    List<SettingDifference> settings() {
        Map<String, String> before = settingsOf(a);
        Map<String, String> after = settingsOf(b);
        return Stream.concat(before.keySet().stream(), after.keySet().stream())
                .distinct()
                .sorted()
                .filter(key -> !Objects.equals(before.get(key), after.get(key)))
                .map(key -> new SettingDifference(key, before.get(key), after.get(key)))
                .toList();
    }

    static boolean differ(long one, long other) {
        return one != other && Math.max(one, other) >= FACTOR * Math.min(one, other);
    }

    /** Such as "30 times" or "40% of". */
    static String times(long before, long after) {
        double ratio = (double) after / Math.max(1, before);
        return ratio < 1
                ? (ratio < 0.01 ? "under 1%" : Words.percent(after, before)) + " of"
                : String.format(Locale.ROOT, ratio < 10 ? "%.1f times" : "%.0f times", ratio);
    }

    static String few(List<String> names, int most) {
        return String.join(", ", names.subList(0, Math.min(most, names.size())))
                + (names.size() > most ? " and " + (names.size() - most) + " more" : "");
    }

    private Change data(Aspect aspect, String verb, TaskColumn bytes, TaskColumn rows) {
        TaskFigures before = a.summary().totals();
        TaskFigures after = b.summary().totals();
        TaskColumn measure = differ(before.get(rows), after.get(rows)) ? rows : bytes;
        Function<TaskFigures, String> amount = totals -> totals.get(rows) == 0 && totals.get(bytes) == 0
                ? "nothing"
                : String.format(Locale.ROOT, totals.get(rows) == 1 ? "%d row (" : "%,d rows (", totals.get(rows))
                        + Words.bytes(totals.get(bytes)) + ")";
        if (!differ(before.get(measure), after.get(measure))) {
            return new Change(
                    aspect,
                    false,
                    "Both " + verb + (after.get(bytes) == 0 ? " " : " about ") + amount.apply(after) + ".");
        }
        boolean ratio = before.get(measure) > 0 && after.get(measure) > 0;
        return new Change(
                aspect,
                true,
                "B " + verb + " "
                        + (ratio
                                ? times(before.get(measure), after.get(measure))
                                        + (measure == rows ? " the rows: " : " the bytes: ")
                                : "")
                        + amount.apply(after) + " against " + amount.apply(before) + ".");
    }

    private Change plan() {
        List<String> changes = new ArrayList<>();
        for (QueryDifference query : queries) {
            if (query.a() != null && query.b() == null) {
                changes.add("A's query " + query.a().sqlId() + " is not in B.");
            } else if (query.b() != null && (query.a() == null || query.planChange() != null)) {
                changes.add(
                        "Query " + query.b().sqlId() + " " + requireNonNullElse(query.planChange(), "is new") + ".");
            }
        }
        if (changes.isEmpty()) {
            return new Change(
                    Aspect.PLAN,
                    false,
                    queries.isEmpty() ? "Neither ran a query." : "The queries have the same operators.");
        }
        return new Change(
                Aspect.PLAN,
                true,
                changes.get(0) + (changes.size() > 1 ? " " + changes.size() + " queries differ in all." : ""));
    }

    private Change settingsChange() {
        List<String> changed = settings().stream()
                .map(setting -> setting.property() + " (" + Strings.clip(requireNonNullElse(setting.a(), "unset"), 30)
                        + " to " + Strings.clip(requireNonNullElse(setting.b(), "unset"), 30) + ")")
                .toList();
        return new Change(
                Aspect.SETTINGS,
                !changed.isEmpty(),
                changed.isEmpty() ? "No setting changed." : "Changed: " + few(changed, MAX_NAMED) + ".");
    }

    private Change resources() {
        String before = resourcesOf(a);
        String after = resourcesOf(b);
        boolean changed = differ(a.summary().peakCores(), b.summary().peakCores())
                || !before.replaceFirst("^.*? on \\d+", "").equals(after.replaceFirst("^.*? on \\d+", ""));
        return new Change(
                Aspect.RESOURCES,
                changed,
                before.equals(after) ? "Both had " + after + "." : "B had " + after + ", against " + before + ".");
    }

    private static String resourcesOf(AppDetail app) {
        ResourceDetail resources = app.resources();
        long failed = app.summary().totals().failed();
        return Words.count(app.summary().peakCores(), "core")
                + (resources == null
                        ? ""
                        : " on " + resources.executors() + " × " + Words.bytes(resources.executorHeapBytes())
                                + " of heap"
                                + (resources.executorGpus() == 0
                                        ? ""
                                        : " and " + Words.count(resources.executorGpus(), "GPU")))
                + (failed > 0
                                && app.executors().stream()
                                        .anyMatch(executor ->
                                                executor.totals().failed() > 0 && executor.removeTime() != null)
                        ? ", with executors lost"
                        : "");
    }

    private Change waiting() {
        List<String> waits = new ArrayList<>();
        wait(waits, "before its first executor", Changes::untilExecutorMs, AppDetail::durationMs);
        wait(waits, "outside jobs", app -> app.durationMs() - app.jobTimeMs(), AppDetail::durationMs);
        wait(
                waits,
                "of task time waiting for shuffle blocks",
                app -> total(app, SHUFFLE_FETCH_WAIT_TIME),
                app -> total(app, EXECUTOR_RUN_TIME));
        wait(
                waits,
                "of task time in garbage collection",
                app -> total(app, JVM_GC_TIME),
                app -> total(app, EXECUTOR_RUN_TIME));
        return new Change(
                Aspect.WAITING,
                !waits.isEmpty(),
                waits.isEmpty() ? "They waited about as long." : "B spent " + String.join("; ", waits) + ".");
    }

    /** A wait counts if it moved by a tenth of the whole that it is a part of. */
    private void wait(
            List<String> waits, String what, ToLongFunction<AppDetail> part, ToLongFunction<AppDetail> whole) {
        long before = part.applyAsLong(a);
        long after = part.applyAsLong(b);
        if (differ(before, after)
                && Math.abs(after - before)
                        >= Math.max(MIN_WAIT_MS, Math.max(whole.applyAsLong(a), whole.applyAsLong(b)) / 10)) {
            waits.add(Words.duration(after) + " " + what + ", against " + Words.duration(before));
        }
    }

    private static long untilExecutorMs(AppDetail app) {
        long start = app.summary().startTime();
        return app.executors().stream()
                .map(ExecutorDetail::addTime)
                .filter(Objects::nonNull)
                .mapToLong(added -> Math.max(0, added - start))
                .min()
                .orElse(0);
    }

    private static long total(AppDetail app, TaskColumn column) {
        return app.summary().totals().get(column);
    }

    /** Those that a session set count too, as its longest query had them. */
    private static Map<String, String> settingsOf(AppDetail app) {
        Map<String, String> settings = new TreeMap<>(app.settings());
        app.queriesByTime().stream().findFirst().ifPresent(query -> settings.putAll(query.settings()));
        settings.keySet().removeIf(SettingsAllowList::isOwnToEachRun);
        settings.put("Spark's version", requireNonNullElse(app.summary().sparkVersion(), "unknown"));
        return settings;
    }
}
