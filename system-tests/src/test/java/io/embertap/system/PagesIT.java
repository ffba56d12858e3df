package io.embertap.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.openqa.selenium.Keys;

/** A visitor in a real browser, on the pages of a real job. */
class PagesIT {
    static final String HOSTILE = "<img src=x onerror=alert(1)> \"報表\" 'Ж' &amp; </title>";

    @RegisterExtension
    final Bench bench = new Bench();

    @Test
    void fromTheFleetToAnAppAndItsFinding() throws Exception {
        try (Browser browser = new Browser(bench)) {
            RunningService service = bench.ownService(
                    "--set", "http.token=sesame",
                    "--set", "links.history.url=http://127.0.0.1:1/history/{appId}?name={name}",
                    "--set", "links.history.title=Spark UI");
            service.token = "sesame";
            browser.driver.get(service.url.replace("//", "//anyone:sesame@"));
            assertThat(browser.text("main")).contains("Nothing needs attention", "No app has reported yet");
            browser.check("fleet-empty");

            Path logs = Files.createDirectory(bench.directory.resolve("logs"));
            bench.run(
                    bench.job("Aggregation", service.kafka)
                            .set("spark.app.name", "daily-visits")
                            .set("spark.embertap.labels.team", "web")
                            .set("spark.sql.shuffle.partitions", "1000")
                            .set("spark.sql.adaptive.enabled", "false"),
                    4);
            bench.run(
                    bench.job("DamagedShuffle", service.kafka)
                            .checkingShuffles()
                            .arguments(bench.directory.toString())
                            .set("spark.app.name", HOSTILE)
                            .set("spark.embertap.labels.team", "<b>队</b>")
                            .set("spark.eventLog.enabled", "true")
                            .set("spark.eventLog.dir", logs.toUri().toString()),
                    4);
            String appId = service.ended(HOSTILE).path("appId").asText();

            // The page was never reloaded.
            browser.awaitText("#findings", "Shuffle corruption", HOSTILE);
            browser.awaitText("#apps", "daily-visits", HOSTILE, "<b>队</b>");
            browser.check("fleet");
            assertThat(service.text("/metrics"))
                    .contains(
                            "name=\"" + HOSTILE.replace("\"", "\\\"") + "\"",
                            "apps=\"" + HOSTILE.replace("\"", "\\\"") + "\"",
                            "team=\"<b>队</b>\"");

            browser.find("[name=q]").sendKeys("報表", Keys.ENTER);
            await().pollInSameThread()
                    .ignoreExceptions()
                    .until(() -> !browser.text("#apps").contains("daily-visits"));
            browser.click("#apps th a");
            browser.awaitText("h1", HOSTILE);
            assertThat(browser.driver.getTitle()).isEqualTo(HOSTILE + " · Embertap");
            assertThat(browser.text("#stages")).contains("Stage 0");
            assertThat(browser.text("#checks")).contains("1 wrong");
            assertThat(browser.find("a.outside").getDomAttribute("href"))
                    .startsWith("http://127.0.0.1:1/history/" + appId + "?name=%3Cimg%20src");
            browser.check("app-hostile");

            browser.click("#findings a");
            browser.awaitText("h1", "Shuffle corruption", "critical");
            assertThat(browser.text("#apps")).contains(HOSTILE);
            assertThat(browser.text("#evidence")).contains("changed");
            browser.check("finding");

            browser.click("#remedy h2 a");
            browser.awaitText("h2", "Meaning", "Mitigation");
            browser.check("runbook");

            copiesTheAdviceOfATeamsApp(browser, service);

            browser.driver.get(service.url + "/apps/%3Cimg%20src=x%3E");
            assertThat(browser.text("main")).contains("Not found", "<img src=x>");
            browser.check("not-found");

            opensTheFileThatProfileWrites(browser, logs);

            browser.driver.get(service.url);
            service.child.kill();
            browser.awaitText("#pulse", "Not updated since");
        }
    }

    private static void copiesTheAdviceOfATeamsApp(Browser browser, RunningService service) throws Exception {
        browser.click(".brand");
        browser.click("option[value='team=web']");
        browser.awaitText(".chosen", "team=web");
        assertThat(browser.text("main"))
                .contains("Nothing needs attention among these apps")
                .doesNotContain(HOSTILE);
        browser.click("#apps th a");
        browser.awaitText("#advice", "spark.sql.shuffle.partitions");
        browser.check("app");

        browser.driver.executeCdpCommand(
                "Browser.grantPermissions",
                Map.of("permissions", List.of("clipboardReadWrite", "clipboardSanitizedWrite")));
        browser.click("#advice [data-copy]");
        List<String> advised = service.ended("daily-visits")
                .path("recommendations")
                .valueStream()
                .map(advice -> "--conf " + advice.path("property").asText() + "="
                        + advice.path("recommended").asText())
                .toList();
        await().pollInSameThread()
                .untilAsserted(() -> assertThat(browser.driver.executeScript("return navigator.clipboard.readText()"))
                        .isEqualTo(String.join(" \\\n", advised)));
    }

    private void opensTheFileThatProfileWrites(Browser browser, Path logs) throws Exception {
        Path output = bench.directory.resolve("report");
        bench.children
                .start("profile", RunningService.command("profile", logs.toString(), "--output", output.toString()))
                .finish(Bench.JOB_LIMIT);
        try (Stream<Path> files = Files.walk(output)) {
            Path page = files.filter(file -> file.endsWith("profile.html"))
                    .findFirst()
                    .orElseThrow();
            browser.driver.get(Files.move(page, bench.directory.resolve("alone.html"))
                    .toUri()
                    .toString());
        }
        assertThat(browser.text("main")).contains(HOSTILE, "Stage 0");
        assertThat(browser.text("a:not([href^='#'])")).isEmpty();
        browser.check("file");
    }
}
