package io.embertap.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import io.embertap.finding.Words;
import io.embertap.view.AppJson;
import io.embertap.view.SafeText;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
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

    void write(JsonNode app) throws IOException {
        String appId = SafeText.fileName(app.path("appId").asText());
        long start = app.path("startTime").asLong();
        if (latestStarts.merge(appId, start, Math::max) == start) {
            Path folder = Files.createDirectories(root.resolve(appId));
            Csv.write(folder.resolve("application_information.csv"), List.of(), List.of(information(app)));
            Files.write(folder.resolve("profile.log"), profileLog(app).getBytes(UTF_8));
        }
    }

    private static JsonNode information(JsonNode app) {
        return JsonNodeFactory.instance
                .objectNode()
                .put("appName", app.path("name").asText())
                .put("appId", app.path("appId").asText())
                .put("attemptId", app.path("attempt").asText())
                .put("startTime", app.path("startTime").asText())
                .put("endTime", app.path("endTime").asText())
                .put("duration", app.path("durationMs").asText())
                .put("durationStr", Words.duration(app.path("durationMs").asLong()))
                .put("sparkRuntime", runtime(app))
                .put("sparkVersion", app.path("sparkVersion").asText())
                .put("pluginEnabled", app.has("gpu"))
                .put("totalCoreSeconds", AppJson.coreTimeMs(app) / 1000);
    }

    private static String runtime(JsonNode app) {
        if (app.has("gpu")) {
            return "SPARK_RAPIDS";
        }
        return app.path("sqlExecutions")
                        .valueStream()
                        .flatMap(sql -> sql.path("operators").valueStream())
                        .anyMatch(operator -> operator.path("name").asText().startsWith("Photon"))
                ? "PHOTON"
                : "SPARK";
    }

    private static String profileLog(JsonNode app) {
        TextReport report = new TextReport(app);
        List<JsonNode> advice = app.path("recommendations").valueStream().toList();
        String properties = advice.isEmpty()
                ? "Cannot recommend properties. See Comments.\n"
                : "Spark Properties:\n" + lines(advice.stream().map(each -> "--conf " + AppJson.assignment(each, "=")));
        String comments = advice.isEmpty()
                ? "- " + TextReport.NO_ADVICE + "\n"
                : lines(advice.stream()
                        .map(each -> "- "
                                + SafeText.line("'" + each.path("property").asText() + "': "
                                        + each.path("reason").asText())));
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
