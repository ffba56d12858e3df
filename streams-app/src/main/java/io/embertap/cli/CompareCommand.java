package io.embertap.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.embertap.analysis.LogAnalysis;
import io.embertap.analysis.store.MemoryStore;
import io.embertap.api.AppDetail;
import io.embertap.api.Json;
import io.embertap.compare.RunComparison;
import io.embertap.config.SettingException;
import io.embertap.driver.text.TextMode;
import io.embertap.eventlog.LogReader;
import io.embertap.eventlog.files.LogFinder;
import io.embertap.page.SafeText;
import io.embertap.profile.ClusterDescription;
import io.embertap.report.ComparisonText;
import io.embertap.startup.SetupException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "compare", description = "Says how run B differs from run A, and what accounts for it.")
final class CompareCommand implements Runnable {
    enum Format {
        TEXT,
        JSON
    }

    @Parameters(
            index = "0",
            paramLabel = "A",
            description = "An event log, or a run id or app id that the service knows.")
    private String a = "";

    @Parameters(index = "1", paramLabel = "B", description = "The same for the run to explain.")
    private String b = "";

    @Mixin
    private ServiceOption service = new ServiceOption();

    @Option(
            names = "--format",
            paramLabel = "text|json",
            description = "A summary (the default), or what the API gives.")
    private Format format = Format.TEXT;

    @Override
    public void run() {
        RunComparison comparison = RunComparison.of(find(a), find(b));
        System.out.writeBytes(
                format == Format.JSON
                        ? Json.bytes(comparison)
                        : ComparisonText.of(comparison).getBytes(UTF_8));
        System.out.print(format == Format.JSON ? "\n" : "");
        System.out.flush();
    }

    /** Logs are named after their app ids, so a file that exists wins. */
    private AppDetail find(String run) {
        if (run.isBlank()) {
            throw new SettingException("a run is empty");
        } else if (!run.matches("[\\w.-]+") || Files.exists(Path.of(run))) {
            return read(run);
        }
        String neither = SafeText.line(run, 100) + " is no file, and ";
        try {
            return service.client()
                    .app(run)
                    .orElseThrow(() -> new SetupException(neither + "the service knows no such run"));
        } catch (IOException | InterruptedException e) {
            throw new SetupException(neither + e.getMessage(), e);
        }
    }

    private static AppDetail read(String address) {
        List<AppDetail> apps = new ArrayList<>();
        new LogFinder(
                        log -> {
                            if (!apps.isEmpty()) {
                                throw new IOException("it is the second log in " + address + ". Name one");
                            }
                            LogAnalysis analysis = new LogAnalysis(ClusterDescription.NONE, new MemoryStore());
                            LogArguments.read(
                                    log,
                                    new LogReader.Options(app -> TextMode.of(app, TextMode.MASKED), null),
                                    analysis::accept);
                            LogAnalysis.Result result = analysis.finish();
                            apps.add(AppDetail.of(result.profile(), result.findings(), log.address()));
                        },
                        (where, cause) -> {
                            throw new SetupException(SafeText.line(where + ": " + cause));
                        })
                .find(List.of(address));
        return apps.get(0);
    }
}
