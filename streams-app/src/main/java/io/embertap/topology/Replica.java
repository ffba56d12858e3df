package io.embertap.topology;

import java.nio.file.Path;
import org.apache.kafka.streams.state.HostInfo;

/**
 * This copy of the service.
 *
 * @param id stays the same across restarts, so that a restart after a crash need not outwait the old member
 * @param returns whether it comes back after a stop, so that its partitions should wait for it
 * @param host where other replicas reach its routes
 */
public record Replica(String id, boolean returns, String host, int port, Path stateDirectory) {
    HostInfo address() {
        return new HostInfo(host, port);
    }
}
