package io.embertap.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.embertap.harness.StandaloneCluster;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Real drivers deadlock on real schedulers, and the finding's own command ends it. */
class ConfirmedDeadlockIT {
    private static final String DEADLOCK = "scheduling_deadlock";
    private static final long STALL_AFTER_MS = 20_000;

    @RegisterExtension
    final Bench bench = new Bench();

    @Tag("full")
    @Test
    void onAStandaloneCluster() throws Exception {
        StandaloneCluster cluster = new StandaloneCluster(bench.spark(4), bench.children, bench.directory);
        cluster.startMaster();
        RunningService service = watching("standalone.url=" + cluster.webUrl());
        for (String name : List.of("first", "second")) {
            cluster.submit(bench.job("WordCount", service.kafka).set("spark.app.name", name));
        }
        cluster.startWorker(3);

        JsonNode finding = service.awaitFinding(bench.name, DEADLOCK, "confidence", "confirmed");
        assertThat(finding.path("remedy").asText()).contains("spark.deploy.maxDrivers=1 ");
        List<String> words = List.of(finding.at("/evidence/commands/0").asText().split(" "));
        bench.children
                .start(
                        "kill",
                        bench.spark(4).java(bench.directory, List.of(), words.get(1), words.subList(2, words.size())))
                .finish(Bench.JOB_LIMIT);

        assertEnded(finding, service);
    }

    @ParameterizedTest
    @ValueSource(strings = "nodes")
    void onKubernetes(String limit) throws Exception {
        ExecutorService node = Executors.newSingleThreadExecutor();
        try (ControlPlane plane = new ControlPlane(bench)) {
            RunningService service = watching("kubernetes.kubeconfig=" + plane.kubeconfig("reader"));
            await().atMost(RunningService.PATIENCE)
                    .untilAsserted(() -> assertThat(service.text("/metrics")).contains("state=\"refused\"} 1"));
            assertThat(service.child.log()).contains("can only be suspected", "forbidden");
            plane.run("kubectl create clusterrole reader --verb=list,watch --resource=pods,nodes,resourcequotas,events"
                    + " && kubectl create clusterrolebinding reader --clusterrole=reader --user=reader");

            plane.create(
                    "apiVersion: v1\nkind: Node\nmetadata: {name: node-a}\nstatus: {capacity: {cpu: '%s', memory: 64Gi, pods: '110'}}"
                            .formatted(limit.equals("nodes") ? "3200m" : "64"));
            if (limit.equals("quota")) {
                plane.run("kubectl create quota team --hard=requests.cpu=3200m");
                await().atMost(RunningService.PATIENCE)
                        .until(() -> !plane.api
                                .resourceQuotas()
                                .inNamespace("default")
                                .withName("team")
                                .get()
                                .getStatus()
                                .getUsed()
                                .isEmpty());
            }
            StandInKubelet kubelet = new StandInKubelet(bench, plane);
            List.of("first", "second").forEach(name -> kubelet.submit(name, bench.job("WordCount", service.kafka)));
            Future<?> syncing = node.submit(() -> {
                while (true) {
                    kubelet.sync();
                    Thread.sleep(500);
                }
            });

            JsonNode finding = service.awaitFinding(bench.name, DEADLOCK, "confidence", "confirmed");
            assertThat(finding.at("/evidence/limit").asText()).isEqualTo(limit);
            assertThat(finding.path("remedy").asText())
                    .contains("minResources: {\"cpu\": \"3\", \"memory\": \"2816Mi\"}");
            plane.run(finding.at("/evidence/commands/0").asText());

            assertEnded(finding, service);
            assertThat(syncing).isNotDone();
        } finally {
            node.shutdownNow();
        }
    }

    @Tag("full")
    @Test
    void onKubernetesByQuota() throws Exception {
        onKubernetes("quota");
    }

    private RunningService watching(String setting) throws IOException {
        return bench.ownService(
                "--set", "stall.after=" + STALL_AFTER_MS + "ms", "--set", "clusters." + bench.name + "." + setting);
    }

    private void assertEnded(JsonNode finding, RunningService service) throws Exception {
        assertThat(finding.path("severity").asText()).isEqualTo("critical");
        assertThat(finding.path("victims")).hasSize(1);
        assertThat(service.millisToFire(finding)).isLessThanOrEqualTo(STALL_AFTER_MS + 10_000);

        String survivor = finding.at("/evidence/apps")
                .valueStream()
                .filter(app -> !app.path("appId").equals(finding.at("/victims/0")))
                .findFirst()
                .orElseThrow()
                .path("name")
                .asText();
        assertThat(service.ended(survivor).at("/jobCounts/succeeded").asInt()).isEqualTo(1);
        service.awaitFinding(bench.name, DEADLOCK, "state", "resolved");
        assertThat(service.findingTypes(bench.name))
                .filteredOn(type -> !type.equals("deadlock_risk"))
                .containsExactly(DEADLOCK);
    }
}
