package io.embertap.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.embertap.harness.ExampleJob;
import io.embertap.startup.Ports;
import io.embertap.testing.Profiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;

/** A visitor in a real browser asks where the time and the money went. Each answer is three clicks from the fleet's page at most. */
class WhereTimeGoesIT {
    @RegisterExtension
    final Bench bench = new Bench();

    private Browser browser;
    private RunningService service;

    @BeforeEach
    void open() throws IOException {
        Profiles.corpus();
        browser = new Browser(bench);
        service = bench.ownService(
                "--set",
                "prices.core.hour=0.04",
                "--set",
                "clusters.far.standalone.url=" + Ports.LOOPBACK + ":" + Ports.free());
    }

    @AfterEach
    void close() {
        if (browser != null) {
            browser.close();
        }
    }

    @Test
    void toTheCostliestOperatorOfAPublicLog() throws Exception {
        browser.driver.get(service.url);
        for (String page : List.of("Findings", "Workloads", "Costs", "Compare")) {
            follow("nav", page);
            browser.awaitText("nav [aria-current]", page);
            browser.check(page + "-empty");
        }
        follow("nav", "Fleet");
        browser.awaitText("#trouble", "The watch of cluster far is failing (unreachable)");
        PublicLogs.replay(bench, service, "nds_q72_dataproc_2_2.zstd", "streaming_eventlog.zstd");
        browser.awaitText("[name=cluster]", "default");
        browser.awaitText("#apps", "NDS - Power Run", "Spark shell");

        follow("#apps", "NDS - Power Run");
        follow("#queries", "query72");
        browser.awaitText(".lead", "The costliest operator is Sort");
        browser.click(".operators tbody a");
        assertThat(browser.find(".plan :target").getDomAttribute("class")).isEqualTo("costliest");
        assertThat(browser.find(".plan :target").getText()).contains("Sort", "min");
        browser.check("query");

        follow("nav", "Fleet");
        follow("#apps", "Spark shell");
        browser.awaitText(".stream", "Batches", "Arriving", "Backlog", "94 M", "State");
        browser.check("stream");
        theFiltersWorkWithTheKeyboardAndWithBack();
    }

    @Tag("full")
    @Test
    void toAPythonFunctionToEachSlowNightsCauseAndToTheCostliestTeam() throws Exception {
        run("make_lake.py", job("lake", "data"));
        run(
                "etl.py",
                job("etl", "data")
                        .arguments("v2")
                        .set("spark.plugins", "io.embertap.EmbertapPlugin")
                        .set("spark.embertap.flame.enabled", "true"));
        run("six_nights.py", job("nights", "finance"));
        PublicLogs.awaitBooked(service, 9);
        // A night that is not the JVM's last is judged only once its outcome is known to be unknown.
        await().atMost(RunningService.PATIENCE)
                .until(() -> service.text("/api/v1/findings").contains("2 such runs in a row"));

        fromTheFleet("etl");
        browser.awaitText("#python", "parse_device");
        browser.awaitText("#findings", "3 queries ran the Python function parse_device");
        browser.check("app-etl");
        Path saved = Files.writeString(
                bench.directory.resolve("profile.html"),
                Http.text(browser.find("#save").getDomProperty("href"), null));
        browser.driver.get(saved.toUri().toString());
        // The stage that writes can be heavier than those that run Python.
        browser.click("#flame-choice option:not([data-note=''])");
        browser.awaitText("#flame-note", "only waited for Python, which ran parse_device");
        assertThat(browser.text("#flame button")).isNotEmpty();
        follow("#python", "parse_device");
        assertThat(browser.text(":target + .lead")).contains("costliest operator");
        browser.check("file-etl");

        Map<String, String> causes = Map.of(
                "24", "B read 30 times the rows",
                "25", "of task time against .*, for about as many rows",
                "26", "B wrote .*against 1 row");
        for (Map.Entry<String, String> night : causes.entrySet()) {
            fromTheFleet("daily-revenue-2026-12-" + night.getKey());
            browser.click("#compare");
            browser.awaitText("#answer", "usual run");
            assertThat(browser.text("#answer .lead")).containsPattern(night.getValue());
            assertThat(night.getKey().equals("26")
                            || browser.text("#answer .lead").contains("Python function fx"))
                    .isTrue();
            browser.check("compare-" + night.getKey());
        }

        follow("nav", "Fleet");
        follow("nav", "Costs");
        follow("#groupings", "Team");
        browser.awaitText("#costs thead", "Team");
        assertThat(browser.text("#costs tbody th").lines().filter(line -> !line.isBlank()))
                .containsExactly("finance", "data");
        browser.check("costs");
        follow("#costs", "finance");
        follow("#costs", "daily-revenue");
        browser.awaitText("#findings", "Run regression", "2 such runs in a row", "Output collapsed");
        assertThat(browser.driver.findElements(By.cssSelector("#runs tbody tr")))
                .hasSize(6);
        browser.check("workload");
        for (String page : List.of("Workloads", "Findings")) {
            follow("nav", page);
            browser.awaitText("main", "daily-revenue");
            browser.check(page);
        }
    }

    private void theFiltersWorkWithTheKeyboardAndWithBack() {
        browser.driver.get(service.url);
        browser.find("[name=state]").sendKeys(Keys.ARROW_DOWN, Keys.ARROW_DOWN, Keys.ARROW_DOWN);
        assertThat(browser.driver.getCurrentUrl()).doesNotContain("state=");
        browser.find("[name=state]").sendKeys(Keys.ENTER);
        browser.awaitText("#apps", "No app matches");
        browser.driver.navigate().back();
        await().pollInSameThread()
                .ignoreExceptions()
                .until(() -> browser.text("#apps").contains("NDS")
                        && browser.find("[name=state]").getDomProperty("value").isEmpty());
    }

    private ExampleJob job(String name, String team) {
        return bench.job("none", service.kafka).set("spark.app.name", name).set("spark.embertap.labels.team", team);
    }

    private void run(String script, ExampleJob job) throws IOException, InterruptedException {
        bench.startPython(job, 4, Profiles.corpus().resolveSibling("cases/jobs").resolve(script))
                .finish(Bench.JOB_LIMIT.multipliedBy(2));
    }

    private void fromTheFleet(String app) {
        browser.driver.get(service.url);
        follow("#apps", app);
    }

    private void follow(String within, String text) {
        await().pollInSameThread()
                .ignoreExceptions()
                .untilAsserted(() -> browser.find(within)
                        .findElement(By.partialLinkText(text))
                        .click());
    }
}
