package io.embertap.cluster;

import io.embertap.capacity.Capacity;
import java.util.List;
import java.util.Map;

/** A watch of one cluster. One thread uses it. */
public interface CapacitySource extends AutoCloseable {
    /** Takes the app id of each driver pod that listeners have named, by {@code namespace/name}. */
    Capacity read(Map<String, String> driverPods) throws WatchException, InterruptedException;

    /** The drivers that had ended as of the last read, and that the cluster still lists. */
    List<DriverExit> exits();

    /** Lets go of its connections. A later read opens them again. */
    @Override
    void close();
}
