package io.embertap.eventlog;

import com.fasterxml.jackson.databind.JsonNode;
import io.embertap.driver.plan.CallSites;
import io.embertap.driver.plan.PlanNode;
import io.embertap.protocol.SqlEnd;
import io.embertap.protocol.SqlStart;
import io.embertap.protocol.StreamEnd;
import io.embertap.protocol.StreamProgress;
import io.embertap.protocol.StreamStart;
import java.io.IOException;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The events of Spark SQL and structured streaming, from their JSON. */
final class SqlLines {
    private SqlLines() {}

    static SqlStart start(JsonNode line, List<PlanNode> plan, long time) throws IOException {
        SqlStart sql = new SqlStart();
        sql.time = time;
        sql.sqlId = JsonTrees.id(line.path("executionId"));
        sql.description = JsonTrees.text(line.path("description"));
        sql.callSite = CallSites.of(line.path("details").textValue());
        sql.settings = JsonTrees.texts(line.path("modifiedConfigs"));
        PlanNode.describe(plan, sql, true);
        return sql;
    }

    static SqlEnd end(JsonNode line, long time) throws IOException {
        SqlEnd sql = new SqlEnd();
        sql.time = time;
        sql.sqlId = JsonTrees.id(line.path("executionId"));
        // Before Spark 3.4 there is no such field, and after it an empty one means success.
        if (line.has("errorMessage")) {
            String error = JsonTrees.error(line.path("errorMessage"));
            sql.failed = error != null && !error.isEmpty();
            sql.error = sql.failed ? error : null;
        }
        return sql;
    }

    static List<PlanNode> plan(JsonNode line) {
        List<PlanNode> plan = new ArrayList<>();
        flatten(line.path("sparkPlanInfo"), 0, plan);
        return plan;
    }

    static Map<Long, Long> driverTotals(JsonNode line) {
        Map<Long, Long> totals = new HashMap<>();
        line.path("accumUpdates")
                .forEach(update ->
                        totals.put(update.path(0).asLong(-1), update.path(1).asLong(-1)));
        return totals;
    }

    static StreamStart streamStart(JsonNode line) {
        StreamStart start = new StreamStart();
        start.queryId = CoreLines.name(line.path("id"));
        start.name = JsonTrees.text(line.path("name"));
        return start;
    }

    static StreamEnd streamEnd(JsonNode line) {
        StreamEnd end = new StreamEnd();
        end.queryId = CoreLines.name(line.path("id"));
        end.error = JsonTrees.error(line.path("exception"));
        end.failed = end.error != null;
        return end;
    }

    static StreamProgress streamProgress(JsonNode line) {
        JsonNode from = line.path("progress");
        JsonNode sources = from.path("sources");
        StreamProgress progress = new StreamProgress();
        progress.queryId = CoreLines.name(from.path("id"));
        progress.time = epochMillis(from.path("timestamp"));
        progress.batchId = from.path("batchId").asLong();
        progress.durationMs = Math.max(
                0,
                from.path("batchDuration")
                        .asLong(from.path("durationMs").path("triggerExecution").asLong()));
        progress.watermark = epochMillis(from.path("eventTime").path("watermark"));
        progress.inputRows = sum(sources, "numInputRows");
        progress.inputRowsPerSecond = rate(sources, "inputRowsPerSecond");
        progress.processedRowsPerSecond = rate(sources, "processedRowsPerSecond");
        progress.stateRows = sum(from.path("stateOperators"), "numRowsTotal");
        progress.stateBytes = sum(from.path("stateOperators"), "memoryUsedBytes");
        sources.forEach(source -> progress.addBacklog(
                metric -> JsonTrees.text(source.path("metrics").path(metric))));
        sources.forEach(
                source -> progress.addEndpoint(source.path("description").textValue()));
        progress.addEndpoint(from.path("sink").path("description").textValue());
        return progress;
    }

    private static void flatten(JsonNode info, int depth, List<PlanNode> plan) {
        if (info.isObject() && plan.size() < PlanNode.MAX_NODES) {
            PlanNode node = new PlanNode(
                    info.path("nodeName").asText(),
                    info.path("simpleString").asText(),
                    depth,
                    JsonTrees.text(info.path("metadata").path("Location")));
            info.path("metrics")
                    .forEach(metric -> node.addMetric(
                            metric.path("name").asText(),
                            metric.path("accumulatorId").asLong(),
                            metric.path("metricType").asText()));
            plan.add(node);
            for (JsonNode child : info.path("children")) {
                flatten(child, depth + 1, plan);
            }
        }
    }

    private static long sum(JsonNode parts, String field) {
        return parts.valueStream()
                .mapToLong(part -> Math.max(0, part.path(field).asLong()))
                .sum();
    }

    private static @Nullable Double rate(JsonNode sources, String field) {
        double rate = sources.valueStream()
                .mapToDouble(source -> source.path(field).asDouble(Double.NaN))
                .sum();
        return Double.isFinite(rate) ? rate : null;
    }

    private static @Nullable Long epochMillis(JsonNode timestamp) {
        try {
            return timestamp.isTextual()
                    ? Math.max(0, Instant.parse(timestamp.asText()).toEpochMilli())
                    : null;
        } catch (DateTimeParseException | ArithmeticException malformed) {
            return null;
        }
    }
}
