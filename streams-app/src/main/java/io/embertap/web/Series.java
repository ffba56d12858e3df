package io.embertap.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.prometheus.metrics.model.snapshots.CounterSnapshot;
import io.prometheus.metrics.model.snapshots.CounterSnapshot.CounterDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot.GaugeDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.Labels;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;

/** Series for a scrape. An app's are made anew each time, so those of a departed one need no removing. */
final class Series {
    private static final String PREFIX = "embertap_";

    private final List<Point> points = new ArrayList<>();

    private record Point(String name, String help, Labels labels, double value, boolean counts) {
        int bytesBesideLabels() {
            return PREFIX.length()
                    + name.length()
                    + (counts ? "_total{} \n" : "{} \n").length()
                    + Double.toString(value).length();
        }
    }

    void gauge(String name, String help, Labels labels, double value) {
        points.add(new Point(name, help, labels, value, false));
    }

    /** The name gets a {@code _total}. A sum that overflowed must not fail the whole scrape. */
    void counter(String name, String help, Labels labels, double value) {
        points.add(new Point(name, help, labels, Math.max(0, value), true));
    }

    void addAll(Series more) {
        points.addAll(more.points);
    }

    Labels firstLabels() {
        return points.get(0).labels;
    }

    /** What they take in a scrape. */
    long bytes() {
        IdentityHashMap<Labels, Long> sizes = new IdentityHashMap<>();
        return points.stream()
                .mapToLong(point -> point.bytesBesideLabels() + sizes.computeIfAbsent(point.labels, Series::bytes))
                .sum();
    }

    private static long bytes(Labels labels) {
        long bytes = 0;
        for (int label = 0; label < labels.size(); label++) {
            bytes += labels.getName(label).length() + "=\"\",".length();
            for (byte letter : labels.getValue(label).getBytes(UTF_8)) {
                bytes += letter == '"' || letter == '\\' || letter == '\n' ? 2 : 1;
            }
        }
        return bytes;
    }

    MetricSnapshots snapshots() {
        Map<String, GaugeSnapshot.Builder> gauges = new HashMap<>();
        Map<String, CounterSnapshot.Builder> counters = new HashMap<>();
        for (Point point : points) {
            if (point.counts) {
                counters.computeIfAbsent(
                                point.name,
                                name -> CounterSnapshot.builder()
                                        .name(PREFIX + name)
                                        .help(point.help))
                        .dataPoint(new CounterDataPointSnapshot(point.value, point.labels, null, 0));
            } else {
                gauges.computeIfAbsent(
                                point.name,
                                name -> GaugeSnapshot.builder()
                                        .name(PREFIX + name)
                                        .help(point.help))
                        .dataPoint(new GaugeDataPointSnapshot(point.value, point.labels, null));
            }
        }
        MetricSnapshots.Builder all = MetricSnapshots.builder();
        gauges.values().forEach(gauge -> all.metricSnapshot(gauge.build()));
        counters.values().forEach(counter -> all.metricSnapshot(counter.build()));
        return all.build();
    }
}
