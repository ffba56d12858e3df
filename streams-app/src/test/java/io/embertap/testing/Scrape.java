package io.embertap.testing;

import java.util.Map;
import java.util.stream.Collectors;

/** Reads Prometheus' text format. */
public final class Scrape {
    private Scrape() {}

    /** The values by series, as in {@code name{label="value"}}. */
    public static Map<String, Double> samples(String text) {
        return text.lines()
                .filter(line -> !line.startsWith("#"))
                .collect(Collectors.toMap(
                        line -> line.substring(0, line.lastIndexOf(' ')),
                        line -> Double.valueOf(line.substring(line.lastIndexOf(' ') + 1))));
    }
}
