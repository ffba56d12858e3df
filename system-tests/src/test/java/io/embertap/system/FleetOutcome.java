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
record FleetOutcome(Map<String, JsonNode> apps, List<String> findings) {
    private static final List<String> APP_FIELDS = List.of(
            "state", "complete", "missing", "totals", "jobCounts", "stageCounts", "shuffleChecks", "resultChecks");

    static FleetOutcome of(RunningService service) throws IOException, InterruptedException {
        Map<String, JsonNode> apps = new TreeMap<>();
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
        }
        return new FleetOutcome(
                apps,
                service.json("/api/v1/findings?limit=1000")
                        .path("findings")
                        .valueStream()
                        .map(FleetOutcome::describe)
                        .sorted()
                        .toList());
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
