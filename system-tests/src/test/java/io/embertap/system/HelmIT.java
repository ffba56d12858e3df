package io.embertap.system;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.embertap.api.Json;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.Pod;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.kafka.clients.admin.Admin;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The chart on a real API server. Its pod has no kubelet, so the test runs what the pod's spec says. */
class HelmIT {
    private static final String NAMESPACE = "monitoring";
    private static final String EXTRAS =
            "watch.enabled=true,existingSecret=login,serviceMonitor.enabled=true,serviceMonitor.sendToken=true,"
                    + "prometheusRule.enabled=true,dashboards.enabled=true,publicUrl=https://example.com/spark";

    @RegisterExtension
    final Bench bench = new Bench();

    @Test
    void itLintsAndRefusesWrongValues() throws Exception {
        bench.exec("helm", "lint", "--strict", "helm/embertap");
        bench.exec("helm", "lint", "--strict", "helm/embertap", "--set", "kafka.bootstrapServers=kafka:9092," + EXTRAS);

        assertThatThrownBy(() -> bench.exec("helm", "template", "helm/embertap"))
                .hasMessageContaining("Set kafka.bootstrapServers");
        assertThatThrownBy(() -> bench.exec(
                        "helm", "template", "helm/embertap", "--set", "kafka.bootstrapServers=kafka:9092,replicas=3"))
                .hasMessageContaining("replicas");
    }

    @Test
    void itMakesALoginAndGivesItToPrometheusUnlessToldToHaveNone() throws Exception {
        String values = "kafka.bootstrapServers=kafka:9092,serviceMonitor.enabled=true,fullnameOverride=e";

        assertThat(bench.exec("helm", "template", "helm/embertap", "--set", values))
                .containsPattern("EMBERTAP_HTTP_TOKEN: \"[\\w+/=]{56}\"")
                .contains("secretRef: {name: \"e-login\"}")
                .containsPattern("credentials:\\s+name: \"e-login\"");
        assertThat(bench.exec("helm", "template", "helm/embertap", "--set", values + ",settings.http.login=none"))
                .contains("http.login=none")
                .doesNotContain("e-login", "credentials");
    }

    @Tag("full")
    @Tag("ci")
    @Test
    void itInstallsUpgradesAndWatchesUnderItsOwnRole() throws Exception {
        Programs.require("helm");
        try (ControlPlane plane = new ControlPlane(bench)) {
            plane.run(
                    "kubectl create namespace monitoring && kubectl label namespace monitoring pod-security.kubernetes.io/enforce=restricted"
                            + " && kubectl create secret generic login -n monitoring --from-literal=EMBERTAP_HTTP_TOKEN=sesame");
            plane.create(operatorKind("ServiceMonitor"));
            plane.create(operatorKind("PrometheusRule"));
            String release = " embertap '" + bench.project.root() + "/helm/embertap' -n " + NAMESPACE;
            String mayWatch = "kubectl auth can-i --as system:serviceaccount:monitoring:embertap -A ";

            plane.run("helm install" + release + " --set kafka.bootstrapServers=" + bench.service().kafka);
            Pod first = awaitPod(plane, "");
            assertThat(plane.run(mayWatch + "watch pods || true")).isEqualTo("no\n");
            assertThat(plane.run("kubectl get pvc,pdb -n monitoring -o name"))
                    .contains("data-embertap-0", "poddisruptionbudget.policy/embertap");

            String token = "kubectl get secret embertap-login -n monitoring -o jsonpath='{.data.EMBERTAP_HTTP_TOKEN}'";
            String made = plane.run(token);
            plane.run("helm upgrade" + release + " --reuse-values");
            assertThat(plane.run(token)).isNotBlank().isEqualTo(made);

            plane.run("helm upgrade" + release + " --reuse-values --set " + EXTRAS
                    + ",settings.topic.prefix=chart,settings.topic.partitions=2");
            plane.run("kubectl delete pod embertap-0 -n monitoring --ignore-not-found");
            Pod pod = awaitPod(plane, first.getMetadata().getAnnotations().get("checksum/settings"));
            assertThat(plane.run(mayWatch + "delete pods; " + mayWatch + "list secrets; " + mayWatch + "watch pods"))
                    .isEqualTo("no\nno\nyes\n");
            assertShipsTheProjectsFiles(plane);

            RunningService service = RunningService.start(bench.children, process(plane, pod));
            Container container = pod.getSpec().getContainers().get(0);
            for (var probe :
                    List.of(container.getStartupProbe(), container.getLivenessProbe(), container.getReadinessProbe())) {
                assertThat(service.text(probe.getHttpGet().getPath())).isEqualTo("ok\n");
            }
            assertThat(Http.get(service.url + "/metrics", null).statusCode()).isEqualTo(401);
            service.token = "sesame";
            await().atMost(RunningService.PATIENCE)
                    .untilAsserted(() -> assertThat(service.text("/metrics"))
                            .contains(
                                    "embertap_capacity_watch{cluster=\"default\",state=\"ok\"} 1",
                                    "url=\"https://example.com/spark\""));

            service.child.process().destroy();
            service.child.process().waitFor();
            try (Admin kafka = Admin.create(Map.<String, Object>of("bootstrap.servers", service.kafka))) {
                assertThat(kafka.describeConsumerGroups(List.of("chart.service"))
                                .all()
                                .get()
                                .get("chart.service")
                                .members())
                        .as("a stopped pod keeps its place")
                        .singleElement()
                        .satisfies(member -> assertThat(member.groupInstanceId().orElseThrow())
                                .startsWith("embertap-0"));
            }
        }
    }

    private void assertShipsTheProjectsFiles(ControlPlane plane) throws Exception {
        Path rules = Files.writeString(
                bench.directory.resolve("rules.yml"),
                plane.run("kubectl get prometheusrule embertap -n monitoring -o jsonpath='{.spec}'"));
        Path test =
                Files.writeString(bench.directory.resolve("rules.test.yml"), bench.read("prometheus/rules.test.yml"));
        assertThat(rules).content().contains("SparkSchedulingDeadlock");
        bench.exec("promtool", "test", "rules", test.toString());

        List<JsonNode> dashboards = new ArrayList<>();
        for (var map : plane.api
                .configMaps()
                .inNamespace(NAMESPACE)
                .withLabel("grafana_dashboard", "1")
                .list()
                .getItems()) {
            dashboards.add(Json.parse(String.join("", map.getData().values()).getBytes(UTF_8)));
        }
        assertThat(dashboards).containsExactlyInAnyOrderElementsOf(Dashboards.all());

        Map<String, String> selector = new HashMap<>();
        Json.parse(plane.run("kubectl get servicemonitor embertap -n monitoring -o json")
                        .getBytes(UTF_8))
                .at("/spec/selector/matchLabels")
                .properties()
                .forEach(label -> selector.put(label.getKey(), label.getValue().asText()));
        assertThat(plane.api
                        .services()
                        .inNamespace(NAMESPACE)
                        .withLabels(selector)
                        .list()
                        .getItems())
                .as("each replica is scraped once")
                .hasSize(1);
    }

    /** The pod exists only if the namespace's restricted policy has admitted it. */
    private static Pod awaitPod(ControlPlane plane, String oldChecksum) {
        return await().atMost(RunningService.PATIENCE)
                .until(
                        () -> plane.api
                                .pods()
                                .inNamespace(NAMESPACE)
                                .withName("embertap-0")
                                .get(),
                        pod -> pod != null
                                && !pod.getMetadata()
                                        .getAnnotations()
                                        .get("checksum/settings")
                                        .equals(oldChecksum));
    }

    private ProcessBuilder process(ControlPlane plane, Pod pod) throws IOException, InterruptedException {
        Container spec = pod.getSpec().getContainers().get(0);
        StandInContainer container = new StandInContainer(bench, "service");
        assertThat(container.user).startsWith(pod.getSpec().getSecurityContext().getRunAsUser() + ":");
        for (var volume : pod.getSpec().getVolumes().stream()
                .filter(any -> any.getConfigMap() != null)
                .toList()) {
            String path = spec.getVolumeMounts().stream()
                    .filter(mount -> mount.getName().equals(volume.getName()))
                    .findFirst()
                    .orElseThrow()
                    .getMountPath();
            for (var file : plane.api
                    .configMaps()
                    .inNamespace(NAMESPACE)
                    .withName(volume.getConfigMap().getName())
                    .get()
                    .getData()
                    .entrySet()) {
                container.mount(path + "/" + file.getKey(), file.getValue());
            }
        }

        Map<String, String> variables = new HashMap<>();
        plane.api
                .secrets()
                .inNamespace(NAMESPACE)
                .withName(spec.getEnvFrom().get(0).getSecretRef().getName())
                .get()
                .getData()
                .forEach((name, value) ->
                        variables.put(name, new String(Base64.getDecoder().decode(value), UTF_8)));
        for (EnvVar variable : spec.getEnv()) {
            variables.put(
                    variable.getName(),
                    variable.getValueFrom() != null
                            ? plane.run("kubectl get pod embertap-0 -n monitoring -o jsonpath='{."
                                    + variable.getValueFrom().getFieldRef().getFieldPath() + "}'")
                            : Pattern.compile("\\$\\((\\w+)\\)")
                                    .matcher(variable.getValue())
                                    .replaceAll(name -> variables.get(name.group(1))));
        }
        assertThat(pod.getSpec().getAutomountServiceAccountToken()).isTrue();
        Path token = Files.writeString(
                bench.directory.resolve("token"),
                plane.run("kubectl create token -n monitoring " + pod.getSpec().getServiceAccountName())
                        .strip());
        variables.putAll(Map.of(
                "EMBERTAP_HTTP_PORT", "0",
                "KUBERNETES_SERVICE_HOST", "127.0.0.1",
                "KUBERNETES_SERVICE_PORT", String.valueOf(URI.create(plane.url).getPort()),
                "KUBERNETES_AUTH_SERVICEACCOUNT_TOKEN", token.toString(),
                "KUBERNETES_CERTS_CA_FILE",
                        bench.directory.resolve("certificates/apiserver.crt").toString()));
        return container.run(spec.getArgs(), variables);
    }

    /** Stands in for one of the Prometheus Operator's definitions, and accepts any fields. */
    private static String operatorKind(String kind) {
        return """
                apiVersion: apiextensions.k8s.io/v1
                kind: CustomResourceDefinition
                metadata: {name: %1$ss.monitoring.coreos.com}
                spec:
                  group: monitoring.coreos.com
                  scope: Namespaced
                  names: {kind: %2$s, plural: %1$ss}
                  versions:
                    - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}
                """.formatted(kind.toLowerCase(Locale.ROOT), kind);
    }
}
