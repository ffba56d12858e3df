package io.embertap.view.page;

import com.fasterxml.jackson.databind.JsonNode;
import io.embertap.finding.Words;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The two charts of an app's page. */
public final class AppCharts {
    private AppCharts() {}

    public static @Nullable LineChart slots(JsonNode app) {
        List<JsonNode> steps = app.at("/timeline/steps").valueStream().toList();
        long durationMs = app.path("durationMs").asLong();
        if (durationMs <= 0
                || steps.stream().allMatch(step -> step.path("coreTimeMs").asLong() == 0)) {
            return null;
        }
        double cpus = AppPage.taskCpus(app);
        long top = LineChart.roundUp(Math.max(1, app.path("peakCores").asInt() / cpus));
        return new LineChart(
                "Task slots used and held over the run",
                List.of(PageFormat.count(top), PageFormat.count(top / 2), "0"),
                List.of("start", PageFormat.duration(durationMs / 2), PageFormat.duration(durationMs)),
                List.of(
                        new LineChart.Trace(
                                "Held", "held", true, blocks(app, steps, "coreTimeMs", cpus * (double) top)),
                        new LineChart.Trace("Used", "used", true, blocks(app, steps, "taskTimeMs", (double) top))));
    }

    public static @Nullable LineChart whatIf(JsonNode app) {
        List<JsonNode> points = app.at("/whatIf/points").valueStream().toList();
        if (points.size() < 2) {
            return null;
        }
        long actualMs = app.at("/whatIf/actualMs").asLong();
        long longestMs = Math.max(actualMs, points.get(0).path("durationMs").asLong());
        long unit = longestMs > 14_400_000 ? 3_600_000 : longestMs > 240_000 ? 60_000 : 1000;
        long topMs = unit * LineChart.roundUp((double) longestMs / unit);
        double cores = points.get(points.size() - 1).path("cores").asDouble();
        return new LineChart(
                "Predicted run time by the number of cores",
                List.of(PageFormat.duration(topMs), PageFormat.duration(topMs / 2), "0"),
                List.of("0", PageFormat.decimal(cores / 2), PageFormat.decimal(cores) + " cores"),
                List.of(
                        new LineChart.Trace(
                                "Predicted",
                                "used",
                                false,
                                points.stream()
                                        .map(point -> spot(
                                                point.path("cores").asInt(),
                                                cores,
                                                point.path("durationMs").asLong(),
                                                topMs))
                                        .toList()),
                        new LineChart.Trace(
                                "This run",
                                "own",
                                false,
                                List.of(spot(app.path("peakCores").asInt(), cores, actualMs, topMs)))));
    }

    private static LineChart.Spot spot(int cores, double mostCores, long durationMs, long topMs) {
        return new LineChart.Spot(
                cores / mostCores,
                (double) durationMs / topMs,
                Words.count(cores, "core") + ": " + PageFormat.duration(durationMs));
    }

    /** The outline of one block for each step, of which the run covers only a part of the first and the last. */
    private static List<LineChart.Spot> blocks(JsonNode app, List<JsonNode> steps, String figure, double top) {
        long durationMs = app.path("durationMs").asLong();
        List<LineChart.Spot> outline = new ArrayList<>();
        for (JsonNode step : steps) {
            long offset = step.path("time").asLong() - app.path("startTime").asLong();
            double from = Math.max(0, offset);
            double to = Math.min(durationMs, offset + app.at("/timeline/stepMs").asLong());
            if (to > from) {
                double height = step.path(figure).asDouble() / (to - from) / top;
                outline.add(new LineChart.Spot(from / durationMs, 0, ""));
                outline.add(new LineChart.Spot(from / durationMs, height, ""));
                outline.add(new LineChart.Spot(to / durationMs, height, ""));
                outline.add(new LineChart.Spot(to / durationMs, 0, ""));
            }
        }
        return outline;
    }
}
