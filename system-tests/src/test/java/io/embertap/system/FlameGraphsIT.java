package io.embertap.system;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.embertap.harness.ExampleJob;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Stacks from real executors, to the API and to the page. */
class FlameGraphsIT {
    private static final String JOB = "io.embertap.examples.HotMethods.";

    @RegisterExtension
    final Bench bench = new Bench();

    @Test
    void theHotMethodIsTheWidestFrameOfItsStage() throws Exception {
        JsonNode app = runOn(4);

        assertThat(app.at("/setup/executors").asInt()).isEqualTo(2);
        assertThat(Http.get(route(app) + "/flames/7", null).statusCode()).isEqualTo(404);
        assertThat(Http.get(route(app) + "/flames/seven", null).statusCode()).isEqualTo(400);
        try (Browser browser = new Browser(bench)) {
            browser.driver.get(route(app).replace("/api/v1", ""));
            assertThat(browser.text("#setup")).containsPattern("Flame graphs\\s+On\\s+2 of 2 executors");
            browser.click("#flame-choice option[value='0']");
            browser.awaitText("#flame", "HotMethods.parseSlowly", "HotMethods.scoreSlowly");

            browser.find("#flame-search").sendKeys("PARSEslow");
            assertThat(browser.text("#flame .match")).isEqualTo("HotMethods.parseSlowly");
            assertThat(browser.text("#flame-status")).containsPattern("[5-9]\\d\\.\\d% match");
            browser.check("flames");

            browser.click("#flame .match");
            assertThat(browser.text("#flame")).doesNotContain("scoreSlowly");
            assertThat(browser.find("#flame .match").getSize().width)
                    .isEqualTo(browser.find("#flame").getSize().width);
            browser.driver.executeAsyncScript("document.addEventListener('refreshed', () => arguments[0]())");
            assertThat(browser.text("#flame-status")).contains("Zoomed to " + JOB + "parseSlowly");

            browser.click("#flame-reset");
            assertThat(browser.text("#flame")).contains("scoreSlowly");
        }
    }

    @Tag("full")
    @Test
    void onSpark3() throws Exception {
        runOn(3);
    }

    private JsonNode runOn(int spark) throws Exception {
        ExampleJob job = bench.job("HotMethods")
                .set("spark.master", "local-cluster[2,1,1024]")
                .set("spark.cores.max", "2")
                .set("spark.scheduler.minRegisteredResourcesRatio", "1")
                .set("spark.plugins", "io.embertap.EmbertapPlugin")
                .set("spark.embertap.flame.enabled", "true")
                .arguments("5");
        assertThat(bench.run(job, spark)).contains("2 rows");
        JsonNode app = bench.service().ended(bench.name);

        assertThat(app.path("complete").asBoolean()).isTrue();
        assertThat(widest(app, "0")).isEqualTo(JOB + "parseSlowly");
        assertThat(widest(app, "1")).isEqualTo(JOB + "scoreSlowly");
        assertThat(widest(app, "driver")).isEqualTo(JOB + "planSlowly");
        return app;
    }

    /** By the folded stacks, with which the app's own list must agree. */
    private String widest(JsonNode app, String graph) throws Exception {
        Map<String, Long> innermost = new HashMap<>();
        for (String line :
                Http.text(route(app) + "/flames/" + graph, null).lines().toList()) {
            assertThat(line).matches("\\S+ \\d+");
            int space = line.indexOf(' ');
            innermost.merge(
                    line.substring(line.lastIndexOf(';') + 1, space),
                    Long.valueOf(line.substring(space + 1)),
                    Long::sum);
        }
        String widest = Collections.max(innermost.entrySet(), Map.Entry.comparingByValue())
                .getKey();
        assertThat(app.path("flames"))
                .filteredOn(listed -> listed.path("name").asText().equals(graph))
                .singleElement()
                .satisfies(listed ->
                        assertThat(listed.path("hottestFrame").asText()).isEqualTo(widest));
        return widest;
    }

    private String route(JsonNode app) {
        return bench.service().url + "/api/v1/apps/" + app.path("runId").asText();
    }
}
