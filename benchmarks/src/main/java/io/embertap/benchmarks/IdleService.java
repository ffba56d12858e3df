package io.embertap.benchmarks;

import io.embertap.harness.Children;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.DoubleSummaryStatistics;
import java.util.Locale;
import java.util.stream.Stream;

/** What a service with its built-in broker uses while no app runs. The argument is the minutes to watch it, from its third. */
public final class IdleService {
    private static final Duration START = Duration.ofMinutes(2);

    private IdleService() {}

    public static void main(String[] arguments) throws IOException, InterruptedException {
        Workbench.requireArguments(arguments, 1, "IdleService MINUTES");
        int minutes = Integer.parseInt(arguments[0]);
        try (Workbench bench = new Workbench()) {
            Path data = bench.directory.resolve("service");
            Children.Child service = bench.children.start(
                    "serve",
                    new ProcessBuilder(
                            "bin/embertap",
                            "serve",
                            "--data-dir",
                            data.toString(),
                            "--http-port",
                            "0",
                            "--kafka-port",
                            "0"));
            service.awaitOutput("ready");
            Thread.sleep(START.toMillis());

            ProcessUse use = new ProcessUse(service);
            long bytes = logBytes(data);
            DoubleSummaryStatistics percents = new DoubleSummaryStatistics();
            for (int minute = 0; minute < minutes; minute++) {
                double before = use.cpuSeconds();
                Thread.sleep(60_000);
                percents.accept((use.cpuSeconds() - before) / 60 * 100);
            }
            System.out.printf(
                    Locale.ROOT,
                    "%.2f%% of a core, and %.2f%% in the busiest minute. Kafka's logs grow by %.0f MB a day%n",
                    percents.getAverage(),
                    percents.getMax(),
                    (logBytes(data) - bytes) / 1e6 * Duration.ofDays(1).toMinutes() / minutes);
        }
    }

    private static long logBytes(Path data) throws IOException {
        try (Stream<Path> files = Files.walk(data.resolve("kafka"))) {
            return files.filter(file -> file.toString().endsWith(".log"))
                    .mapToLong(file -> file.toFile().length())
                    .sum();
        }
    }
}
