package io.embertap.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.embertap.config.SettingException;
import io.embertap.driver.config.ListenerKeys;
import io.embertap.driver.config.SparkSettings;
import io.embertap.launch.Gate;
import io.embertap.launch.JobProcess;
import io.embertap.launch.Launch;
import io.embertap.launch.ServiceClient;
import io.embertap.launch.Submission;
import io.embertap.launch.Tuning;
import io.embertap.page.SafeText;
import io.embertap.page.TuningText;
import io.embertap.protocol.Batch;
import io.embertap.startup.SetupException;
import java.io.IOException;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "run",
        description = "Runs spark-submit or spark-sql with Embertap added, and records how it ends.",
        customSynopsis = "embertap run [OPTIONS] -- spark-submit ARGS...")
final class RunCommand implements Callable<Integer> {
    /** How long a driver inside the cluster may take to show, when only its link is wanted. */
    private static final long LINK_WAIT_MS = 3000;

    /** Before a refused submission counts as one that never had a context. */
    private static final long ABSENT_MS = 10_000;

    @Mixin
    private SetupOptions setup = new SetupOptions();

    @Mixin
    private GateOptions gate = new GateOptions();

    @Option(names = "--gate", description = "If the job exits with 0, ends as check does.")
    private boolean gated;

    @Option(names = "--tune", description = "Gives the job the settings that its workload's earlier runs call for.")
    private boolean tuned;

    @Parameters(paramLabel = "COMMAND", arity = "1..*", description = "The job, as you would run it without Embertap.")
    private List<String> command = List.of();

    /** What is known of the run once the job has ended. */
    private record Recorded(Optional<String> runId, boolean withExitCode) {}

    @Override
    public Integer call() throws InterruptedException {
        ServiceClient service = gate.service();
        if (gate.hasBudget() && !gated) {
            throw new SettingException("a budget needs --gate");
        }
        Submission submission = new Submission(command);
        if (submission.startsNoApp()) {
            return new JobProcess(command, Map.of()).exitCode();
        }
        Map<String, String> settings;
        try {
            settings = submission.settings(() -> setup.defaults(submission.variables(System.getenv())));
        } catch (SettingException unreadable) {
            // Our lists would replace those in the file.
            return runAlone(String.valueOf(unreadable.getMessage()));
        }
        Map<String, String> added = new LinkedHashMap<>(setup.recipe(settings).settings);
        settings.putAll(added);
        SparkSettings job = new SparkSettings(settings);
        if (!job.get(ListenerKeys.ENABLED)) {
            return runAlone(ListenerKeys.ENABLED.key + " is false");
        }
        boolean inCluster = job.textOr("spark.submit.deployMode", "").equals("cluster");
        // Of the cluster managers, only YARN ships a jar from here to the driver by itself.
        if (inCluster
                && !setup.namesJar()
                && !job.textOr("spark.master", "").equals("yarn")
                && job.text("spark.kubernetes.file.upload.path") == null) {
            throw new SettingException(
                    "a driver inside the cluster cannot read this machine's jar. Give its address there with --jar");
        }
        try (Launch launch = new Launch(settings, submission.defaultName())) {
            added.put(ListenerKeys.LAUNCH_ID.key, launch.id);
            if (tuned) {
                Tuning tuning = Tuning.of(service, launch, settings);
                say(tuning.note());
                launch.tuneWith(tuning);
                added.putAll(tuning.withRecord());
            }
            return run(new JobProcess(submission.with(added), launch.variables()), launch, inCluster, service);
        } catch (IOException noTemporaryDirectory) {
            return runAlone("cannot make a temporary directory: " + noTemporaryDirectory.getMessage());
        }
    }

    private int run(JobProcess job, Launch launch, boolean inCluster, ServiceClient service)
            throws InterruptedException {
        announce(job, launch, inCluster, service);
        int code = job.exitCode();
        Recorded recorded = inCluster ? findInCluster(launch, code, job.wasSignalled(), service) : record(launch, code);
        say("the job exited with " + code
                + recorded.runId
                        .map(id -> ". Its run is at " + service.pageOf(id))
                        .orElse(""));
        if (tuned
                && code != 0
                && !job.wasSignalled()
                && recorded.runId.isPresent()
                && (inCluster || launch.teachesTuning())) {
            Tuning.after(service, launch, recorded.runId.get())
                    .ifPresent(next -> say("its next run gets "
                            + (next.settings().isEmpty()
                                    ? "its own settings"
                                    : TuningText.assignments(next.settings()))));
        }
        if (!gated || code != 0) {
            return code;
        } else if (recorded.runId.isEmpty()) {
            say("its verdicts cannot be known, as the service has no run of it");
            return Gate.UNKNOWN;
        }
        Gate.Answer answer = gate.answer(service, recorded.runId.get(), recorded.withExitCode);
        answer.lines().forEach(RunCommand::say);
        return answer.exitCode();
    }

    /** Prints the run's link while the job runs. Only the service knows that of a driver inside the cluster. */
    private static void announce(JobProcess job, Launch launch, boolean inCluster, ServiceClient service)
            throws InterruptedException {
        try {
            while (!job.endsWithin(Duration.ofMillis(inCluster ? 5000 : 500))) {
                Optional<String> runId = inCluster ? service.runOf(launch.id) : launch.runId();
                if (runId.isPresent()) {
                    say("watch this run at " + service.pageOf(runId.get()));
                    return;
                }
            }
        } catch (IOException | RuntimeException away) {
            // It is asked again when the job has ended, and its trouble is told then.
        }
    }

    private static Recorded record(Launch launch, int code) throws InterruptedException {
        Batch exit = launch.exit(code);
        Optional<String> trouble = launch.publish(exit);
        trouble.ifPresent(why -> say("its exit code is not recorded: " + why));
        return new Recorded(trouble.isEmpty() ? Optional.of(exit.run.runId()) : launch.runId(), trouble.isEmpty());
    }

    /** There the exit code is only the submission's, which may not wait for the app, or not pass on its failure. */
    private Recorded findInCluster(Launch launch, int code, boolean signalled, ServiceClient service)
            throws InterruptedException {
        long patienceMs = signalled ? 0 : code != 0 ? ABSENT_MS : gated ? gate.timeoutMs() : LINK_WAIT_MS;
        long deadline = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(patienceMs);
        try {
            Optional<String> runId = service.runOf(launch.id);
            while (runId.isEmpty() && System.nanoTime() - deadline < 0) {
                Thread.sleep(500);
                runId = service.runOf(launch.id);
            }
            return runId.isEmpty() && code != 0 && !signalled ? record(launch, code) : new Recorded(runId, false);
        } catch (IOException | SetupException away) {
            say(String.valueOf(away.getMessage()));
            return new Recorded(Optional.empty(), false);
        }
    }

    private int runAlone(String why) throws InterruptedException {
        say("the job runs without Embertap: " + why);
        int code = new JobProcess(command, Map.of()).exitCode();
        return gated && code == 0 ? Gate.UNKNOWN : code;
    }

    private static void say(String line) {
        System.err.writeBytes(("embertap: " + SafeText.line(line) + "\n").getBytes(UTF_8));
        System.err.flush();
    }
}
