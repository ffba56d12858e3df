package io.embertap.page;

import static java.util.Objects.requireNonNullElse;

import io.embertap.api.StreamDetail;
import io.embertap.finding.Words;
import io.embertap.profile.StreamProfile;
import io.embertap.protocol.StreamProgress;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.DoubleFunction;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/** What an app's page shows of one streaming query. */
public record StreamFigures(StreamDetail stream) {
    public String name() {
        return requireNonNullElse(stream.name(), stream.queryId());
    }

    public List<Stat> stats() {
        StreamProgress last = requireNonNullElse(stream.lastProgress(), new StreamProgress());
        return List.of(
                new Stat("Batches", PageFormat.count(stream.batches()), PageFormat.brief(stream.inputRows()) + " rows"),
                new Stat(
                        "Last batch",
                        stream.lastProgress() == null ? "–" : PageFormat.duration(last.durationMs),
                        PageFormat.count(last.inputRows) + " rows"),
                new Stat("Arriving", PageFormat.orDash(last.inputRowsPerSecond, StreamFigures::rate), "rows a second"),
                new Stat(
                        "Processed",
                        PageFormat.orDash(last.processedRowsPerSecond, StreamFigures::rate),
                        "rows a second"),
                new Stat(
                        "Backlog",
                        PageFormat.orDash(last.backlog, PageFormat::brief),
                        last.backlog == null ? "its source does not say" : "in its source's unit"),
                new Stat("State", Words.bytes(last.stateBytes), PageFormat.brief(last.stateRows) + " rows"));
    }

    /** One for each figure that its latest batches have. */
    public List<ColumnChart> charts() {
        return Stream.of(
                        chart(
                                "Batch time",
                                batch -> (double) batch.durationMs(),
                                value -> PageFormat.duration((long) value)),
                        chart(
                                "Rows arriving each second",
                                batch -> requireNonNullElse(batch.inputRowsPerSecond(), 0.0),
                                StreamFigures::rate),
                        chart(
                                "Backlog",
                                batch -> (double) requireNonNullElse(batch.backlog(), 0L),
                                StreamFigures::rate),
                        chart("Rows of state", batch -> (double) batch.stateRows(), StreamFigures::rate))
                .flatMap(Optional::stream)
                .toList();
    }

    private Optional<ColumnChart> chart(
            String title, ToDoubleFunction<StreamProfile.MicroBatch> figure, DoubleFunction<String> format) {
        List<StreamProfile.MicroBatch> batches = requireNonNullElse(stream.recentBatches(), List.of());
        if (batches.size() < 2 || batches.stream().mapToDouble(figure).allMatch(value -> value == 0)) {
            return Optional.empty();
        }
        List<ColumnChart.Value> values = new ArrayList<>();
        for (StreamProfile.MicroBatch batch : batches) {
            double value = figure.applyAsDouble(batch);
            values.add(new ColumnChart.Value(values.size(), value, "used", format.apply(value), null));
        }
        return Optional.of(
                ColumnChart.of(title, values, format, clock(batches.get(0)), clock(batches.get(batches.size() - 1))));
    }

    private static String clock(StreamProfile.MicroBatch batch) {
        return PageFormat.time(batch.time()).replaceFirst("\\S+ ", "");
    }

    private static String rate(double value) {
        return value < 100 ? PageFormat.decimal(value) : PageFormat.brief(Math.round(value));
    }
}
