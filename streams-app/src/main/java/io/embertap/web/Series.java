package io.embertap.web;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Tags;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;

/** The series of one scrape. They are built anew each time, so those of a departed app need no removing. */
final class Series {
    private final PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);

    void gauge(String name, String help, Tags labels, double value) {
        Gauge.builder(meterName(name), () -> value)
                .description(help)
                .tags(labels)
                .register(registry);
    }

    /** The name gets its {@code _total} from the registry. */
    void counter(String name, String help, Tags labels, double value) {
        Counter.builder(meterName(name))
                .description(help)
                .tags(labels)
                .register(registry)
                .increment(value);
    }

    String text() {
        return registry.scrape();
    }

    /** Micrometer knows an {@code _info} series only by its dotted name. */
    private static String meterName(String name) {
        return "embertap." + name.replace('_', '.');
    }
}
