package io.embertap.cluster;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.embertap.capacity.Amounts;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.client.dsl.base.ResourceDefinitionContext;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What Volcano's PodGroups and YuniKorn's task groups say of a driver's pod. */
final class Gangs {
    static final ResourceDefinitionContext POD_GROUPS = new ResourceDefinitionContext.Builder()
            .withGroup("scheduling.volcano.sh")
            .withVersion("v1beta1")
            .withKind("PodGroup")
            .withPlural("podgroups")
            .withNamespaced(true)
            .build();

    private static final String GROUP_NAME = "scheduling.k8s.io/group-name";
    private static final String TASK_GROUP = "yunikorn.apache.org/task-group-name";

    /** The only annotations that the watch keeps. */
    static final Set<String> ANNOTATIONS = Set.of(GROUP_NAME, TASK_GROUP);

    private static final ObjectMapper JSON = new ObjectMapper();

    private final Map<String, PodGroup> groups = new HashMap<>();

    /** A PodGroup is pending until Volcano admits it to its queue. */
    record PodGroup(
            boolean pending, Amounts minResources, @Nullable String message) {}

    Gangs(List<GenericKubernetesResource> podGroups) {
        for (GenericKubernetesResource group : podGroups) {
            JsonNode fields = JSON.valueToTree(group.getAdditionalProperties());
            Map<String, Quantity> least = fields.at("/spec/minResources")
                    .propertyStream()
                    .collect(Collectors.toMap(
                            Map.Entry::getKey,
                            amount -> new Quantity(amount.getValue().asText())));
            groups.put(
                    group.getMetadata().getNamespace() + "/"
                            + group.getMetadata().getName(),
                    new PodGroup(
                            fields.at("/status/phase").asText("Pending").equals("Pending"),
                            PodSizes.amounts(least, name -> name)
                                    .only(Set.of(Amounts.CPU, Amounts.MEMORY, "nvidia.com/gpu")),
                            fields.at("/status/conditions")
                                    .valueStream()
                                    .filter(condition ->
                                            condition.path("type").asText().equals("Unschedulable"))
                                    .map(condition -> condition.path("message").asText())
                                    .findFirst()
                                    .orElse(null)));
        }
    }

    static boolean namesGroup(Pod pod) {
        return pod.getMetadata().getAnnotations().containsKey(GROUP_NAME);
    }

    Optional<PodGroup> groupOf(Pod pod) {
        return Optional.ofNullable(groups.get(pod.getMetadata().getNamespace() + "/"
                + pod.getMetadata().getAnnotations().get(GROUP_NAME)));
    }

    /** A group that cannot be read is taken to be large enough, which warns nobody. */
    boolean admitsTogether(Pod driver, Amounts withExecutor) {
        Amounts needed = withExecutor.only(Set.of(Amounts.CPU, Amounts.MEMORY));
        return driver.getMetadata().getAnnotations().containsKey(TASK_GROUP)
                || (namesGroup(driver)
                        && groupOf(driver)
                                .map(group -> group.minResources.covers(needed))
                                .orElse(true));
    }
}
