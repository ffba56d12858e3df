package io.embertap.page;

import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/** Lines over two axes that start at zero. Places are shares of the plot, so that it fits any width with its text unscaled. */
public record LineChart(String description, List<String> yLabels, List<String> xLabels, List<Trace> traces) {
    public record Spot(double x, double y, String label) {}

    /** A filled trace is an area down to the axis. One that is not has a dot at each spot. */
    public record Trace(String name, String tone, boolean filled, List<Spot> spots) {
        /** In a box of 100 by 100, from its top left. */
        public String points() {
            return spots.stream()
                    .map(spot -> String.format(Locale.ROOT, "%.2f,%.2f", 100 * spot.x, 100 * (1 - Math.min(1, spot.y))))
                    .collect(Collectors.joining(" "));
        }
    }

    /** The end of an axis: at least the value, and with a round half. */
    static long roundUp(double value) {
        long step = (long) Math.pow(10, Math.floor(Math.log10(Math.max(1, value / 4))));
        return Math.max(1, (long) Math.ceil(value / 2 / step)) * 2 * step;
    }
}
