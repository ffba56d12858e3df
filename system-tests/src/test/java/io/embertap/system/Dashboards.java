package io.embertap.system;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.embertap.api.Json;
import io.embertap.harness.Project;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The shipped dashboards, and their queries as Grafana would send them. */
final class Dashboards {
    private static final Pattern LABEL_VALUES = Pattern.compile("label_values\\((.+), (\\w+)\\)");

    private Dashboards() {}

    static List<JsonNode> all() throws IOException {
        List<JsonNode> dashboards = new ArrayList<>();
        try (Stream<Path> files = Files.list(Project.located().root().resolve("grafana/dashboards"))) {
            for (Path file : files.sorted().toList()) {
                dashboards.add(Json.parse(Files.readAllBytes(file)));
            }
        }
        return dashboards;
    }

    /** Each variable must offer a value, and each query must give a number for some choice of them. */
    static void assertEveryQueryHasData(String prometheus) throws IOException, InterruptedException {
        for (JsonNode dashboard : all()) {
            List<Map<String, String>> choices = choices(prometheus, dashboard);
            for (JsonNode panel : dashboard.path("panels")) {
                Set<String> columns = new HashSet<>();
                for (JsonNode target : panel.path("targets")) {
                    List<JsonNode> series = new ArrayList<>();
                    for (Map<String, String> choice : choices) {
                        query(prometheus, target, choice).forEach(series::add);
                    }
                    String where = dashboard.path("uid") + " " + panel.path("title") + " " + target;
                    assertThat(series).as(where).anyMatch(one -> !one.toString().matches(".*(NaN|Inf)\"].*"));
                    Set<String> labels = new HashSet<>();
                    series.forEach(one -> one.path("metric").fieldNames().forEachRemaining(labels::add));
                    assertThat(labels).as(where).containsAll(matches("\\{\\{(\\w+)}}", target));
                    columns.addAll(labels);
                    columns.add(
                            panel.path("targets").size() == 1
                                    ? "Value"
                                    : "Value #" + target.path("refId").asText());
                }
                assertThat(columns)
                        .as("what the links and overrides of " + panel.path("title") + " name")
                        .containsAll(matches("(?:__data\\.fields|__field\\.labels)\\.(\\w+)", panel))
                        .containsAll(panel.findValues("matcher").stream()
                                .map(matcher -> matcher.path("options").asText())
                                .toList());
            }
        }
    }

    static List<String> matches(String pattern, JsonNode json) {
        return Pattern.compile(pattern)
                .matcher(json.toString())
                .results()
                .map(match -> match.group(1))
                .toList();
    }

    /** "All" where a variable has it, and otherwise each of its values. */
    private static List<Map<String, String>> choices(String prometheus, JsonNode dashboard)
            throws IOException, InterruptedException {
        List<Map<String, String>> choices = List.of(Map.of("__rate_interval", "1m", "__range", "1h"));
        for (JsonNode variable : dashboard.at("/templating/list")) {
            Matcher query = LABEL_VALUES.matcher(variable.path("query").asText());
            if (!variable.path("type").asText().equals("datasource")) {
                assertThat(query.matches()).as(variable.toString()).isTrue();
                List<String> values = Http.json(prometheus + "/api/v1/label/" + query.group(2) + "/values?match%5B%5D="
                                + filled(query.group(1), choices.get(0)))
                        .path("data")
                        .valueStream()
                        .map(JsonNode::asText)
                        .toList();
                assertThat(values).as(variable.toString()).isNotEmpty();
                List<Map<String, String>> longer = new ArrayList<>();
                for (Map<String, String> choice : choices) {
                    for (String value : variable.has("allValue")
                            ? List.of(variable.path("allValue").asText())
                            : values) {
                        Map<String, String> next = new HashMap<>(choice);
                        next.put(variable.path("name").asText(), value);
                        longer.add(next);
                    }
                }
                choices = longer;
            }
        }
        return choices;
    }

    private static JsonNode query(String prometheus, JsonNode target, Map<String, String> choice)
            throws IOException, InterruptedException {
        long now = System.currentTimeMillis() / 1000;
        String route = target.path("instant").asBoolean()
                ? "query?"
                : "query_range?step=2&start=" + (now - 600) + "&end=" + now + "&";
        return Http.json(prometheus + "/api/v1/" + route + "query="
                        + filled(target.path("expr").asText(), choice))
                .at("/data/result");
    }

    private static String filled(String query, Map<String, String> choice) {
        return URLEncoder.encode(
                Pattern.compile("\\$(\\w+)")
                        .matcher(query)
                        .replaceAll(name -> requireNonNull(choice.get(name.group(1)), name.group())),
                UTF_8);
    }
}
