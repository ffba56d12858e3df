package io.embertap.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.embertap.api.AppDetail;
import io.embertap.api.Json;
import io.embertap.failure.Failure;
import io.embertap.page.AppPage;
import io.embertap.page.Frame;
import io.embertap.page.Pages;
import io.embertap.page.SafeText;
import io.embertap.protocol.SqlCosts;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Writes each app's profile as a page, JSON and tables, and in {@link NvidiaLayout}. */
public final class OutputDirectory {
    private final Path root;
    private final NvidiaLayout nvidiaLayout;

    public OutputDirectory(Path root) throws IOException {
        this.root = Files.createDirectories(root);
        nvidiaLayout = new NvidiaLayout(root);
    }

    public void write(AppDetail app) throws IOException {
        Path own = Files.createDirectories(
                root.resolve(SafeText.fileName(app.summary().runId())));
        Files.write(own.resolve("profile.json"), Json.bytes(app));
        Files.write(
                own.resolve("profile.html"),
                Pages.app(Frame.FILE, new AppPage(app, List.of())).getBytes(UTF_8));
        Csv.write(own.resolve("stages.csv"), List.of("stageId", "attemptId"), app.stages());
        Csv.write(own.resolve("jobs.csv"), List.of("jobId"), app.jobs());
        Csv.write(own.resolve("executors.csv"), List.of("executorId"), app.executors());
        Csv.write(own.resolve("sql_executions.csv"), List.of("sqlId"), app.sqlExecutions());
        Csv.write(own.resolve("sql_operators.csv"), List.of("sqlId", "name", "timeMs"), operators(app));
        Csv.write(own.resolve("data_sources.csv"), List.of("written", "format", "location"), app.dataSources());
        Csv.write(own.resolve("streams.csv"), List.of("queryId"), app.streams());
        Csv.write(own.resolve("failures.csv"), List.of("cause", "count"), app.failures());
        Csv.write(own.resolve("errors.csv"), List.of("fate", "cause", "summary"), errors(app));
        Csv.write(own.resolve("findings.csv"), List.of("type", "severity", "summary"), app.findings());
        Csv.write(
                own.resolve("recommendations.csv"),
                List.of("property", "current", "recommended", "reason"),
                app.recommendations());
        Csv.write(own.resolve("settings.csv"), List.of("propertyName", "propertyValue"), settings(app));
        nvidiaLayout.write(app);
    }

    private record OperatorRow(@JsonUnwrapped SqlCosts.Operator operator, long sqlId) {}

    private record ErrorRow(String fate, @JsonUnwrapped Failure failure) {}

    private record SettingRow(String propertyName, String propertyValue) {}

    private static List<OperatorRow> operators(AppDetail app) {
        return app.sqlExecutions().stream()
                .flatMap(sql -> sql.operators().stream().map(operator -> new OperatorRow(operator, sql.sqlId())))
                .toList();
    }

    private static List<ErrorRow> errors(AppDetail app) {
        List<ErrorRow> rows = new ArrayList<>();
        Stream.ofNullable(app.failure()).forEach(failure -> rows.add(new ErrorRow("fatal", failure)));
        app.otherErrors().forEach(failure -> rows.add(new ErrorRow("other", failure)));
        app.retriedErrors().forEach(failure -> rows.add(new ErrorRow("retried", failure)));
        return rows;
    }

    private static List<SettingRow> settings(AppDetail app) {
        return app.settings().entrySet().stream()
                .map(setting -> new SettingRow(setting.getKey(), setting.getValue()))
                .toList();
    }
}
