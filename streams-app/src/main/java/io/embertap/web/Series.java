package io.embertap.web;

import io.prometheus.metrics.model.snapshots.CounterSnapshot;
import io.prometheus.metrics.model.snapshots.CounterSnapshot.CounterDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot.GaugeDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.Labels;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import java.util.HashMap;
import java.util.Map;

/** The series of one scrape. They are made anew each time, so those of a departed app need no removing. */
final class Series {
    private static final String PREFIX = "embertap_";

    private final Map<String, GaugeSnapshot.Builder> gauges = new HashMap<>();
    private final Map<String, CounterSnapshot.Builder> counters = new HashMap<>();

    void gauge(String name, String help, Labels labels, double value) {
        gauges.computeIfAbsent(
                        name,
                        first -> GaugeSnapshot.builder().name(PREFIX + name).help(help))
                .dataPoint(new GaugeDataPointSnapshot(value, labels, null));
    }

    /** The name gets a {@code _total}. A sum that overflowed must not fail the whole scrape. */
    void counter(String name, String help, Labels labels, double value) {
        counters.computeIfAbsent(
                        name,
                        first -> CounterSnapshot.builder().name(PREFIX + name).help(help))
                .dataPoint(new CounterDataPointSnapshot(Math.max(0, value), labels, null, 0));
    }

    MetricSnapshots snapshots() {
        MetricSnapshots.Builder all = MetricSnapshots.builder();
        gauges.values().forEach(gauge -> all.metricSnapshot(gauge.build()));
        counters.values().forEach(counter -> all.metricSnapshot(counter.build()));
        return all.build();
    }
}
