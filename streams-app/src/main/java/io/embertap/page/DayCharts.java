package io.embertap.page;

import static java.util.Objects.requireNonNullElse;

import io.embertap.api.CostLine;
import io.embertap.finding.Words;
import io.embertap.profile.HeldByDay;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.function.DoubleFunction;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/** Charts of daily sums. */
final class DayCharts {
    private DayCharts() {}

    /** What was held, with the part that was not wasted drawn over it. The days must not be empty. */
    static ColumnChart costs(List<CostLine> days, @Nullable String currency) {
        List<CostLine> shown = latest(days);
        List<ColumnChart.Value> values = new ArrayList<>();
        for (CostLine day : shown) {
            double held = day.held().weight();
            String label = day.key() + ": " + PageFormat.amount(held) + ", of which "
                    + PageFormat.amount(day.wasted().weight()) + " wasted";
            values.add(new ColumnChart.Value(place(shown, day), held, "held", label, null));
            values.add(new ColumnChart.Value(
                    place(shown, day), Math.max(0, held - day.wasted().weight()), "used", label, null));
        }
        return chart(
                requireNonNullElse(currency, "Core-hours") + " a day; the pale part was wasted",
                shown,
                values,
                PageFormat::amount);
    }

    /** A day with a failed run is marked. */
    static ColumnChart of(
            String title, List<CostLine> days, ToDoubleFunction<CostLine> figure, DoubleFunction<String> format) {
        List<CostLine> shown = latest(days);
        return chart(
                title,
                shown,
                shown.stream()
                        .map(day -> new ColumnChart.Value(
                                place(shown, day),
                                figure.applyAsDouble(day),
                                day.failedRuns() > 0 ? "failed" : "used",
                                day.key() + ", " + Words.count(day.runs(), "run") + ": "
                                        + format.apply(figure.applyAsDouble(day)),
                                null))
                        .toList(),
                format);
    }

    private static ColumnChart chart(
            String title, List<CostLine> days, List<ColumnChart.Value> values, DoubleFunction<String> format) {
        return ColumnChart.of(
                title,
                values,
                format,
                days.get(0).key(),
                days.get(days.size() - 1).key());
    }

    /** Replayed logs can reach back further than a chart has room for. */
    private static List<CostLine> latest(List<CostLine> days) {
        return days.subList(Math.max(0, days.size() - HeldByDay.MAX_DAYS), days.size());
    }

    private static int place(List<CostLine> days, CostLine day) {
        return (int) (LocalDate.parse(day.key()).toEpochDay()
                - LocalDate.parse(days.get(0).key()).toEpochDay());
    }
}
