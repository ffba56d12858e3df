package io.embertap.listener.canary;

import io.embertap.listener.link.AppLink;
import io.embertap.listener.support.Settings;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeoutException;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkContext;
import org.apache.spark.SparkContext$;
import org.apache.spark.package$;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;

/** Starts Spark, runs both parts, prints the report and ends by its verdict. */
@Command(name = "io.embertap.EmbertapCanary", description = "Tests the shuffle, and then tries Embertap's checks.")
public final class CanaryJob implements Callable<Integer> {
    @Option(names = "--seconds", paramLabel = "N", description = "How long to test the shuffle (default 20).")
    private int seconds = 20;

    @Option(names = "--timeout", paramLabel = "N", description = "How many more seconds it may all take (default 600).")
    private int timeout = 600;

    @Option(names = "--shuffle-only", description = "Adds no check to the app, and tries none.")
    private boolean shuffleOnly;

    @Option(names = "--help", usageHelp = true, description = "Shows this.")
    boolean help;

    private final CommandLine command = new CommandLine(this).setExpandAtFiles(false);
    private final Report report = new Report();

    /** Databricks and notebooks start Spark themselves. Its settings are then fixed, and it is not ours to stop. */
    private final boolean hosted = SparkContext$.MODULE$.getActive().isDefined();

    private CanaryJob() {}

    public static void submit(String[] arguments) {
        CanaryJob job = new CanaryJob();
        int code = job.command.execute(arguments);
        if (code == 0) {
            return;
        }
        // YARN shows a driver's exception to whoever submitted it, but not its exit code or its output.
        if (job.hosted || new SparkConf().get("spark.submit.deployMode", "").equals("cluster")) {
            throw new IllegalStateException(
                    code == CommandLine.ExitCode.USAGE
                            ? "The canary's arguments are wrong."
                            : job.report.verdictLine());
        }
        System.exit(code);
    }

    @Override
    public Integer call() {
        if (seconds < 0 || timeout < 1) {
            throw new ParameterException(command, "--seconds must be 0 or more, and --timeout 1 or more");
        }
        try {
            run();
        } catch (Exception | LinkageError fault) {
            fault.printStackTrace();
            report.stopped(Errors.describe(fault));
        }
        // After Spark's stop, so that its log does not bury the verdict.
        System.out.print(report.text());
        System.out.flush();
        return report.verdict().exitCode;
    }

    private void run() throws TimeoutException {
        SparkConf conf = hosted ? SparkContext.getOrCreate().getConf() : new SparkConf();
        Setup setup = new Setup(Settings.of(conf).all, package$.MODULE$.SPARK_VERSION(), hosted, !shuffleOnly);
        report.setup = setup;
        setup.added.forEach(conf::set);
        if (conf.get("spark.app.name", command.getCommandName()).equals(command.getCommandName())) {
            conf.setAppName("embertap-canary");
        }
        SparkContext context = hosted ? SparkContext.getOrCreate() : new SparkContext(conf);
        try (Runner runner = new Runner(context, (long) seconds + timeout, report.answers)) {
            report.retried = context.applicationAttemptId().exists(attempt -> !attempt.equals("1"));
            if (new Exercise(runner, report).run(seconds, setup.testedBuild) && !shuffleOnly) {
                Trials.run(runner, setup, report.trials);
            }
        } finally {
            AppLink link = AppLink.of(context.conf());
            report.answers.faults().forEach(fault -> report.published = link.forward(fault));
            if (!hosted) {
                context.stop();
            }
        }
    }
}
