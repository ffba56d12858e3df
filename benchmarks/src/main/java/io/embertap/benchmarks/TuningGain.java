package io.embertap.benchmarks;

import static java.util.Objects.requireNonNullElse;

import io.embertap.api.AppDetail;
import io.embertap.api.Lists;
import io.embertap.api.TuningDetail;
import io.embertap.benchmarks.load.BrokerProcess;
import io.embertap.finding.Recommendation;
import io.embertap.harness.Children;
import io.embertap.harness.Hadoop;
import io.embertap.harness.LocalYarn;
import io.embertap.launch.ServiceClient;
import io.embertap.page.TuningText;
import io.embertap.startup.Ports;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.function.ToDoubleFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Measures what {@code run --tune} gains with no hand on it, against what settings that remove each fault gain. Run it from the
 * project's root, with the folder of a Spark that has YARN's jars, and any jobs' names.
 */
public final class TuningGain {
    private static final int RUNS = 5;
    private static final Duration LIMIT = Duration.ofMinutes(10);
    private static final Pattern RESULT = Pattern.compile("(?m)^result=(.*)$");
    private static final Pattern LINK = Pattern.compile("Its run is at \\S+/apps/(\\S+)");

    private final Workbench bench;
    private final Path spark;
    private final Hadoop hadoop;
    private final String kafka;
    private final ServiceClient service;
    private final List<Double> gains = new ArrayList<>();
    private final List<Double> handGains = new ArrayList<>();

    private record Run(@Nullable String result, AppDetail app) {
        double seconds() {
            return app.durationMs() / 1e3;
        }

        double coreSeconds() {
            return app.summary().coreTimeMs() / 1e3;
        }

        Map<String, String> tuning() {
            return requireNonNullElse(app.tuning(), Map.of());
        }
    }

    private TuningGain(Workbench bench, Path spark) throws IOException, InterruptedException {
        this.bench = bench;
        this.spark = spark;
        BrokerProcess broker = bench.broker();
        int port = Ports.free();
        bench.serve(broker, port, "topic.partitions=1");
        kafka = broker.address();
        service = new ServiceClient(Ports.LOOPBACK + ":" + port, null);
        hadoop = new Hadoop(bench.project, bench.children, bench.directory);
    }

    public static void main(String[] arguments) throws IOException, InterruptedException {
        if (arguments.length == 0 || !Files.isExecutable(Path.of(arguments[0], "bin", "spark-submit"))) {
            System.err.println("Usage: TuningGain SPARK_HOME [JOB...]");
            System.exit(2);
        }
        try (Workbench bench = new Workbench()) {
            TuningGain gain = new TuningGain(bench, Path.of(arguments[0]).toAbsolutePath());
            gain.run("prepare", "prepare", "master=local[2]", false);
            System.out.println(
                    "| Fault | Seconds of each run | Ends with | Verdicts | Seconds: own, tuned, by hand | At stake | Core-seconds saved: tuned, by hand | Result |");
            boolean hasYarn = false;
            for (Mistuned job : Mistuned.ALL) {
                if (arguments.length == 1 || List.of(arguments).contains(job.job())) {
                    // The jobs on YARN start it only when they need it, as its servers take CPU from the others.
                    if (!hasYarn && job.settings().contains("yarn")) {
                        gain.startYarn();
                        hasYarn = true;
                    }
                    gain.measure(job);
                }
            }
            System.out.printf(
                    Locale.ROOT,
                    "Mean saving of core time: %.1f%% tuned, %.1f%% by hand%n",
                    100 * mean(gain.gains),
                    100 * mean(gain.handGains));
        }
    }

    private void startYarn() throws IOException, InterruptedException {
        LocalYarn yarn = new LocalYarn(hadoop);
        // Otherwise the NodeManager leaves the limit to cgroups, which it has not been given.
        yarn.yarn("nodemanager.resource.memory.enforced", "false");
        yarn.startResourceManager(List.of());
        yarn.startNodeManager(bench.children, hadoop.java(List.of(), LocalYarn.NODE_MANAGER), 8192);
    }

    private void measure(Mistuned job) throws IOException, InterruptedException {
        String name = job.job() + "-" + (char) ('a' + Mistuned.ALL.indexOf(job));
        List<Run> runs = new ArrayList<>();
        List<Run> own = new ArrayList<>();
        List<Run> byHand = new ArrayList<>();
        for (int count = 1; count <= RUNS; count++) {
            runs.add(run(name, job.job(), job.settings(), true));
            // The others go between, so that a slow spell of the machine falls on all.
            if (!job.byHand().isEmpty() && count >= RUNS - 2 && count < RUNS) {
                byHand.add(run(name + "-hand", job.job(), job.settings() + " " + job.byHand(), false));
            }
        }
        runs.stream().filter(run -> run.tuning().isEmpty()).forEach(own::add);
        if (!byHand.isEmpty() && own.size() == 1) {
            own.add(run(name + "-own", job.job(), job.settings(), false));
        }
        Map<String, String> last = runs.get(RUNS - 1).tuning();
        List<Run> tuned = runs.stream().filter(run -> run.tuning().equals(last)).toList();
        long results = Stream.of(runs, own, byHand)
                .flatMap(List::stream)
                .map(Run::result)
                .filter(Objects::nonNull)
                .distinct()
                .count();
        System.out.printf(
                "| %s | %s | %s | %s | %s | %s |%n",
                job.fault(),
                runs.stream()
                        .map(run -> run.result == null ? "dies" : String.format(Locale.ROOT, "%.1f", run.seconds()))
                        .collect(Collectors.joining(", ")),
                TuningText.assignments(last).replace("spark.", ""),
                tuningOf(name).stream()
                        .flatMap(tuning -> tuning.steps().stream())
                        .map(TuningText::verdict)
                        .collect(Collectors.joining(", ")),
                byHand.isEmpty() ? " | | " : compare(own, tuned, byHand),
                results == 1 ? "same" : results == 0 ? "NONE" : "DIFFERS");
    }

    private String compare(List<Run> own, List<Run> tuned, List<Run> byHand) {
        double gain = 1 - mean(tuned, Run::coreSeconds) / mean(own, Run::coreSeconds);
        double handGain = 1 - mean(byHand, Run::coreSeconds) / mean(own, Run::coreSeconds);
        gains.add(gain);
        handGains.add(handGain);
        double stake = own.get(0).app.recommendations().stream()
                .findFirst()
                .map(Recommendation::atStake)
                .map(each -> each.timeMs() / 1e3)
                .orElse(0.0);
        return String.format(
                Locale.ROOT,
                "%.1f, %.1f, %.1f | %.1f | %.0f%%, %.0f%%",
                mean(own, Run::seconds),
                mean(tuned, Run::seconds),
                mean(byHand, Run::seconds),
                stake,
                100 * gain,
                100 * handGain);
    }

    private Run run(String name, String job, String settings, boolean tune) throws IOException, InterruptedException {
        ProcessBuilder run = hadoop.java(List.of(), "")
                .command(
                        bench.project.root().resolve("bin/embertap").toString(),
                        "run",
                        "--bootstrap-servers",
                        kafka,
                        "--url",
                        service.url());
        List<String> command = run.command();
        command.addAll(tune ? List.of("--tune") : List.of());
        command.addAll(List.of("--", spark.resolve("bin/spark-submit").toString(), "--name", name));
        command.addAll(Mistuned.arguments("ui.enabled=false " + settings));
        command.addAll(List.of(
                "--conf",
                "spark.yarn.jars=local:" + spark.resolve("jars") + "/*",
                "--conf",
                "spark.yarn.stagingDir=" + hadoop.home.resolve("staging").toUri(),
                "--class",
                "io.embertap.examples.Tunable",
                bench.project.examplesJar().toString(),
                job,
                bench.directory.resolve("tables").toString()));
        run.environment()
                .putAll(Map.of(
                        "SPARK_HOME",
                        spark.toString(),
                        "HADOOP_CONF_DIR",
                        hadoop.configuration().toString(),
                        "SPARK_SCALA_VERSION",
                        "2.13"));
        Children.Child child = bench.children.start(name, run);
        boolean ended = child.process().waitFor(LIMIT.toSeconds(), TimeUnit.SECONDS);
        Matcher link = LINK.matcher(child.log());
        if (!ended || !link.find()) {
            throw new IOException(name + " left no run:\n" + child.log());
        }
        // A night would pass here.
        long deadline = System.nanoTime() + LIMIT.toNanos();
        while (tuningOf(name).stream().noneMatch(tuning -> tuning.lastRunId().equals(link.group(1)))) {
            if (System.nanoTime() - deadline > 0) {
                throw new IOException("the service never judged " + name + ":\n" + child.log());
            }
            Thread.sleep(200);
        }
        Matcher result = RESULT.matcher(child.output());
        return new Run(
                result.find() ? result.group(1) : null,
                service.app(link.group(1)).orElseThrow());
    }

    private List<TuningDetail> tuningOf(String name) throws IOException, InterruptedException {
        return service.get("/api/v1/tuning?workload=" + name, Lists.TuningList.class)
                .orElseThrow()
                .tuning();
    }

    private static double mean(List<Run> runs, ToDoubleFunction<Run> figure) {
        return runs.stream().mapToDouble(figure).average().orElse(0);
    }

    private static double mean(List<Double> values) {
        return values.stream().mapToDouble(Double::doubleValue).average().orElse(0);
    }
}
