package io.embertap.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * The series of one scrape, in Prometheus' text format. They are written anew each time, so those of a departed app need
 * no removing. A meter registry would take seconds for a fleet's.
 */
final class Series {
    private record Family(String help, List<Sample> samples) {}

    private record Sample(Labels labels, double value) {}

    private final Map<String, Family> gauges = new TreeMap<>();
    private final Map<String, Family> counters = new TreeMap<>();

    void gauge(String name, String help, Labels labels, double value) {
        add(gauges, name, help, new Sample(labels, value));
    }

    /** The name gets a {@code _total}. */
    void counter(String name, String help, Labels labels, double value) {
        add(counters, name, help, new Sample(labels, value));
    }

    void writeTo(OutputStream out) throws IOException {
        write(gauges, "", "gauge", out);
        write(counters, "_total", "counter", out);
    }

    private static void add(Map<String, Family> families, String name, String help, Sample sample) {
        families.computeIfAbsent(name, first -> new Family(help, new ArrayList<>()))
                .samples
                .add(sample);
    }

    private static void write(Map<String, Family> families, String suffix, String type, OutputStream out)
            throws IOException {
        for (Map.Entry<String, Family> family : families.entrySet()) {
            String name = "embertap_" + family.getKey() + suffix;
            out.write(("# HELP " + name + " " + family.getValue().help + "\n# TYPE " + name + " " + type + "\n")
                    .getBytes(UTF_8));
            byte[] start = name.getBytes(UTF_8);
            for (Sample sample : family.getValue().samples) {
                out.write(start);
                out.write(sample.labels.text());
                out.write((" " + sample.value + "\n").getBytes(UTF_8));
            }
        }
    }
}
