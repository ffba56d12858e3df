package io.embertap.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import io.embertap.api.AppDetail;
import io.embertap.api.AppSummary;
import io.embertap.finding.Recommendation;
import io.embertap.finding.Words;
import io.embertap.page.AdviceText;
import io.embertap.page.SafeText;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Writes the two files of an app that notebooks for NVIDIA's profiler read. */
final class NvidiaLayout {
    private final Path root;

    /** There is one folder for all of an app's attempts, and it shows the latest. */
    private final Map<String, Long> latestStarts = new HashMap<>();

    NvidiaLayout(Path output) {
        root = output.resolve("rapids_4_spark_profile");
    }

    void write(AppDetail app) throws IOException {
        String appId = SafeText.fileName(app.summary().appId());
        long start = app.summary().startTime();
        if (latestStarts.merge(appId, start, Math::max) == start) {
            Path folder = Files.createDirectories(root.resolve(appId));
            Csv.write(folder.resolve("application_information.csv"), List.of(), List.of(information(app)));
            Files.write(folder.resolve("profile.log"), profileLog(app).getBytes(UTF_8));
        }
    }

    private static Object information(AppDetail app) {
        AppSummary run = app.summary();
        return JsonNodeFactory.instance
                .objectNode()
                .put("appName", run.name())
                .put("appId", run.appId())
                .put("attemptId", Objects.toString(run.attempt(), ""))
                .put("startTime", run.startTime())
                .put("endTime", Objects.toString(run.endTime(), ""))
                .put("duration", app.durationMs())
                .put("durationStr", Words.duration(app.durationMs()))
                .put("sparkRuntime", runtime(app))
                .put("sparkVersion", Objects.toString(run.sparkVersion(), ""))
                .put("pluginEnabled", run.gpu() != null)
                .put("totalCoreSeconds", app.timeline().coreTimeMs() / 1000);
    }

    private static String runtime(AppDetail app) {
        if (app.summary().gpu() != null) {
            return "SPARK_RAPIDS";
        }
        return app.sqlExecutions().stream()
                        .flatMap(sql -> sql.operators().stream())
                        .anyMatch(operator -> operator.name.startsWith("Photon"))
                ? "PHOTON"
                : "SPARK";
    }

    private static String profileLog(AppDetail app) {
        TextReport report = new TextReport(app);
        List<Recommendation> advice = app.recommendations();
        String properties = advice.isEmpty()
                ? "Cannot recommend properties. See Comments.\n"
                : "Spark Properties:\n"
                        + lines(advice.stream().map(each -> "--conf " + AdviceText.assignment(each, "=")));
        String comments = advice.isEmpty()
                ? "- " + TextReport.NO_ADVICE + "\n"
                : lines(advice.stream()
                        .map(each -> "- " + SafeText.line("'" + each.property() + "': " + each.reason())));
        // Notebooks find the last section by its heading, which no name in the log may therefore imitate.
        return "### A. Information Collected ###\n" + unheaded(report.overview()) + "\n### B. Analysis ###"
                + unheaded(report.analysis()) + "\n### C. Health Check###" + unheaded(report.health())
                + "\n### D. Recommended Configuration ###\n\n" + properties + "\nComments:\n" + comments;
    }

    private static String unheaded(String text) {
        return text.replaceAll("#{3,}", "#");
    }

    private static String lines(Stream<String> lines) {
        return lines.sorted().map(line -> line + "\n").collect(Collectors.joining());
    }
}
