package io.embertap.system;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What a service made of the seeded fleet, less what differs between any two runs: ids and times.
 *
 * @param findings every finding that ever fired, so that a false or a second one shows
 */
record FleetOutcome(
        Map<String, JsonNode> apps, List<String> findings, Map<String, JsonNode> costs, Map<String, JsonNode> tunings) {
    private static final List<String> APP_FIELDS = List.of(
            "state",
            "outcome",
            "cause",
            "exitCode",
            "complete",
            "missing",
            "totals",
            "jobCounts",
            "stageCounts",
            "shuffleChecks",
            "resultChecks");

    static FleetOutcome of(RunningService service) throws IOException, InterruptedException {
        Map<String, JsonNode> apps = new TreeMap<>();
        Map<String, JsonNode> tunings = new TreeMap<>();
        for (JsonNode summary : service.json("/api/v1/apps?limit=1000").path("apps")) {
            JsonNode full = service.json("/api/v1/apps/" + summary.path("runId").asText());
            ObjectNode figures = summary.<ObjectNode>deepCopy().retain(APP_FIELDS);
            for (String part : List.of("stages", "executors")) {
                figures.putArray(part)
                        .addAll(full.path(part)
                                .valueStream()
                                .map(FleetOutcome::figures)
                                .toList());
            }
            apps.put(summary.path("appId").asText(), figures);
            for (JsonNode tuning : service.json("/api/v1/tuning?workload="
                            + summary.path("workload").asText())
                    .path("tuning")) {
                tuning.path("steps").forEach(step -> ((ObjectNode) step).remove("at"));
                tunings.put(
                        tuning.path("name").asText(),
                        ((ObjectNode) tuning).retain("settings", "keptSettings", "steps"));
            }
        }
        Map<String, JsonNode> costs = new TreeMap<>();
        for (JsonNode line : service.json("/api/v1/costs?cluster=prod").path("costs")) {
            costs.put(line.path("key").asText(), line);
        }
        return new FleetOutcome(
                apps,
                service.json("/api/v1/findings?limit=1000")
                        .path("findings")
                        .valueStream()
                        .map(FleetOutcome::describe)
                        .sorted()
                        .toList(),
                costs,
                tunings);
    }

    private static ObjectNode figures(JsonNode part) {
        return part.<ObjectNode>deepCopy().retain("numCompleteTasks", "executorCpuTime", "inputBytes", "quantiles");
    }

    private static String describe(JsonNode finding) {
        return Stream.of("type", "severity", "state")
                        .map(field -> finding.path(field).asText())
                        .collect(Collectors.joining(" "))
                + " "
                + finding.path("appIds")
                        .valueStream()
                        .map(JsonNode::asText)
                        .sorted()
                        .toList();
    }
}
