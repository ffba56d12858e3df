package io.embertap.view.page;

import com.fasterxml.jackson.databind.JsonNode;
import io.embertap.finding.Words;
import java.util.Comparator;
import java.util.List;

/** What an app's page shows of its stages. */
public final class StageTables {
    private static final int MAX_IN_TIMELINE = 30;
    private static final int MAX_SKEWED = 6;
    private static final int SKEWED_FROM = 5;
    private static final long SKEW_MATTERS_FROM_MS = 5000;

    private StageTables() {}

    public static DataTable timeline(JsonNode app) {
        long start = app.path("startTime").asLong();
        double span = Math.max(1, app.path("durationMs").asLong());
        long end = start + app.path("durationMs").asLong();
        List<DataTable.Entry> rows = app.path("stages")
                .valueStream()
                .filter(stage -> stage.has("submissionTime"))
                .sorted(Comparator.comparing((JsonNode stage) ->
                                stage.path("status").asText().equals("succeeded"))
                        .thenComparingLong(stage -> -stage.path("durationMs").asLong(Long.MAX_VALUE)))
                .limit(MAX_IN_TIMELINE)
                .sorted(Comparator.comparingLong(
                        stage -> stage.path("submissionTime").asLong()))
                .map(stage -> {
                    long from = stage.path("submissionTime").asLong();
                    long to = stage.path("completionTime").asLong(end);
                    String status = stage.path("status").asText();
                    return new DataTable.Entry(
                            name(stage) + (status.equals("succeeded") ? "" : ", " + status),
                            stage.path("name").asText(),
                            List.of(new DataTable.Bar((from - start) / span, (to - start) / span, status)),
                            List.of(
                                    PageFormat.duration(to - from),
                                    PageFormat.count(stage.path("numCompleteTasks")
                                                    .asLong()) + " / "
                                            + PageFormat.count(
                                                    stage.path("numTasks").asLong())));
                })
                .toList();
        long all = app.at("/stageCounts/started").asLong();
        return new DataTable(
                List.of("Stage", "From the start to " + PageFormat.duration((long) span), "Took", "Tasks"),
                rows,
                all > rows.size()
                        ? rows.size() + " of " + PageFormat.count(all)
                                + " stages: the running and failed ones, then the longest."
                        : "");
    }

    public static DataTable skew(JsonNode app) {
        List<DataTable.Entry> rows = app.path("stages")
                .valueStream()
                .filter(stage -> stage.path("numCompleteTasks").asLong() > 1
                        && stage.at("/quantiles/executorRunTime/max").asLong() > 0)
                .sorted(Comparator.comparingLong(
                        stage -> -stage.path("executorRunTime").asLong()))
                .limit(MAX_SKEWED)
                .map(StageTables::spread)
                .toList();
        return new DataTable(
                List.of("Stage", "Median against slowest", "Median", "Slowest", "Read: median, most"),
                rows,
                "The heaviest stages. A slow task that also read far more is skew; one that did not is a straggler.");
    }

    private static DataTable.Entry spread(JsonNode stage) {
        long median = stage.at("/quantiles/executorRunTime/p50").asLong();
        long slowest = stage.at("/quantiles/executorRunTime/max").asLong();
        JsonNode read = stage.path("quantiles")
                .path(stage.path("shuffleReadBytes").asLong() > 0 ? "shuffleReadBytes" : "inputBytes");
        boolean skewed = slowest >= Math.max(SKEW_MATTERS_FROM_MS, SKEWED_FROM * median);
        return new DataTable.Entry(
                name(stage),
                "",
                List.of(
                        new DataTable.Bar(0, 1, skewed ? "warning" : "held"),
                        new DataTable.Bar(0, (double) median / slowest, "used")),
                List.of(
                        PageFormat.duration(median),
                        PageFormat.duration(slowest),
                        Words.bytes(read.path("p50").asLong()) + ", "
                                + Words.bytes(read.path("max").asLong())));
    }

    private static String name(JsonNode stage) {
        int attempt = stage.path("attemptId").asInt();
        return "Stage " + stage.path("stageId").asInt() + (attempt == 0 ? "" : "." + attempt);
    }
}
