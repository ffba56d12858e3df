package io.embertap.protocol;

import org.jspecify.annotations.Nullable;

/** Where an app competes for resources, and what it asks for. */
public final class Placement {
    public ClusterManager manager = ClusterManager.OTHER;

    /** Tells apart sets of machines within one cluster: a standalone master, a node selector or a node label. */
    @Text(Text.Kind.LABEL)
    public String nodes = "";

    /** The Kubernetes namespace or YARN queue. */
    @Text(Text.Kind.LABEL)
    public String queue = "";

    /** Whether the driver itself takes up room in the cluster. */
    public boolean driverInCluster;

    /** The driver's pod name, or its id on a standalone master. */
    @Text(Text.Kind.ID)
    public @Nullable String driverId;

    public @Nullable Resources driver;
    public @Nullable Resources executor;

    /** The size of one process, as requested. */
    public static final class Resources {
        public @Nullable Double cores;
        public @Nullable Long heapBytes;
        public @Nullable Double gpus;

        /** What an executor's pod asks for: the heap with its overhead, off-heap and Python memory. */
        public @Nullable Long podMemoryBytes;

        public @Nullable Double limitCores;

        @Text(Text.Kind.ID)
        public @Nullable String gpuVendor;
    }
}
