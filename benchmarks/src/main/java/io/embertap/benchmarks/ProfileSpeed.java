package io.embertap.benchmarks;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.commons.io.file.PathUtils;

/**
 * Times whole {@code profile --output} commands. The arguments are a folder of logs to read many times over, and logs to read alone.
 * Each is measured in turns with the same command on a plain JVM, or on one thread and on one core. It needs Linux.
 */
public final class ProfileSpeed {
    private static final int ROUNDS = 5;
    private static final int FOLDER_ROUNDS = 2;
    private static final int COPIES = 10;

    /** Takes back the launcher's class archive and its options for the compilers. */
    private static final String PLAIN_JVM =
            "-XX:TieredStopAtLevel=4 -XX:FreqInlineSize=325 -XX:MaxInlineLevel=15 -XX:InlineSmallCode=2500 -XX:SharedArchiveFile="
                    + Path.of(System.getProperty("java.home"), "lib/server/classes.jsa");

    private static final Way OURS = new Way("as it is", "", List.of());

    private record Way(String name, String javaOptions, List<String> before) {}

    private ProfileSpeed() {}

    public static void main(String[] arguments) throws IOException, InterruptedException {
        if (arguments.length < 2) {
            Workbench.requireArguments(arguments, 2, "ProfileSpeed FOLDER LOG...");
        }
        try (Workbench bench = new Workbench()) {
            // The first command may build, and has its archive written after it ends.
            seconds(bench, arguments[1], OURS);
            Thread.sleep(15_000);
            for (String log : List.of(arguments).subList(1, arguments.length)) {
                compare(bench, log, ROUNDS, List.of(OURS, new Way("on a plain JVM", PLAIN_JVM, List.of())));
            }
            Path many = bench.directory.resolve("logs");
            for (int copy = 0; copy < COPIES; copy++) {
                PathUtils.copyDirectory(Path.of(arguments[0]), Files.createDirectories(many.resolve("copy" + copy)));
            }
            compare(
                    bench,
                    many.toString(),
                    FOLDER_ROUNDS,
                    List.of(
                            OURS,
                            new Way("on one thread", "-XX:ActiveProcessorCount=1", List.of()),
                            new Way("on one core", "", List.of("taskset", "--cpu-list", "0"))));
        }
    }

    private static void compare(Workbench bench, String log, int rounds, List<Way> ways)
            throws IOException, InterruptedException {
        Map<Way, Double> fastest = new LinkedHashMap<>();
        for (int round = 0; round < rounds; round++) {
            for (Way way : ways) {
                fastest.merge(way, seconds(bench, log, way), Math::min);
            }
        }
        double ours = requireNonNull(fastest.get(OURS));
        fastest.forEach((way, seconds) -> System.out.printf(
                Locale.ROOT,
                "%s, %s: %.2f s, %.2f times as long%n",
                Path.of(log).getFileName(),
                way.name,
                seconds,
                seconds / ours));
    }

    private static double seconds(Workbench bench, String log, Way way) throws IOException, InterruptedException {
        ProcessBuilder profile = new ProcessBuilder(
                "bin/embertap",
                "profile",
                log,
                "--output",
                bench.directory.resolve("output").toString());
        profile.command().addAll(0, way.before);
        profile.environment().put("JAVA_OPTS", way.javaOptions);
        long start = System.nanoTime();
        bench.children.start("profile", profile).finish(Duration.ofHours(1));
        return (System.nanoTime() - start) / 1e9;
    }
}
