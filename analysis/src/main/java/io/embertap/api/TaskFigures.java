package io.embertap.api;

import com.fasterxml.jackson.annotation.JsonAnyGetter;
import com.fasterxml.jackson.annotation.JsonAnySetter;
import io.embertap.profile.TaskTotals;
import io.embertap.protocol.TaskColumn;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Task totals, under the names of Spark's REST API. As there, a metric that no task reported counts as 0. They are an
 * array, since each replica holds those of every listed run.
 */
public final class TaskFigures {
    private static final List<String> COUNTS = List.of("numCompleteTasks", "numFailedTasks", "numKilledTasks");
    private static final List<TaskColumn> COLUMNS = TaskColumn.ALL.stream()
            .filter(column -> column.fold != TaskColumn.Fold.NONE && !column.gpu)
            .toList();
    public static final List<String> NAMES = Stream.concat(
                    COUNTS.stream(), COLUMNS.stream().map(TaskFigures::nameOf))
            .toList();
    private static final Map<String, Integer> POSITIONS = IntStream.range(0, NAMES.size())
            .boxed()
            .collect(Collectors.toUnmodifiableMap(NAMES::get, position -> position));

    private final long[] values = new long[NAMES.size()];

    private TaskFigures() {}

    static TaskFigures of(TaskTotals totals) {
        TaskFigures figures = new TaskFigures();
        long[] counts = {totals.succeeded, totals.failed, totals.killed};
        Arrays.setAll(
                figures.values, at -> at < counts.length ? counts[at] : totals.get(COLUMNS.get(at - counts.length)));
        return figures;
    }

    public long succeeded() {
        return values[0];
    }

    public long failed() {
        return values[1];
    }

    public long killed() {
        return values[2];
    }

    public long get(TaskColumn column) {
        return values[Objects.requireNonNull(POSITIONS.get(nameOf(column)), column.name())];
    }

    /** A bare "duration" on a stage would read as the stage's own. */
    static String nameOf(TaskColumn column) {
        return column == TaskColumn.DURATION ? "taskDuration" : column.wireName;
    }

    @JsonAnyGetter
    Map<String, Long> byName() {
        Map<String, Long> figures = new LinkedHashMap<>();
        NAMES.forEach(name -> figures.put(name, values[figures.size()]));
        return figures;
    }

    /** A name that this release does not know is left out. */
    @JsonAnySetter
    void read(String name, @Nullable Object value) {
        Integer position = POSITIONS.get(name);
        if (position != null && value instanceof Number number) {
            values[position] = number.longValue();
        }
    }
}
