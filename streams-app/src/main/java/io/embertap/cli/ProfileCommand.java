package io.embertap.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.embertap.analysis.LogAnalysis;
import io.embertap.analysis.store.MemoryStore;
import io.embertap.api.AppDetail;
import io.embertap.api.Json;
import io.embertap.cluster.file.ClusterFile;
import io.embertap.config.SettingException;
import io.embertap.driver.app.Platform;
import io.embertap.driver.config.SparkSettings;
import io.embertap.driver.text.TextMode;
import io.embertap.eventlog.LogReader;
import io.embertap.eventlog.files.EventLog;
import io.embertap.eventlog.files.LogFinder;
import io.embertap.page.SafeText;
import io.embertap.profile.ClusterDescription;
import io.embertap.report.ConfLines;
import io.embertap.report.OutputDirectory;
import io.embertap.report.TextReport;
import io.embertap.startup.SetupException;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "profile", description = "Analyses Spark event logs, with no Kafka and no Spark.")
final class ProfileCommand implements Callable<Integer> {
    enum Format {
        TEXT,
        JSON,
        CONF
    }

    @Mixin
    private LogArguments logs = new LogArguments();

    @Option(
            names = "--format",
            paramLabel = "text|json|conf",
            description = "A summary (the default), each app in full, or the settings to change.")
    private Format format = Format.TEXT;

    @Option(
            names = "--output",
            paramLabel = "DIR",
            description = "Also writes a page, JSON and CSV tables for each app there.")
    private @Nullable Path output;

    @Option(
            names = "--platform",
            paramLabel = "PLATFORM",
            description = "Where the apps ran, if their logs do not show it.")
    private @Nullable String platformName;

    @Option(
            names = "--cluster",
            paramLabel = "FILE",
            description = "The cluster's machines, as its platform prints them or as YAML of cores, memory and gpus.")
    private @Nullable Path clusterFile;

    @Option(
            names = "--text",
            paramLabel = "masked|plain|none",
            description = "How much of errors, descriptions and paths is shown. By default, what the app's own"
                    + " spark.embertap.text says; without that, masked with --output and otherwise plain.")
    private @Nullable TextMode text;

    private @Nullable Platform platform;
    private ClusterDescription cluster = ClusterDescription.NONE;
    private final MemoryStore workloads = new MemoryStore();
    private final PrintStream out = new PrintStream(System.out, false, UTF_8);
    private @Nullable OutputDirectory directory;
    private int apps;

    @Override
    public Integer call() {
        platform = platformName == null ? null : ConfCommand.platform(platformName);
        try {
            cluster = clusterFile == null ? cluster : ClusterFile.read(clusterFile);
        } catch (IOException e) {
            throw new SettingException(
                    SafeText.line("cannot use the cluster file " + clusterFile + ": " + e.getMessage()));
        }
        cluster = platform == null ? cluster : cluster.on(platform);
        try {
            directory = output == null ? null : new OutputDirectory(output);
        } catch (IOException e) {
            throw cannotWrite(e);
        }
        // Each app is printed when it is done, so that a directory of thousands needs no more memory than a few.
        out.print(format == Format.JSON ? "{\"apps\":[" : "");
        int exit = logs.readEach(this::read);
        out.print(format == Format.JSON ? "]}\n" : "");
        out.flush();
        return exit;
    }

    private LogFinder.Rest read(EventLog log, BooleanSupplier awaited) throws IOException {
        LogAnalysis analysis = new LogAnalysis(cluster, workloads);
        LogArguments.read(log, awaited, new LogReader.Options(this::textMode, platform), analysis::accept);
        analysis.judge();
        return () -> print(log, analysis.finish());
    }

    private void print(EventLog log, LogAnalysis.Result result) {
        result.faults()
                .forEach(fault -> System.err.println("embertap: "
                        + SafeText.line(
                                log.address() + ": a rule failed, so its advice or finding is missing: " + fault)));
        AppDetail app = AppDetail.of(result.profile(), result.findings(), log.address());
        // Settings are appended to a file, whose last line may have no end.
        out.print(apps++ == 0 && format != Format.CONF ? "" : format == Format.JSON ? ",\n" : "\n");
        out.print(
                switch (format) {
                    case TEXT -> TextReport.of(app);
                    case JSON -> new String(Json.bytes(app), UTF_8);
                    case CONF -> ConfLines.of(app);
                });
        out.flush();
        try {
            if (directory != null) {
                directory.write(app);
            }
        } catch (IOException e) {
            throw cannotWrite(e);
        }
    }

    /** A terminal is read by whoever has the log. Files are passed on. */
    private TextMode textMode(SparkSettings app) {
        return text != null ? text : TextMode.of(app, output == null ? TextMode.PLAIN : TextMode.MASKED);
    }

    private SetupException cannotWrite(IOException cause) {
        String why = cause instanceof FileAlreadyExistsException
                ? "a file is in the way"
                : cause instanceof AccessDeniedException ? "permission is denied" : cause.getMessage();
        return new SetupException("cannot write to " + output + ": " + why, cause);
    }
}
