package io.embertap.cluster;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.Affinity;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.NodeSelector;
import io.fabric8.kubernetes.api.model.NodeSelectorRequirement;
import io.fabric8.kubernetes.api.model.NodeSelectorTerm;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.Taint;
import io.fabric8.kubernetes.api.model.Toleration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Which nodes a pod may run on. */
record NodeChoice(Map<String, String> selector, List<NodeSelectorTerm> terms, List<Toleration> tolerations) {
    static NodeChoice of(PodSpec pod) {
        Affinity affinity = pod.getAffinity();
        NodeSelector required = affinity == null || affinity.getNodeAffinity() == null
                ? null
                : affinity.getNodeAffinity().getRequiredDuringSchedulingIgnoredDuringExecution();
        return new NodeChoice(
                pod.getNodeSelector(),
                required == null ? List.of() : required.getNodeSelectorTerms(),
                pod.getTolerations());
    }

    /** Names a constraint of the pod's that depends on more than the node, if it has one. */
    static @Nullable String unmodelled(PodSpec pod) {
        Affinity affinity = requireNonNullElse(pod.getAffinity(), new Affinity());
        if ((affinity.getPodAffinity() != null
                        && !affinity.getPodAffinity()
                                .getRequiredDuringSchedulingIgnoredDuringExecution()
                                .isEmpty())
                || (affinity.getPodAntiAffinity() != null
                        && !affinity.getPodAntiAffinity()
                                .getRequiredDuringSchedulingIgnoredDuringExecution()
                                .isEmpty())) {
            return "an executor has pod affinity";
        } else if (pod.getTopologySpreadConstraints().stream()
                .anyMatch(spread -> "DoNotSchedule".equals(spread.getWhenUnsatisfiable()))) {
            return "an executor has a topology spread constraint";
        } else if (!pod.getResourceClaims().isEmpty()
                || pod.getVolumes().stream()
                        .anyMatch(
                                volume -> volume.getPersistentVolumeClaim() != null || volume.getEphemeral() != null)) {
            return "an executor claims a volume or a device";
        }
        boolean hostPort = pod.getContainers().stream()
                .flatMap(container -> container.getPorts().stream())
                .anyMatch(port -> port.getHostPort() != null);
        return hostPort ? "an executor needs a host port" : null;
    }

    boolean admits(Node node) {
        Map<String, String> labels = node.getMetadata().getLabels();
        Map<String, String> fields = Map.of("metadata.name", node.getMetadata().getName());
        return labels.entrySet().containsAll(selector.entrySet())
                && (node.getSpec() == null
                        || node.getSpec().getTaints().stream().allMatch(this::tolerates))
                && (terms.isEmpty()
                        || terms.stream()
                                .anyMatch(term -> term.getMatchExpressions().stream()
                                                .allMatch(rule -> matches(rule, labels))
                                        && term.getMatchFields().stream().allMatch(rule -> matches(rule, fields))));
    }

    private boolean tolerates(Taint taint) {
        return "PreferNoSchedule".equals(taint.getEffect())
                || tolerations.stream()
                        .anyMatch(toleration -> isBlankOr(toleration.getEffect(), taint.getEffect())
                                && isBlankOr(toleration.getKey(), taint.getKey())
                                && ("Exists".equals(toleration.getOperator())
                                        || requireNonNullElse(toleration.getValue(), "")
                                                .equals(requireNonNullElse(taint.getValue(), ""))));
    }

    private static boolean isBlankOr(@Nullable String tolerated, String actual) {
        return tolerated == null || tolerated.isEmpty() || tolerated.equals(actual);
    }

    private static boolean matches(NodeSelectorRequirement rule, Map<String, String> labels) {
        String value = labels.get(rule.getKey());
        return switch (rule.getOperator()) {
            case "In" -> value != null && rule.getValues().contains(value);
            case "NotIn" -> value == null || !rule.getValues().contains(value);
            case "Exists" -> value != null;
            case "DoesNotExist" -> value == null;
            case "Gt" -> value != null && compare(value, rule.getValues().get(0)) > 0;
            case "Lt" -> value != null && compare(value, rule.getValues().get(0)) < 0;
            default -> true;
        };
    }

    private static int compare(String left, String right) {
        String number = "-?\\d{1,18}";
        return left.matches(number) && right.matches(number)
                ? Long.compare(Long.parseLong(left), Long.parseLong(right))
                : 0;
    }
}
