package io.embertap.page;

import io.embertap.api.AppDetail;
import io.embertap.api.TimelineDetail;
import io.embertap.finding.Words;
import io.embertap.profile.Activity;
import io.embertap.tuning.whatif.WhatIf;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** The two charts of an app's page. */
public final class AppCharts {
    private AppCharts() {}

    public static @Nullable LineChart slots(AppDetail app) {
        long durationMs = app.durationMs();
        if (durationMs <= 0 || app.timeline().coreTimeMs() == 0) {
            return null;
        }
        double cpus = AppPage.taskCpus(app);
        long top = LineChart.roundUp(Math.max(1, app.summary().peakCores() / cpus));
        return new LineChart(
                "Task slots used and held over the run",
                List.of(PageFormat.count(top), PageFormat.count(top / 2), "0"),
                List.of("start", PageFormat.duration(durationMs / 2), PageFormat.duration(durationMs)),
                List.of(
                        new LineChart.Trace(
                                "Held", "held", true, blocks(app, step -> step.coreTimeMs, cpus * (double) top)),
                        new LineChart.Trace("Used", "used", true, blocks(app, step -> step.taskTimeMs, (double) top))));
    }

    public static LineChart whatIf(AppDetail app, WhatIf whatIf) {
        List<WhatIf.Point> points = whatIf.points();
        long actualMs = whatIf.actualMs();
        long longestMs = Math.max(actualMs, points.get(0).durationMs());
        long unit = longestMs > 14_400_000 ? 3_600_000 : longestMs > 240_000 ? 60_000 : 1000;
        long topMs = unit * LineChart.roundUp((double) longestMs / unit);
        double cores = points.get(points.size() - 1).cores();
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
                                        .map(point -> spot(point.cores(), cores, point.durationMs(), topMs))
                                        .toList()),
                        new LineChart.Trace(
                                "This run",
                                "own",
                                false,
                                List.of(spot(app.summary().peakCores(), cores, actualMs, topMs)))));
    }

    private static LineChart.Spot spot(int cores, double mostCores, long durationMs, long topMs) {
        return new LineChart.Spot(
                cores / mostCores,
                (double) durationMs / topMs,
                Words.count(cores, "core") + ": " + PageFormat.duration(durationMs));
    }

    /** The outline of one block for each step, of which the run covers only a part of the first and the last. */
    private static List<LineChart.Spot> blocks(AppDetail app, ToLongFunction<Activity> figure, double top) {
        long durationMs = app.durationMs();
        List<LineChart.Spot> outline = new ArrayList<>();
        for (TimelineDetail.Step step : app.timeline().steps()) {
            long offset = step.time() - app.summary().startTime();
            double from = Math.max(0, offset);
            double to = Math.min(durationMs, offset + app.timeline().stepMs());
            if (to > from) {
                double height = figure.applyAsLong(step.activity()) / (to - from) / top;
                outline.add(new LineChart.Spot(from / durationMs, 0, ""));
                outline.add(new LineChart.Spot(from / durationMs, height, ""));
                outline.add(new LineChart.Spot(to / durationMs, height, ""));
                outline.add(new LineChart.Spot(to / durationMs, 0, ""));
            }
        }
        return outline;
    }
}
