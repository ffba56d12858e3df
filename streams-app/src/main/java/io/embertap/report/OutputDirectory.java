package io.embertap.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.embertap.view.Json;
import io.embertap.view.SafeText;
import io.embertap.view.page.AppPage;
import io.embertap.view.page.Frame;
import io.embertap.view.page.Pages;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Writes each app's profile as a page, JSON and tables, and in {@link NvidiaLayout}. */
public final class OutputDirectory {
    private static final JsonNodeFactory NODES = JsonNodeFactory.instance;

    private final Path root;
    private final NvidiaLayout nvidiaLayout;

    public OutputDirectory(Path root) throws IOException {
        this.root = Files.createDirectories(root);
        nvidiaLayout = new NvidiaLayout(root);
    }

    public void write(JsonNode app) throws IOException {
        Path own = Files.createDirectories(
                root.resolve(SafeText.fileName(app.path("runId").asText())));
        Files.write(own.resolve("profile.json"), Json.bytes(app));
        Files.write(
                own.resolve("profile.html"),
                Pages.app(Frame.FILE, new AppPage(app, List.of())).getBytes(UTF_8));
        Csv.write(own.resolve("stages.csv"), List.of("stageId", "attemptId"), app.path("stages"));
        Csv.write(own.resolve("jobs.csv"), List.of("jobId"), app.path("jobs"));
        Csv.write(own.resolve("executors.csv"), List.of("executorId"), app.path("executors"));
        Csv.write(own.resolve("sql_executions.csv"), List.of("sqlId"), app.path("sqlExecutions"));
        Csv.write(own.resolve("sql_operators.csv"), List.of("sqlId", "name", "timeMs"), operators(app));
        Csv.write(own.resolve("data_sources.csv"), List.of("written", "format", "location"), app.path("dataSources"));
        Csv.write(own.resolve("streams.csv"), List.of("queryId"), app.path("streams"));
        Csv.write(own.resolve("failures.csv"), List.of("cause", "count"), app.path("failures"));
        Csv.write(own.resolve("findings.csv"), List.of("type", "severity", "summary"), app.path("findings"));
        Csv.write(
                own.resolve("recommendations.csv"),
                List.of("property", "current", "recommended", "reason"),
                app.path("recommendations"));
        Csv.write(own.resolve("settings.csv"), List.of("propertyName", "propertyValue"), settings(app));
        nvidiaLayout.write(app);
    }

    private static List<JsonNode> operators(JsonNode app) {
        return app.path("sqlExecutions")
                .valueStream()
                .flatMap(sql -> sql.path("operators")
                        .valueStream()
                        .<JsonNode>map(
                                operator -> ((ObjectNode) operator).deepCopy().set("sqlId", sql.path("sqlId"))))
                .toList();
    }

    private static List<JsonNode> settings(JsonNode app) {
        return app.path("environment")
                .path("settings")
                .propertyStream()
                .<JsonNode>map(setting -> NODES.objectNode()
                        .put("propertyName", setting.getKey())
                        .put("propertyValue", setting.getValue().asText()))
                .toList();
    }
}
