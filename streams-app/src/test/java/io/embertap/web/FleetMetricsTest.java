package io.embertap.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import io.embertap.protocol.ExecutorAdded;
import io.embertap.protocol.JobStart;
import io.embertap.testing.FakeDriver;
import io.embertap.testing.Scrape;
import io.embertap.testing.ScriptedRun;
import io.embertap.topology.Simulation;
import io.prometheus.metrics.expositionformats.PrometheusTextFormatWriter;
import java.io.ByteArrayOutputStream;
import java.util.Map;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class FleetMetricsTest {
    private static final long LINGER_MS = 300_000;
    private static final long MAX_BYTES = 100_000;

    @RegisterExtension
    final Simulation cluster = new Simulation();

    private Predicate<String> owned = runId -> true;

    @Test
    void seriesCarryOwnerLabelsAndBaseUnits() {
        FakeDriver driver = cluster.driver("etl");
        driver.app.labels = Map.of("team", "ads");
        driver.start(Map.of()).work().stage(0, 4, 1500);
        cluster.driver("unlabelled");
        cluster.pass(5);

        String labels =
                "{app_id=\"etl\",cluster=\"prod\",run_id=\"" + driver.runId() + "\",team=\"ads\",workload=\"etl\"}";
        assertThat(Scrape.samples(scrape(10)))
                .containsEntry("embertap_app_task_run_seconds_total" + labels, 6.0)
                .containsEntry("embertap_app_running_tasks" + labels, 2.0)
                .containsEntry("embertap_apps_running{cluster=\"prod\"}", 2.0)
                .containsEntry("embertap_findings{severity=\"critical\",type=\"scheduling_deadlock\"}", 0.0);
        assertThat(scrape(10))
                .contains("embertap_app_running{app_id=\"unlabelled\"", "embertap_app_info{app_id=\"etl\"")
                .doesNotContainPattern("(stage|task|executor)_id=");
    }

    @Test
    void seriesDisappearAfterTheirApp() {
        cluster.end(cluster.driver("etl").start(Map.of()));
        assertThat(scrape(10)).contains("app_id=\"etl\"");

        cluster.pass(300);
        assertThat(scrape(10))
                .doesNotContain("app_id=")
                .contains("embertap_week_core_seconds{cluster=\"prod\",team=\"\",workload=\"etl\"}");
    }

    @Test
    void theCapDropsHealthyAppsAndNeverAFinding() {
        cluster.driver("old-and-healthy");
        cluster.pass(5);
        cluster.driver("damaged").start(Map.of()).shuffle(0, 41);
        cluster.pass(5);

        assertThat(scrape(1))
                .contains("embertap_apps_omitted 1", "app_id=\"damaged\"")
                .doesNotContain("old-and-healthy");
        assertThat(scrape(0))
                .contains("embertap_finding_firing{app_ids=\"damaged\"", "embertap_finding_member{")
                .containsPattern(
                        "finding_info\\{apps=\"damaged\",id=\"(\\w+)\",url=\"https://example.com/embertap/findings/\\1\"}")
                .doesNotContain("app_id=");
    }

    @Test
    void aGpuThatIsSampledBeforeAndAfterItsExecutorIsKnownHasOneSeries() {
        FakeDriver driver = cluster.driver("train").start(Map.of());
        ExecutorAdded added = new ExecutorAdded();
        added.executorId = "7";
        added.host = "gpu-1";
        driver.send(ScriptedRun.gpuSample("7", 0, 50), added, ScriptedRun.gpuSample("7", 0, 50));
        cluster.pass(5);

        assertThat(cluster.summary(driver).gpuDevices()).hasSize(2);
        assertThat(scrape(10)).containsOnlyOnce("embertap_gpu_utilization_ratio{");
    }

    @Test
    void longLabelsCostOnlyTheirOwnAppsTheirSeries() {
        for (int app = 0; app < 20; app++) {
            cluster.driver("wordy" + app).app.labels = Map.of("note", "報\"".repeat(50));
        }
        cluster.pass(5);
        cluster.driver("terse");
        cluster.pass(5);

        String scrape = scrape(100);
        assertThat(scrape).contains("app_id=\"terse\"", "app_id=\"wordy").doesNotContain("embertap_apps_omitted 0");
        assertThat(scrape.lines()
                        .filter(line -> line.startsWith("embertap_app_"))
                        .mapToLong(line -> line.getBytes(UTF_8).length + 1)
                        .sum())
                .isBetween(MAX_BYTES * 3 / 4, MAX_BYTES);
    }

    @Test
    void usersTextStaysText() {
        FakeDriver driver = cluster.driver("etl");
        driver.app.name = "報表 \"a\"\\\n} 1";
        driver.app.labels = Map.of(
                "severity",
                "low",
                "cost.centre",
                "7",
                "Cost-Centre",
                "8",
                "1st",
                "x",
                "__name__",
                "y",
                "队",
                "z",
                "model",
                "m");
        cluster.pass(5);

        assertThat(scrape(10))
                .contains(
                        "name=\"報表 \\\"a\\\"\\\\\\n} 1\"",
                        "label_severity=\"low\"",
                        "label_model=\"m\"",
                        "cost_centre=\"8\"",
                        "label_1st=\"x\"")
                .doesNotContain("__name__");
    }

    @Test
    void anotherReplicasRunHasNoSeriesButIsCountedAndKeepsItsFinding() {
        FakeDriver own = cluster.driver("own").start(Map.of()).work();
        FakeDriver foreign = cluster.driver("foreign").start(Map.of()).work();
        foreign.send(new JobStart());
        cluster.driver("also-foreign").start(Map.of());
        cluster.pass(40);
        cluster.silence(foreign);
        cluster.pass(130);
        owned = own.runId()::equals;

        String scrape = scrape(10);

        assertThat(scrape.lines().filter(line -> line.startsWith("embertap_app_")))
                .isNotEmpty()
                .allMatch(line -> line.contains(own.runId()));
        assertThat(scrape)
                .contains(
                        "embertap_finding_firing{app_ids=\"foreign\"",
                        "embertap_apps_running{cluster=\"prod\"} 2.0",
                        "embertap_apps_omitted 0.0");
    }

    private String scrape(int maxApps) {
        ByteArrayOutputStream text = new ByteArrayOutputStream();
        assertThatCode(() -> PrometheusTextFormatWriter.create()
                        .write(
                                text,
                                new FleetMetrics(
                                                cluster.fleet(),
                                                () -> owned,
                                                maxApps,
                                                MAX_BYTES,
                                                LINGER_MS,
                                                "https://example.com/embertap")
                                        .at(cluster.now())))
                .doesNotThrowAnyException();
        return text.toString(UTF_8);
    }
}
