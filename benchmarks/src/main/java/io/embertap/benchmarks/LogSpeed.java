package io.embertap.benchmarks;

import com.sun.management.OperatingSystemMXBean;
import io.embertap.analysis.LogAnalysis;
import io.embertap.analysis.store.MemoryStore;
import io.embertap.api.AppDetail;
import io.embertap.api.Json;
import io.embertap.driver.text.TextMode;
import io.embertap.eventlog.LogReader;
import io.embertap.eventlog.ShapeSaving;
import io.embertap.eventlog.files.Compression;
import io.embertap.eventlog.files.EventLog;
import io.embertap.eventlog.files.LogFile;
import io.embertap.eventlog.files.LogFinder;
import io.embertap.harness.Children;
import io.embertap.harness.ExampleJob;
import io.embertap.harness.SparkRuntime;
import io.embertap.profile.ClusterDescription;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.Writer;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/**
 * Measures {@code profile} against Spark's own replay, and against itself on a log ten times the size. Run it from the
 * project's root. The arguments are event logs, of which the largest is the one to enlarge.
 */
public final class LogSpeed {
    private static final int ROUNDS = 12;
    private static final int COPIES = 10;
    private static final Pattern ID = Pattern.compile(
            "(\"(?:Task ID|Stage ID|Job ID|executionId|RDD ID)\":|\"spark.sql.execution.id\":\")(\\d+)");

    private LogSpeed() {}

    public static void main(String[] arguments) throws IOException, InterruptedException {
        try (Workbench bench = new Workbench()) {
            List<Path> logs = new ArrayList<>();
            each(List.of(arguments), log -> logs.add(unpack(log, bench.directory)));
            if (logs.isEmpty()) {
                System.err.println("Usage: LogSpeed LOG...");
                return;
            }
            againstSpark(logs, bench);
            logs.sort(Comparator.comparingLong(log -> -log.toFile().length()));
            Path large = enlarge(logs.get(0));
            // The first launch may have to build.
            launch(logs.get(0), bench.children);
            double once = launch(logs.get(0), bench.children);
            double tenfold = launch(large, bench.children);
            System.out.printf(
                    Locale.ROOT,
                    "In a 256 MB heap: %d MB in %.1f s, and %d MB in %.1f s, which is %.1f times as long%n",
                    Files.size(logs.get(0)) / 1_000_000,
                    once,
                    Files.size(large) / 1_000_000,
                    tenfold,
                    tenfold / once);
        }
    }

    private static void againstSpark(List<Path> logs, Workbench bench) throws IOException, InterruptedException {
        ExampleJob job =
                new ExampleJob(bench.project, "ReplayCost", "replay", "unused").arguments(String.valueOf(ROUNDS));
        logs.forEach(log -> job.arguments(log.toString()));
        List<List<String>> sparks = new ArrayList<>();
        for (SparkRuntime runtime : List.of(bench.project.spark3(), bench.project.spark4())) {
            sparks.add(bench.run(job, runtime).lines().toList());
        }

        OperatingSystemMXBean system = (OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean();
        double[] fastest = new double[logs.size()];
        Arrays.fill(fastest, Double.MAX_VALUE);
        for (int round = 0; round < ROUNDS; round++) {
            for (int index = 0; index < logs.size(); index++) {
                long before = system.getProcessCpuTime();
                each(List.of(logs.get(index).toString()), LogSpeed::profile);
                fastest[index] = Math.min(fastest[index], (system.getProcessCpuTime() - before) / 1e9);
            }
        }
        for (int index = 0; index < logs.size(); index++) {
            double megabytes = Files.size(logs.get(index)) / 1e6;
            double spark = Math.min(
                    Double.parseDouble(sparks.get(0).get(index)),
                    Double.parseDouble(sparks.get(1).get(index)));
            System.out.printf(
                    Locale.ROOT,
                    "%s, %.0f MB: %.0f MB per CPU second, against %.0f for the faster of Spark 3.5 and 4: %.1f times. With the JSON parser alone it would take %.1f times as long%n",
                    logs.get(index).getFileName(),
                    megabytes,
                    megabytes / fastest[index],
                    megabytes / spark,
                    spark / fastest[index],
                    1 + ShapeSaving.seconds(logs.get(index), ROUNDS) / fastest[index]);
        }
    }

    private static void profile(EventLog log) throws IOException {
        LogAnalysis analysis = new LogAnalysis(ClusterDescription.NONE, new MemoryStore());
        LogReader.read(log, new LogReader.Options(app -> TextMode.PLAIN, null), bytes -> {}, analysis::accept);
        LogAnalysis.Result result = analysis.finish();
        Json.bytes(AppDetail.of(result.profile(), result.findings(), null));
    }

    private static void each(List<String> addresses, LogFinder.Visitor visitor) {
        new LogFinder(visitor, (address, cause) -> {
                    throw new IllegalArgumentException(address + ": " + cause);
                })
                .find(addresses);
    }

    private static Path unpack(EventLog log, Path directory) throws IOException {
        Path plain = directory.resolve(Path.of(log.address()).getFileName() + ".json");
        try (OutputStream out = Files.newOutputStream(plain)) {
            for (LogFile part : log.parts()) {
                try (InputStream in = Compression.open(part, bytes -> {})) {
                    in.transferTo(out);
                }
            }
        }
        return plain;
    }

    /** Each copy has ids of its own, or it would be dropped as repeats. */
    private static Path enlarge(Path log) throws IOException {
        Path large = log.resolveSibling("tenfold");
        try (Writer out = Files.newBufferedWriter(large)) {
            for (int copy = 0; copy < COPIES; copy++) {
                long offset = copy * 1_000_000L;
                try (BufferedReader in = Files.newBufferedReader(log)) {
                    for (String line = in.readLine(); line != null; line = in.readLine()) {
                        out.append(ID.matcher(line)
                                        .replaceAll(id -> id.group(1) + (Long.parseLong(id.group(2)) + offset)))
                                .append('\n');
                    }
                }
            }
        }
        return large;
    }

    private static double launch(Path log, Children children) throws IOException, InterruptedException {
        ProcessBuilder profile = new ProcessBuilder("bin/embertap", "profile", log.toString(), "--format", "json");
        profile.environment().put("JAVA_OPTS", "-Xmx256m");
        long start = System.nanoTime();
        children.start("profile", profile).finish(Duration.ofHours(1));
        return (System.nanoTime() - start) / 1e9;
    }
}
