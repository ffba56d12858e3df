package io.embertap.cluster;

import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where a cluster's capacity is read: from standalone masters if there are any, else from Kubernetes.
 *
 * @param kubeconfig null for the pod's own service account
 */
public record WatchedCluster(
        List<URI> masters,
        @Nullable Path kubeconfig,
        @Nullable String context) {
    public CapacitySource source() {
        return masters.isEmpty() ? new KubernetesSource(kubeconfig, context) : new StandaloneSource(masters);
    }
}
