package io.embertap.cluster;

import io.embertap.hadoop.HadoopClient;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Where a cluster's capacity is read. */
public sealed interface WatchedCluster {
    CapacitySource source();

    /** The web addresses of a standalone cluster's masters. */
    record Standalone(List<URI> masters) implements WatchedCluster {
        @Override
        public CapacitySource source() {
            return new StandaloneSource(masters);
        }
    }

    /**
     * The web addresses of a YARN cluster's ResourceManagers.
     *
     * @param user whom to ask as, where the cluster has no Kerberos
     * @param authorities the certificates to trust
     */
    record Yarn(
            List<URI> managers,
            HadoopClient.@Nullable Keytab keytab,
            @Nullable String user,
            @Nullable Path authorities,
            @Nullable Long growthWaitMs)
            implements WatchedCluster {
        @Override
        public CapacitySource source() {
            return new YarnSource(this);
        }
    }

    /** Without a kubeconfig, the pod's own service account is used. */
    record Kubernetes(@Nullable Path kubeconfig, @Nullable String context) implements WatchedCluster {
        @Override
        public CapacitySource source() {
            return new KubernetesSource(kubeconfig, context);
        }
    }
}
