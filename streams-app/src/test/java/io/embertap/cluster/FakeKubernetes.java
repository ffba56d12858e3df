package io.embertap.cluster;

import io.embertap.capacity.Capacity;
import io.fabric8.kubernetes.api.model.Event;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.ResourceQuota;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The objects that an API server would hold, read by the real conversion. */
public final class FakeKubernetes {
    private static final Instant NOW = Instant.parse("2030-01-01T00:00:00Z");
    private static final KubernetesSerialization YAML = new KubernetesSerialization();

    private final List<Pod> pods = new ArrayList<>();
    private final List<Node> nodes = new ArrayList<>();
    private final List<ResourceQuota> quotas = new ArrayList<>();
    private final List<Event> events = new ArrayList<>();
    private final List<GenericKubernetesResource> podGroups = new ArrayList<>();
    private NodeGroups groups = new NodeGroups();

    public Capacity snapshot() {
        return new KubernetesCapacity(Map.of(), groups, new Gangs(podGroups), events, NOW).of(pods, nodes, quotas);
    }

    public Node node(String name, String cpu) {
        nodes.add(YAML.unmarshal(
                "metadata: {name: %s}\nspec: {}\nstatus: {allocatable: {cpu: '%s', memory: 64Gi, pods: '110'}}"
                        .formatted(name, cpu),
                Node.class));
        return nodes.get(nodes.size() - 1);
    }

    public void quota(String hard, String used) {
        quotas.add(YAML.unmarshal(
                "metadata: {name: q, namespace: default}\nspec: {}\nstatus: {hard: {requests.cpu: '%s'}, used: {requests.cpu: '%s'}}"
                        .formatted(hard, used),
                ResourceQuota.class));
    }

    /** A pod that the scheduler has refused, or has put on the node. Later pods are younger. */
    public Pod pod(String appId, String role, int cores, String node) {
        Pod pod = YAML.unmarshal("""
                metadata: {name: %1$s-%2$s, namespace: default, creationTimestamp: '%4$s', labels: {spark-app-selector: %1$s, spark-role: %2$s}}
                spec: {containers: [{resources: {requests: {cpu: '%3$d', memory: 1408Mi}}}]}
                status: {conditions: [{type: PodScheduled, reason: Unschedulable, message: Insufficient cpu}]}
                """.formatted(appId, role, cores, NOW.plusSeconds(pods.size())), Pod.class);
        pod.getSpec().setNodeName(node);
        pods.add(pod);
        return pod;
    }

    public void limitDrivers(String priorityClass, int pods) {
        quotas.add(YAML.unmarshal("""
                metadata: {name: drivers, namespace: default}
                spec: {hard: {pods: '%d'}, scopeSelector: {matchExpressions: [{scopeName: PriorityClass, operator: In, values: [%s]}]}}
                """.formatted(pods, priorityClass), ResourceQuota.class));
    }

    /** Puts a pod in one of Volcano's PodGroups. */
    public void group(Pod pod, String phase, String minResources) {
        String name = pod.getMetadata().getName();
        pod.getSpec().setSchedulerName("volcano");
        pod.getMetadata().getAnnotations().put("scheduling.k8s.io/group-name", name);
        podGroups.add(YAML.unmarshal("""
                metadata: {name: %s, namespace: default}
                spec: {minResources: %s}
                status: {phase: %s, conditions: [{type: Unschedulable, message: 1/1 tasks in gang unschedulable}]}
                """.formatted(name, minResources, phase), GenericKubernetesResource.class));
    }

    public void restartWatch() {
        groups = new NodeGroups();
    }

    public void promiseNode(Pod pod, Duration ago) {
        events.add(YAML.unmarshal(
                "metadata: {}\nfirstTimestamp: '%s'\ninvolvedObject: {namespace: default, name: %s}"
                        .formatted(NOW.minus(ago), pod.getMetadata().getName()),
                Event.class));
    }

    public void remove(String appId) {
        pods.removeIf(pod -> pod.getMetadata().getName().startsWith(appId + "-"));
    }
}
