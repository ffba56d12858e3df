package io.embertap.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.embertap.harness.StandaloneCluster;
import java.io.IOException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The warning before a deadlock, and drivers that never start, on a real standalone master and Kubernetes scheduler. */
@Tag("full")
class BeforeDeadlockIT {
    private static final String RISK = "deadlock_risk";
    private static final String UNSTARTED = "app_not_started";

    @RegisterExtension
    final Bench bench = new Bench();

    @Test
    void onAStandaloneCluster() throws Exception {
        StandaloneCluster cluster = new StandaloneCluster(bench.spark(4), bench.children, bench.directory);
        cluster.startMaster();
        cluster.startWorker(3);
        RunningService service = watching("standalone.url=" + cluster.webUrl());
        cluster.submit(bench.job("WordCount", service.kafka));
        String huge = cluster.submit(bench.job("WordCount", service.kafka).set("spark.driver.memory", "5g"));

        JsonNode unstarted = service.awaitFinding(bench.name, UNSTARTED, "state", "firing");
        assertThat(unstarted.at("/evidence/cause").asText()).isEqualTo("too_big");
        assertThat(unstarted.at("/appIds/0").asText()).isEqualTo(huge);
        Matcher limit = Pattern.compile("spark.deploy.maxDrivers=1\\b")
                .matcher(service.awaitFinding(bench.name, RISK, "state", "firing")
                        .path("remedy")
                        .asText());
        assertThat(limit.find()).isTrue();
        service.ended(bench.name);

        cluster.close();
        cluster.startMaster("-D" + limit.group());
        cluster.startWorker(3);

        assertPrevented(service, "spark.deploy.maxDrivers");
    }

    @Test
    void onKubernetes() throws Exception {
        try (ControlPlane plane = withNode()) {
            RunningService service = watching("kubernetes.kubeconfig=" + plane.kubeconfig("admin"));
            plane.create(pod("first", "driver", 1, "", ""));
            plane.create(pod("first", "executor", 2, "", ""));
            String remedy = service.awaitFinding(bench.name, RISK, "state", "firing")
                    .path("remedy")
                    .asText();

            plane.run("kubectl delete pods --all --force");
            plane.run(remedy.lines()
                    .filter(line -> line.matches("kubectl create .*|echo .*"))
                    .collect(Collectors.joining(" && ")));
            String limited = "priorityClassName: spark-driver,";
            await().atMost(RunningService.PATIENCE)
                    .ignoreExceptions()
                    .untilAsserted(() -> plane.create(pod("second", "driver", 1, "", limited)));
            plane.create(pod("second", "executor", 2, "", ""));

            assertPrevented(service, "spark-drivers");
            assertThatThrownBy(() -> plane.create(pod("third", "driver", 1, "", limited)))
                    .hasMessageContaining("exceeded quota");
        }
    }

    /** Volcano itself does not run here, so its PodGroup is written as it would leave it. */
    @Test
    void pendingDriverPods() throws Exception {
        try (ControlPlane plane = withNode()) {
            RunningService service = watching("kubernetes.kubeconfig=" + plane.kubeconfig("admin"));
            plane.create("""
                    apiVersion: apiextensions.k8s.io/v1
                    kind: CustomResourceDefinition
                    metadata: {name: podgroups.scheduling.volcano.sh}
                    spec:
                      group: scheduling.volcano.sh
                      scope: Namespaced
                      names: {kind: PodGroup, plural: podgroups}
                      versions: [{name: v1beta1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]
                    """);
            await().atMost(RunningService.PATIENCE).ignoreExceptions().untilAsserted(() -> plane.create("""
                    apiVersion: scheduling.volcano.sh/v1beta1
                    kind: PodGroup
                    metadata: {name: gang, namespace: default}
                    spec: {minMember: 1, minResources: {cpu: "5", memory: 2816Mi}}
                    status: {phase: Pending}
                    """));
            plane.create(pod("gang", "driver", 1, "scheduling.k8s.io/group-name: gang", "schedulerName: volcano,"));
            plane.create(pod("huge", "driver", 4, "", ""));

            await().atMost(RunningService.PATIENCE)
                    .untilAsserted(() -> assertThat(service.findings(bench.name))
                            .extracting(finding -> finding.at("/appIds/0").asText() + " "
                                    + finding.at("/evidence/cause").asText())
                            .containsExactlyInAnyOrder("gang group_too_big", "huge too_big"));
            assertThat(service.findings(bench.name).toString()).contains("Insufficient cpu");
        }
    }

    private void assertPrevented(RunningService service, String limit) {
        service.awaitFinding(bench.name, RISK, "state", "resolved");
        await().atMost(RunningService.PATIENCE)
                .untilAsserted(() -> assertThat(service.json("/api/v1/clusters/" + bench.name)
                                .at("/latest/margin/preventedBy")
                                .asText())
                        .isEqualTo(limit));
    }

    private ControlPlane withNode() throws Exception {
        ControlPlane plane = new ControlPlane(bench);
        plane.create(
                "apiVersion: v1\nkind: Node\nmetadata: {name: node-a}\nstatus: {capacity: {cpu: 3200m, memory: 64Gi, pods: '110'}}");
        return plane;
    }

    private static String pod(String app, String role, int cores, String annotation, String field) {
        return """
                apiVersion: v1
                kind: Pod
                metadata: {name: %1$s-%2$s, namespace: default, labels: {spark-app-selector: %1$s, spark-role: %2$s}, annotations: {%4$s}}
                spec: {%5$s containers: [{name: spark, image: spark, resources: {requests: {cpu: "%3$d", memory: 1408Mi}}}]}
                """.formatted(app, role, cores, annotation, field);
    }

    private RunningService watching(String setting) throws IOException {
        return bench.ownService("--set", "stall.after=10s", "--set", "clusters." + bench.name + "." + setting);
    }
}
