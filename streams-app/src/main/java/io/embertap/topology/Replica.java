package io.embertap.topology;

import java.nio.file.Path;

/**
 * This copy of the service.
 *
 * @param id stays the same across restarts, so that a restart after a crash need not outwait the old member
 * @param host where other replicas reach its routes
 */
public record Replica(String id, String host, int port, Path stateDirectory) {}
