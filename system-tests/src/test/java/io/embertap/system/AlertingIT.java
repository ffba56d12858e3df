package io.embertap.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.embertap.harness.ExampleJob;
import io.embertap.harness.StandaloneCluster;
import io.embertap.startup.Ports;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** From real Spark jobs to the pager, and from the page to the cause and the fix. */
@Tag("full")
@Tag("ci")
class AlertingIT {
    private static final String NVIDIA_SMI = """
            echo 'index, uuid, name, utilization.gpu [%], memory.used [MiB], memory.total [MiB], temperature.gpu, power.draw [W], power.limit [W], clocks_event_reasons.active'
            echo '0, GPU-1, NVIDIA L40S, 61 %, 40235 MiB, 46068 MiB, 54, 212.50 W, 350.00 W, 0x0000000000000004'
            """;

    @RegisterExtension
    final Bench bench = new Bench();

    @Test
    void aDeadlockAndAWrongResultEachPageOnce() throws Exception {
        try (Webhook pager = new Webhook();
                Webhook chat = new Webhook();
                Browser browser = new Browser(bench)) {
            StandaloneCluster cluster = new StandaloneCluster(bench.spark(4), bench.children, bench.directory);
            cluster.startMaster();
            ProcessBuilder serve = RunningService.command(
                    "serve",
                    "--data-dir",
                    bench.directory.resolve("data").toString(),
                    "--http-port",
                    String.valueOf(Ports.free()),
                    "--kafka-port",
                    String.valueOf(Ports.free()),
                    "--set",
                    "stall.after=20s",
                    "--set",
                    "clusters.prod.standalone.url=" + cluster.webUrl());
            RunningService service = RunningService.start(bench.children, serve);
            Monitoring monitoring = new Monitoring(bench, service.url);
            monitoring.page(pager, chat);

            startGpuJob(service);
            Bench.exitCode(bench.start(job(service, "ConvertPrices", "prices", "search"), 4));
            bench.run(
                    job(service, "SalesReport", "sales-report", "analytics")
                            .checkingShuffles()
                            .checkingResults(),
                    4);
            bench.run(
                    job(service, "DamagedShuffle", PagesIT.HOSTILE, "analytics")
                            .checkingShuffles()
                            .arguments(bench.directory.toString()),
                    4);
            JsonNode wrong = awaitPost(pager, "trigger", "analytics");
            assertThat(wrong.at("/payload/summary").asText()).contains("other rows than were written", PagesIT.HOSTILE);
            follow(browser, wrong, "Shuffle corruption");

            cluster.submit(job(service, "WordCount", "nightly-orders", "analytics"));
            cluster.submit(job(service, "WordCount", "nightly-invoices", "billing"));
            cluster.startWorker(3);
            JsonNode deadlock = awaitPost(pager, "trigger", "platform");
            assertThat(deadlock.at("/payload/summary").asText()).contains("nightly-orders", "nightly-invoices");
            follow(browser, deadlock, "Scheduling deadlock");
            assertThat(browser.text("#drawing"))
                    .contains("nightly-orders", "nightly-invoices", "Holds 1", "Needs 2", "Free 1");
            browser.check("deadlock");
            List<String> fix = List.of(browser.find("#remedy pre").getText().split(" "));

            browser.click("#apps a");
            browser.awaitText("#stages", "Stage 0, running");
            browser.check("app-waiting");

            Dashboards.assertEveryQueryHasData(monitoring.prometheus);
            browser.driver.get(service.url);
            browser.check("fleet-busy");
            browser.driver.get(service.url + "/apps/"
                    + service.apps("train-ranker").get(0).path("runId").asText());
            assertThat(browser.text("#gpu")).contains("NVIDIA L40S", "61%");
            browser.check("app-gpu");
            browser.driver.get("about:blank");

            service.child.kill();
            RunningService.start(bench.children, serve);
            await().during(Duration.ofSeconds(45))
                    .atMost(Duration.ofMinutes(1))
                    .untilAsserted(() -> assertThat(pager.posts).hasSize(2));

            bench.children
                    .start(
                            "kill",
                            bench.spark(4).java(bench.directory, List.of(), fix.get(1), fix.subList(2, fix.size())))
                    .finish(Bench.JOB_LIMIT);
            assertThat(awaitPost(pager, "resolve", "platform").path("dedup_key"))
                    .isEqualTo(deadlock.path("dedup_key"));
            assertThat(pager.posts).hasSize(3);
            await().atMost(RunningService.PATIENCE)
                    .untilAsserted(() -> assertThat(chat.posts)
                            .satisfiesExactly(
                                    failed -> assertThat(failed.toString()).contains("A Spark run failed"),
                                    risk -> assertThat(risk.toString())
                                            .contains("Nothing keeps Spark drivers from deadlocking")));
            browser.driver.get(deadlock.path("client_url").asText());
            assertThat(browser.text("h1")).contains("cleared");
        }
    }

    @Test
    void aWarningGoesToItsTeamsChatAndPagesNobody() throws Exception {
        try (Webhook pager = new Webhook();
                Webhook chat = new Webhook()) {
            RunningService service = bench.ownService();
            new Monitoring(bench, service.url).page(pager, chat);
            bench.run(
                    job(service, "DamagedShuffle", "<!channel> 報表", "analytics")
                            .checkingShuffles()
                            .arguments(bench.directory.toString())
                            .set("spark.embertap.mute", "shuffle_corruption"),
                    4);

            await().atMost(RunningService.PATIENCE).until(() -> !chat.posts.isEmpty());
            JsonNode message = chat.posts.get(0).at("/attachments/0");
            assertThat(message.path("text").asText())
                    .contains("&lt;!channel&gt; 報表", "<" + service.url + "/runbooks/shuffle_corruption.md?finding=");
            assertThat(Http.text(message.path("title_link").asText(), null)).contains("muted this type");
            assertThat(pager.posts).isEmpty();
        }
    }

    @Test
    void aFailedRunIsToldOnceAndItsLineIsTwoClicksFromTheFleet() throws Exception {
        try (Webhook pager = new Webhook();
                Webhook chat = new Webhook();
                Browser browser = new Browser(bench)) {
            RunningService service = bench.ownService();
            new Monitoring(bench, service.url).page(pager, chat);
            bench.run(job(service, "Exiting", "healthy", "analytics").arguments("stop"), 4);
            for (int attempt = 0; attempt < 2; attempt++) {
                assertThat(Bench.exitCode(bench.start(job(service, "ConvertPrices", "prices", "analytics"), 4)))
                        .isEqualTo(1);
                await().atMost(RunningService.PATIENCE).until(() -> !chat.posts.isEmpty());
            }
            assertThat(chat.posts.get(0).at("/attachments/0").toString())
                    .contains("A Spark run failed", "prices", "run_failed.md");

            browser.driver.get(service.url);
            browser.awaitText("#findings", "prices has failed 2 times in a row");
            browser.check("fleet-failed");
            browser.click("select[name=outcome] option:nth-child(3)");
            await().pollInSameThread()
                    .ignoreExceptions()
                    .until(() -> !browser.text("#apps").contains("healthy"));
            browser.click("#apps th a");
            List<String> source = bench.read("examples/jobs/src/main/java/io/embertap/examples/ConvertPrices.java")
                    .lines()
                    .toList();
            int line = 1
                    + source.indexOf(source.stream()
                            .filter(text -> text.contains("throw new"))
                            .findFirst()
                            .orElseThrow());
            browser.awaitText("#failure", "It failed", "ConvertPrices.java:" + line, "rateOf", "A retry will not help");
            browser.check("app-failed");
            assertThat(chat.posts).hasSize(1);

            bench.run(job(service, "Exiting", "prices", "analytics").arguments("stop"), 4);
            await().atMost(RunningService.PATIENCE).until(() -> chat.posts.size() > 1);
            assertThat(chat.posts).hasSize(2).last().asString().contains("Resolved");
            assertThat(pager.posts).isEmpty();
        }
    }

    private ExampleJob job(RunningService service, String className, String name, String team) {
        return bench.job(className, service.kafka)
                .set("spark.app.name", name)
                .set("spark.embertap.cluster", "prod")
                .set("spark.embertap.labels.team", team);
    }

    /** It runs until the test ends. */
    private void startGpuJob(RunningService service) throws IOException {
        bench.start(
                GpuIT.pretend(
                        bench,
                        job(service, "PretendGpu", "train-ranker", "search"),
                        NVIDIA_SMI,
                        bench.directory.resolve("never")),
                4);
    }

    private static JsonNode awaitPost(Webhook pager, String action, String team) {
        return await(action + " for " + team)
                .atMost(RunningService.PATIENCE)
                .until(
                        () -> pager.posts.stream()
                                .filter(post -> post.path("event_action")
                                                .asText()
                                                .equals(action)
                                        && post.path("routing_key").asText().equals(team))
                                .findFirst(),
                        Optional::isPresent)
                .orElseThrow();
    }

    /** Opens the page's runbook, and then its finding. */
    private static void follow(Browser browser, JsonNode page, String title) {
        browser.driver.get(page.at("/links/1/href").asText());
        assertThat(browser.text("article")).contains(title, "Mitigation");
        browser.driver.get(page.at("/links/0/href").asText());
        assertThat(browser.text("h1")).contains(title, "critical");
    }
}
