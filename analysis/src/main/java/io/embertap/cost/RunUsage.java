package io.embertap.cost;

import static io.embertap.driver.config.Sizes.MIB;
import static io.embertap.protocol.TaskColumn.INPUT_BYTES;
import static io.embertap.protocol.TaskColumn.OUTPUT_BYTES;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.embertap.profile.Held;
import io.embertap.profile.HeldByDay;
import io.embertap.profile.RunProfile;
import io.embertap.protocol.RunOutcome;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** All that a run has held so far. Each report replaces the one before, so none can count twice. */
public record RunUsage(String runId, String cluster, String workload, Map<String, String> labels, List<DayUsage> days) {
    /** Beside the current one. */
    private static final int MONTHS = 12;

    public static RunUsage of(RunProfile run, HeldByDay earlier, @Nullable RunOutcome outcome) {
        int today = HeldByDay.dayOf(run.appTime);
        long firstDay = LocalDate.ofEpochDay(today)
                .withDayOfMonth(1)
                .minusMonths(MONTHS)
                .toEpochDay();
        Map<Integer, Held> atEndOf = new TreeMap<>(earlier.atEndOf);
        atEndOf.put(today, requireNonNull(run.held));
        // A stream's work is kept batch by batch, however it ends.
        boolean inVain = outcome == RunOutcome.FAILED && run.streamEvents == 0;
        List<DayUsage> days = new ArrayList<>();
        Held before = new Held();
        for (Map.Entry<Integer, Held> day : atEndOf.entrySet()) {
            Held held = day.getValue().minus(before);
            before = day.getValue();
            boolean ends = day.getKey() == today && run.state != RunProfile.State.RUNNING;
            DayUsage usage = new DayUsage(
                    day.getKey(),
                    held.coreMs,
                    Math.round(held.executorMs / 1e3 * run.executorMemoryBytes / MIB),
                    held.gpuMs,
                    run.coreMs(held.taskMs),
                    inVain ? run.coreMs(held.taskMs) : 0,
                    inVain ? 0 : run.coreMs(held.retriedMs),
                    ends ? 1 : 0,
                    ends && outcome == RunOutcome.FAILED ? 1 : 0,
                    ends ? Math.max(0, requireNonNullElse(run.endTime, run.appTime) - run.key.startTime) : 0,
                    ends ? run.totals.get(INPUT_BYTES) : 0,
                    ends ? run.totals.get(OUTPUT_BYTES) : 0);
            if (day.getKey() >= firstDay && !usage.empty()) {
                days.add(usage);
            }
        }
        return new RunUsage(run.runId, run.key.cluster, run.app.workload, run.app.labels, days);
    }
}
