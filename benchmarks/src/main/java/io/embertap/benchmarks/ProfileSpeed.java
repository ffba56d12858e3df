package io.embertap.benchmarks;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import org.apache.commons.io.file.PathUtils;

/**
 * Times whole {@code profile --output} commands. The arguments are a folder of logs to read many times over, and logs to read alone.
 * Each is measured in turns with the same command on a plain JVM, or on one thread.
 */
public final class ProfileSpeed {
    private static final int ROUNDS = 5;
    private static final int COPIES = 10;

    /** Takes back the launcher's class archive and its choice of compiler. */
    private static final String PLAIN_JVM = "-XX:TieredStopAtLevel=4 -XX:SharedArchiveFile="
            + Path.of(System.getProperty("java.home"), "lib/server/classes.jsa");

    private ProfileSpeed() {}

    public static void main(String[] arguments) throws IOException, InterruptedException {
        if (arguments.length < 2) {
            Workbench.requireArguments(arguments, 2, "ProfileSpeed FOLDER LOG...");
        }
        try (Workbench bench = new Workbench()) {
            // The first command may build, and has its archive written after it ends.
            seconds(bench, arguments[1], "");
            Thread.sleep(15_000);
            for (String log : List.of(arguments).subList(1, arguments.length)) {
                compare(bench, log, "on a plain JVM", PLAIN_JVM);
            }
            Path many = bench.directory.resolve("logs");
            for (int copy = 0; copy < COPIES; copy++) {
                PathUtils.copyDirectory(Path.of(arguments[0]), Files.createDirectories(many.resolve("copy" + copy)));
            }
            compare(bench, many.toString(), "on one thread", "-XX:ActiveProcessorCount=1");
        }
    }

    private static void compare(Workbench bench, String log, String baseline, String options)
            throws IOException, InterruptedException {
        double fastest = Double.MAX_VALUE;
        double fastestBaseline = Double.MAX_VALUE;
        for (int round = 0; round < ROUNDS; round++) {
            fastest = Math.min(fastest, seconds(bench, log, ""));
            fastestBaseline = Math.min(fastestBaseline, seconds(bench, log, options));
        }
        System.out.printf(
                Locale.ROOT,
                "%s: %.2f s, and %.2f s %s, which is %.2f times as long%n",
                Path.of(log).getFileName(),
                fastest,
                fastestBaseline,
                baseline,
                fastestBaseline / fastest);
    }

    private static double seconds(Workbench bench, String log, String options)
            throws IOException, InterruptedException {
        ProcessBuilder profile = new ProcessBuilder(
                "bin/embertap",
                "profile",
                log,
                "--output",
                bench.directory.resolve("output").toString());
        profile.environment().put("JAVA_OPTS", options);
        long start = System.nanoTime();
        bench.children.start("profile", profile).finish(Duration.ofHours(1));
        return (System.nanoTime() - start) / 1e9;
    }
}
