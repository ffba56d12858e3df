package io.embertap.system;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.networknt.schema.InputFormat;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import io.embertap.startup.Ports;
import io.modelcontextprotocol.client.McpClient;
import io.modelcontextprotocol.client.McpSyncClient;
import io.modelcontextprotocol.client.transport.ServerParameters;
import io.modelcontextprotocol.client.transport.StdioClientTransport;
import io.modelcontextprotocol.json.McpJsonDefaults;
import io.modelcontextprotocol.spec.McpSchema;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What programs and assistants get from a service that holds the public logs. */
class ApiClientsIT {
    private static final String Q72 = "application_1751493828576_0001";

    @RegisterExtension
    final Bench bench = new Bench();

    private RunningService service;

    @Test
    void theApiKeepsToItsDescriptionAndTheToolsAnswer() throws Exception {
        Path logs = PublicLogs.path("");
        service = bench.ownService(
                "--set",
                "http.token=sesame",
                "--set",
                "prices.core.hour=0.04",
                "--set",
                "clusters.far.yarn.url=127.0.0.1:" + Ports.free());
        service.token = "sesame";
        PublicLogs.replay(bench, service, "");
        PublicLogs.awaitBooked(service, 27);

        realAnswersValidate();
        filtersFilterOrAreRefused();
        theSdksClientCallsEveryTool();

        ProcessBuilder compare = RunningService.command(
                "compare", Q72, logs.resolve("nds_q88_photon_db_13_3.zstd").toString(), "--url", service.url);
        compare.environment().put("EMBERTAP_HTTP_TOKEN", "sesame");
        assertThat(bench.children.start("compare", compare).finish(Bench.JOB_LIMIT))
                .contains("Query 26 (query88) accounts for");
    }

    private void realAnswersValidate() throws Exception {
        JsonNode api = service.json("/api/v1/openapi.json");
        // The description lets fields be added. Here none may be missing from it.
        api.at("/components/schemas").forEach(schema -> {
            if (schema.has("properties")) {
                ((ObjectNode) schema).put("additionalProperties", false);
            }
        });
        Map<String, List<String>> routes = new HashMap<>(Map.of(
                "/apps", List.of("/apps?limit=1000", "/apps?limit=1"),
                "/apps/{id}", under("/apps/", "apps", "runId"),
                "/apps/{id}/queries/{sqlId}", List.of("/apps/" + Q72 + "/queries/24", "/apps/" + Q72 + "/queries/0"),
                "/findings", List.of("/findings"),
                "/findings/{id}", under("/findings/", "findings", "id"),
                "/workloads", List.of("/workloads"),
                "/workloads/{id}", under("/workloads/", "workloads", "id"),
                "/costs", List.of("/costs", "/costs?by=label.team", "/costs?from=1&to=2"),
                "/compare", under("/compare?a=" + Q72 + "&b=", "apps", "runId"),
                "/openapi.json", List.of("/openapi.json")));
        routes.put("/tuning", List.of("/tuning?workload=none"));
        routes.put("/clusters", List.of("/clusters"));
        routes.put("/clusters/{name}", under("/clusters/", "clusters", "name"));
        for (Map.Entry<String, JsonNode> path : api.path("paths").properties()) {
            JsonNode schema = path.getValue().at("/get/responses/200/content/application~1json/schema");
            if (!schema.isMissingNode()) {
                ObjectNode whole = ((ObjectNode) schema.deepCopy()).set("components", api.path("components"));
                var validator = SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_2020_12)
                        .getSchema(whole);
                List<String> calls = routes.get(path.getKey().substring("/api/v1".length()));
                assertThat(calls).as(path.getKey()).isNotEmpty();
                for (String call : calls) {
                    assertThat(validator.validate(service.text("/api/v1" + call), InputFormat.JSON))
                            .as(call)
                            .isEmpty();
                }
                if (!path.getKey().endsWith(".json")) {
                    assertThat(validator.validate("{\"surplus\":1}", InputFormat.JSON))
                            .extracting(error -> error.getKeyword())
                            .as(path.getKey())
                            .contains("required", "additionalProperties");
                }
            }
        }
    }

    private List<String> under(String prefix, String list, String id) throws Exception {
        return service.json("/api/v1/" + list)
                .path(list)
                .valueStream()
                .map(item -> prefix + item.path(id).asText())
                .toList();
    }

    private void filtersFilterOrAreRefused() throws Exception {
        assertThat(service.json("/api/v1/apps?workload=taxi-trip").path("apps")).hasSize(1);
        assertThat(service.json("/api/v1/apps?label=team=none").path("apps")).isEmpty();
        assertThat(service.json("/api/v1/apps?sort=cost&limit=2").path("apps").findValuesAsText("workload"))
                .containsExactly("big_repjoin", "junoHourly");
        assertThat(service.text("/api/v1/costs.csv").lines().limit(2).map(line -> line.split(",", 2)[0]))
                .containsExactly("key", "big_repjoin");
        for (String route : List.of(
                "apps?worklaod=x",
                "apps?state=ended&state=lost",
                "apps?label=ads",
                "apps?sort=size",
                "findings?workload=x",
                "apps/" + Q72 + "?x=1",
                "costs?by=team",
                "costs?from=2030-01-01",
                "costs?from=2&to=1",
                "compare?a=" + Q72,
                "apps/" + Q72 + "/queries/x")) {
            assertThat(Http.get(service.url + "/api/v1/" + route, service.token).statusCode())
                    .as(route)
                    .isEqualTo(400);
        }
    }

    private void theSdksClientCallsEveryTool() {
        ServerParameters server = ServerParameters.builder(
                        bench.project.root().resolve("bin/embertap").toString())
                .args("mcp", "--url", service.url)
                .addEnvVar("EMBERTAP_HTTP_TOKEN", "sesame")
                .build();
        Map<McpSchema.CallToolRequest, String> calls = Map.of(
                call("what_is_firing", Map.of()), "is firing",
                call("why_did_it_fail", Map.of()), "Cause (gpu_memory)",
                call("why_is_it_slow", Map.of("run", Q72)), "query72; costliest: ",
                call("what_changed", Map.of("run", "taxi-trip", "baseline", Q72)), "B took",
                call("what_costs_most", Map.of("days", 36_500)), "big_repjoin: 445 core-hours, 17.79 USD");
        try (McpSyncClient client = McpClient.sync(new StdioClientTransport(server, McpJsonDefaults.getMapper()))
                .initializationTimeout(RunningService.PATIENCE)
                .requestTimeout(RunningService.PATIENCE)
                .build()) {
            client.initialize();
            assertThat(client.listTools().tools())
                    .allMatch(tool -> tool.annotations().readOnlyHint())
                    .extracting(McpSchema.Tool::name)
                    .hasSameElementsAs(calls.keySet().stream()
                            .map(McpSchema.CallToolRequest::name)
                            .toList());
            calls.forEach((call, expected) -> assertThat(text(client.callTool(call)))
                    .as(call.name())
                    .contains(expected)
                    .hasSizeLessThan(4500));

            McpSchema.CallToolResult unknown = client.callTool(call("why_is_it_slow", Map.of("run", "no such/run")));
            assertThat(unknown.isError()).isTrue();
            assertThat(text(unknown)).isEqualTo("No run or workload is known as no such/run.");
        }
    }

    private static McpSchema.CallToolRequest call(String tool, Map<String, Object> arguments) {
        return McpSchema.CallToolRequest.builder(tool).arguments(arguments).build();
    }

    private static String text(McpSchema.CallToolResult result) {
        return ((McpSchema.TextContent) result.content().get(0)).text();
    }
}
