package io.embertap.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.embertap.harness.Children;
import io.embertap.harness.ExampleJob;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Real apps wait on a real YARN, and what the findings print puts it right. */
@Tag("full")
class YarnWatchIT {
    private static final String DEADLOCK = "scheduling_deadlock";
    private static final String RISK = "deadlock_risk";
    private static final String UNSTARTED = "app_not_started";
    private static final String CAPACITY = "yarn.scheduler.capacity.";
    private static final long STALL_AFTER_MS = 20_000;

    @RegisterExtension
    final Bench bench = new Bench();

    private YarnCluster yarn;
    private RunningService service;
    private boolean fair;
    private int reloads = 100;

    @Test
    void aDeadlockIsConfirmedAndItsCommandEndsIt() throws Exception {
        start("capacity", "1");
        for (Children.Child submission : List.of(submit(job("first")), submit(job("second")))) {
            submission.finish(Bench.JOB_LIMIT);
        }
        yarn.startNodeManager(3072);

        endDeadlock();
    }

    @ParameterizedTest
    @ValueSource(strings = {"capacity", "fair"})
    void theWarningComesFirstAndTheLastingFixKeepsTheDeadlockAway(String scheduler) throws Exception {
        start(scheduler, "1");
        yarn.startNodeManager(3072);
        submit(job("alone"));
        JsonNode risk = service.awaitFinding(bench.name, RISK, "state", "firing");
        assertThat(risk.at("/evidence/deadlockAt").asInt()).isEqualTo(2);
        awaitApps("FINISHED", 1);

        submitTogether("first", "second");
        JsonNode deadlock = endDeadlock();
        assertThat(share(deadlock)).isEqualTo(share(risk));
        applyShare(deadlock);

        submitTogether("third", "fourth");
        await().atMost(Bench.JOB_LIMIT)
                .until(() ->
                        yarn.get("/apps").toString().matches(".*(AM resource limit exceeded|maximum AM resource).*"));
        awaitApps("FINISHED", 4);
        for (String name : List.of("third", "fourth")) {
            assertThat(service.ended(name).path("outcome").asText()).isEqualTo("succeeded");
        }
        assertThat(service.awaitFinding(bench.name, RISK, "state", "resolved").path("id"))
                .isEqualTo(risk.path("id"));
        assertThat(service.findingTypes(bench.name)).containsExactlyInAnyOrder(DEADLOCK, RISK);
    }

    @ParameterizedTest
    @ValueSource(strings = {"capacity", "fair"})
    void appsThatStayAcceptedGetTheirCause(String scheduler) throws Exception {
        start(scheduler, "0.15");
        // YARN takes any size until it has seen its nodes.
        submit(job("huge").set("spark.driver.memory", "7g")).finish(Bench.JOB_LIMIT);
        yarn.startNodeManager(6144);
        JsonNode tooBig = awaitCause("too_big");
        assertThat(tooBig.at("/evidence/apps/0/needs/memory").asText()).isEqualTo("7936Mi");
        yarn.run("yarn application -kill " + tooBig.at("/appIds/0").asText());
        service.awaitFinding(bench.name, UNSTARTED, "state", "resolved");

        submit(bench.job("SlowTask", service.kafka).arguments("slow").set("spark.app.name", "slow"));
        awaitApps("RUNNING", 1);
        submit(job("held"));
        JsonNode held = awaitCause("masters_share");
        assertThat(held.path("severity").asText()).isEqualTo("warning");
        assertThat(held.at("/evidence/apps/0/schedulerSays").asText()).contains("AM resource");
        await().atMost(RunningService.PATIENCE)
                .untilAsserted(() -> assertThat(service.text("/clusters/" + bench.name))
                        .contains(held.at("/appIds/0").asText(), ">slow<"));
        try (Browser browser = new Browser(bench)) {
            for (String page : List.of(
                    "clusters",
                    "clusters/" + bench.name,
                    "findings/" + held.path("id").asText())) {
                browser.driver.get(service.url + "/" + page);
                browser.check("yarn-" + page.replace('/', '-'));
            }
        }

        applyShare(held);
        awaitApps("FINISHED", 1);
        assertThat(service.awaitFinding(
                                bench.name, UNSTARTED, "id", held.path("id").asText())
                        .path("state")
                        .asText())
                .isEqualTo("resolved");
    }

    private void start(String scheduler, String mastersShare) throws Exception {
        fair = scheduler.equals("fair");
        yarn = new YarnCluster(bench);
        if (fair) {
            yarn.set(
                            "yarn-site",
                            "yarn.resourcemanager.scheduler.class",
                            "org.apache.hadoop.yarn.server.resourcemanager.scheduler.fair.FairScheduler")
                    .set("yarn-site", "yarn.scheduler.fair.user-as-default-queue", "false");
        }
        setShare(mastersShare);
        yarn.startResourceManager();
        service = bench.ownService(
                "--set",
                "stall.after=" + STALL_AFTER_MS + "ms",
                "--set",
                "clusters." + bench.name + ".yarn.url=" + yarn.webUrl());
    }

    private JsonNode endDeadlock() throws Exception {
        JsonNode finding = service.awaitFinding(bench.name, DEADLOCK, "confidence", "confirmed");
        assertThat(finding.path("severity").asText()).isEqualTo("critical");
        assertThat(finding.path("appIds")).hasSize(2);
        assertThat(finding.path("victims")).hasSize(1);
        assertThat(service.millisToFire(finding)).isLessThanOrEqualTo(STALL_AFTER_MS + 10_000);

        yarn.run(finding.at("/evidence/commands/0").asText());

        for (JsonNode app : finding.at("/evidence/apps")) {
            String outcome = app.path("appId").equals(finding.at("/victims/0")) ? "killed" : "succeeded";
            await().atMost(Bench.JOB_LIMIT)
                    .untilAsserted(() -> assertThat(service.json(
                                            "/api/v1/apps/" + app.path("appId").asText())
                                    .path("outcome")
                                    .asText())
                            .isEqualTo(outcome));
        }
        service.awaitFinding(bench.name, DEADLOCK, "state", "resolved");
        assertThat(service.findingTypes(bench.name))
                .filteredOn(type -> !type.equals(RISK))
                .containsExactly(DEADLOCK);
        return finding;
    }

    private String share(JsonNode finding) {
        Matcher setting = Pattern.compile(
                        fair
                                ? "queue root.default\n  <maxAMShare>(.*)</maxAMShare>"
                                : CAPACITY + "root.default.maximum-am-resource-percent=(.*)")
                .matcher(finding.path("remedy").asText());
        assertThat(setting.find()).as(finding.toString()).isTrue();
        return setting.group(1);
    }

    private void applyShare(JsonNode finding) throws Exception {
        setShare(share(finding));
        if (fair) {
            await().atMost(RunningService.PATIENCE)
                    .until(() -> yarn.get("/scheduler")
                                    .at("/scheduler/schedulerInfo/rootQueue/maxApps")
                                    .asInt()
                            == reloads);
        } else {
            yarn.run(finding.path("remedy")
                    .asText()
                    .lines()
                    .reduce((line, last) -> last)
                    .orElseThrow());
        }
    }

    private void setShare(String share) throws IOException {
        if (fair) {
            // The limit on apps is out of reach, and only shows when the file has been read.
            Files.writeString(yarn.configuration().resolve("fair-scheduler.xml"), """
                    <allocations><queue name="root"><maxRunningApps>%d</maxRunningApps>
                    <queue name="default"><maxAMShare>%s</maxAMShare></queue></queue></allocations>
                    """.formatted(++reloads, share));
        } else {
            yarn.set("capacity-scheduler", CAPACITY + "root.default.maximum-am-resource-percent", share);
        }
    }

    private JsonNode awaitCause(String cause) {
        return await(cause)
                .atMost(Bench.JOB_LIMIT)
                .until(
                        () -> service.findings(bench.name).stream()
                                .filter(finding ->
                                        finding.at("/evidence/cause").asText().equals(cause))
                                .findFirst(),
                        Optional::isPresent)
                .orElseThrow();
    }

    private void awaitApps(String state, int count) {
        await(count + " " + state)
                .atMost(Bench.JOB_LIMIT)
                .until(() -> yarn.get("/apps?states=" + state).at("/apps/app").size() == count);
    }

    /** One in each mode. The node is paused meanwhile, so that both masters are placed before either can ask for more. */
    private void submitTogether(String inCluster, String client) throws Exception {
        yarn.signalNodeManager("STOP");
        submit(job(inCluster));
        submit(job(client).set("spark.submit.deployMode", "client"));
        awaitApps("ACCEPTED", 2);
        yarn.signalNodeManager("CONT");
    }

    private ExampleJob job(String name) {
        return bench.job("WordCount", service.kafka).set("spark.app.name", name);
    }

    private Children.Child submit(ExampleJob job) throws IOException, InterruptedException {
        return yarn.submit(job, 3);
    }
}
