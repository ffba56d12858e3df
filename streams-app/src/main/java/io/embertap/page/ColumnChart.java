package io.embertap.page;

import java.util.List;
import java.util.function.DoubleFunction;
import org.jspecify.annotations.Nullable;

/** Columns over an axis that starts at zero. Places are shares of the plot. */
public record ColumnChart(String description, List<String> yLabels, List<String> xLabels, List<Column> columns) {
    /** A few columns are not blown up to fill the plot. */
    private static final int MIN_PLACES = 12;

    /** One value. Those of one place are drawn over each other, in their order. */
    record Value(
            int place,
            double amount,
            String tone,
            String label,
            @Nullable String link) {}

    public record Column(
            String x,
            String width,
            String y,
            String height,
            String tone,
            String label,
            @Nullable String link) {}

    static ColumnChart of(
            String description, List<Value> values, DoubleFunction<String> format, String first, String last) {
        double top = values.stream().mapToDouble(Value::amount).max().orElse(0);
        int used = values.stream().mapToInt(Value::place).max().orElse(0) + 1;
        double width = Math.min(1.0 / used, 1.0 / MIN_PLACES);
        return new ColumnChart(
                description,
                top == 0 ? List.of("", "", "0") : List.of(format.apply(top), format.apply(top / 2), "0"),
                first.equals(last) ? List.of("", first, "") : List.of(first, last),
                values.stream()
                        .map(value -> {
                            double height = Math.max(0.012, top == 0 ? 0 : value.amount / top);
                            return new Column(
                                    PageFormat.share((value.place + 0.5) / used - 0.4 * width),
                                    PageFormat.share(Math.max(0.001, 0.8 * width)),
                                    PageFormat.share(1 - height),
                                    PageFormat.share(height),
                                    value.tone,
                                    value.label,
                                    value.link);
                        })
                        .toList());
    }
}
