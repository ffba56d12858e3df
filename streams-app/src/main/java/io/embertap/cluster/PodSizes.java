package io.embertap.cluster;

import io.embertap.capacity.Amounts;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.ResourceRequirements;
import java.math.RoundingMode;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Counts resources as Kubernetes' scheduler and quotas do. */
final class PodSizes {
    private static final long LARGEST = Long.MAX_VALUE / 8;

    private PodSizes() {}

    /** Its containers and sidecars together, or any init container with the sidecars before it, whichever is more. */
    static Amounts of(PodSpec pod) {
        Amounts sidecars = Amounts.NONE;
        Amounts starting = Amounts.NONE;
        for (Container init : pod.getInitContainers()) {
            Amounts withSidecars = sidecars.plus(of(init.getResources()));
            starting = starting.max(withSidecars);
            sidecars = "Always".equals(init.getRestartPolicy()) ? withSidecars : sidecars;
        }
        Amounts running = pod.getContainers().stream()
                .map(container -> of(container.getResources()))
                .reduce(sidecars, Amounts::plus);
        return running.max(starting)
                .max(of(pod.getResources()))
                .plus(amounts(pod.getOverhead(), name -> name))
                .with(Amounts.PODS, 1);
    }

    /** A quota's figures, under the names that a pod's size has. */
    static Amounts ofQuota(Map<String, Quantity> quota) {
        return amounts(quota, name -> name.replaceFirst("^(requests\\.|count/)", ""));
    }

    static Amounts amounts(@Nullable Map<String, Quantity> quantities, UnaryOperator<String> rename) {
        Map<String, Long> amounts = new TreeMap<>();
        if (quantities != null) {
            quantities.forEach((name, quantity) -> {
                String renamed = rename.apply(name);
                int scale = renamed.equals(Amounts.CPU) || renamed.equals(Amounts.LIMITS + Amounts.CPU) ? 3 : 0;
                double amount = quantity.getNumericalAmount()
                        .movePointRight(scale)
                        .setScale(0, RoundingMode.CEILING)
                        .doubleValue();
                amounts.merge(renamed, Math.min(LARGEST, (long) amount), Math::min);
            });
        }
        return new Amounts(amounts);
    }

    private static Amounts of(@Nullable ResourceRequirements resources) {
        return resources == null
                ? Amounts.NONE
                : amounts(resources.getRequests(), name -> name)
                        .plus(amounts(resources.getLimits(), name -> Amounts.LIMITS + name));
    }
}
