package io.embertap.cluster;

import io.embertap.capacity.Amounts;
import io.embertap.capacity.Capacity;
import io.embertap.capacity.DriverLimit;
import io.fabric8.kubernetes.api.model.ResourceQuota;
import io.fabric8.kubernetes.api.model.ScopeSelector;
import io.fabric8.kubernetes.api.model.ScopedResourceSelectorRequirement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The ResourceQuotas that limit every pod of a namespace, and those that can limit its drivers alone. */
final class ResourceQuotas {
    private ResourceQuotas() {}

    /** Takes what the pods that are on their way out hold, by namespace. */
    static List<Capacity.Quota> onEveryPod(List<ResourceQuota> quotas, Map<String, Amounts> leaving) {
        return quotas.stream()
                .filter(ResourceQuotas::limitsEveryPod)
                .map(quota -> quota(quota, leaving))
                .toList();
    }

    static List<DriverLimit> onPriorityClasses(List<ResourceQuota> quotas) {
        List<DriverLimit> limits = new ArrayList<>();
        for (ResourceQuota quota : quotas) {
            ScopeSelector selector = quota.getSpec().getScopeSelector();
            List<ScopedResourceSelectorRequirement> rules =
                    selector == null ? List.of() : selector.getMatchExpressions();
            if (rules.size() == 1
                    && rules.get(0).getScopeName().equals("PriorityClass")
                    && rules.get(0).getOperator().equals("In")) {
                rules.get(0)
                        .getValues()
                        .forEach(name -> limits.add(new DriverLimit(
                                quota.getMetadata().getNamespace(),
                                name,
                                quota.getMetadata().getName(),
                                PodSizes.ofQuota(quota.getSpec().getHard()),
                                null,
                                null)));
            }
        }
        return limits;
    }

    private static boolean limitsEveryPod(ResourceQuota quota) {
        return quota.getStatus() != null
                && quota.getSpec().getScopes().isEmpty()
                && quota.getSpec().getScopeSelector() == null;
    }

    private static Capacity.Quota quota(ResourceQuota quota, Map<String, Amounts> leaving) {
        String namespace = quota.getMetadata().getNamespace();
        Amounts hard = PodSizes.ofQuota(quota.getStatus().getHard());
        Amounts staying =
                PodSizes.ofQuota(quota.getStatus().getUsed()).minus(leaving.getOrDefault(namespace, Amounts.NONE));
        return new Capacity.Quota(namespace, quota.getMetadata().getName(), hard, hard.minus(staying));
    }
}
