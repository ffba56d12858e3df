package io.embertap.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import io.embertap.api.Json;
import io.embertap.harness.Children;
import io.embertap.harness.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.ToDoubleFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Runs the {@code Tunable} jobs as {@code spark-submit} would from a {@code spark-defaults.conf}, and profiles their logs. */
public final class TunableRuns {
    private static final Duration LIMIT = Duration.ofMinutes(10);
    private static final Pattern RESULT = Pattern.compile("(?m)^result=(.*)$");

    private final Project project;
    private final Children children;
    private final Path directory;
    private int count;

    /**
     * One run.
     *
     * @param result null if it failed
     * @param advice what {@code profile --format conf} printed
     */
    public record Run(@Nullable String result, JsonNode app, String advice) {
        public double seconds() {
            return app.path("durationMs").asLong() / 1e3;
        }
    }

    public TunableRuns(Project project, Children children, Path directory) {
        this.project = project;
        this.children = children;
        this.directory = directory;
    }

    public Run run(String job, String settings) throws IOException, InterruptedException {
        Path logs = Files.createDirectories(directory.resolve("log-" + ++count));
        Path defaults = Files.writeString(
                directory.resolve("spark-defaults-" + count + ".conf"),
                "spark.ui.enabled false\nspark.eventLog.enabled true\nspark.eventLog.dir " + logs.toUri() + "\n"
                        + settings);
        // As in spark-submit, Spark's launcher makes the command, and so applies the driver's memory.
        ProcessBuilder spark = project.spark4()
                .java(
                        directory,
                        List.of(),
                        "org.apache.spark.launcher.Main",
                        List.of(
                                "org.apache.spark.deploy.SparkSubmit",
                                "--properties-file",
                                defaults.toString(),
                                "--name",
                                job,
                                "--class",
                                "io.embertap.examples.Tunable",
                                project.examplesJar().toString(),
                                job,
                                directory.resolve("tables").toString()));
        String command = children.start("launcher", spark).finish(LIMIT);
        spark.command(Pattern.compile("\0")
                .splitAsStream(command)
                .filter(word -> !word.isBlank())
                .map(String::strip)
                .toList());
        Children.Child child = children.start(job, spark);
        if (!child.process().waitFor(LIMIT.toSeconds(), TimeUnit.SECONDS)) {
            throw new IOException(job + " ran for more than " + LIMIT);
        }
        Matcher result = RESULT.matcher(child.output());
        return new Run(
                result.find() ? result.group(1) : null,
                Json.parse(profile(logs, "json").getBytes(UTF_8)).at("/apps/0"),
                profile(logs, "conf"));
    }

    public void prepare() throws IOException, InterruptedException {
        if (run("prepare", "spark.master local[2]\n").result == null) {
            throw new IOException("the tables could not be written; see the logs in " + directory);
        }
    }

    static double median(List<Run> runs, ToDoubleFunction<Run> figure) {
        double[] sorted = runs.stream().mapToDouble(figure).sorted().toArray();
        return (sorted[sorted.length / 2] + sorted[(sorted.length - 1) / 2]) / 2;
    }

    private String profile(Path logs, String format) throws IOException, InterruptedException {
        ProcessBuilder profile = new ProcessBuilder(
                project.root().resolve("bin/embertap").toString(), "profile", logs.toString(), "--format", format);
        return children.start("profile", profile).finish(LIMIT);
    }
}
