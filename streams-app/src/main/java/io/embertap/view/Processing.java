package io.embertap.view;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.embertap.finding.Finding;
import java.util.List;
import java.util.Optional;

/** What the routes need of the part that processes events. */
public interface Processing {
    /** Why this replica is not processing, if it is not. */
    Optional<String> trouble();

    /** False once processing has stopped for good, so that only a restart helps. */
    boolean alive();

    Lookup lookUp(String runId, List<Finding> findings);

    /** Where a run's detail is. */
    sealed interface Lookup {
        record Here(ObjectNode detail) implements Lookup {}

        record Elsewhere(String host, int port) implements Lookup {}

        record Unknown() implements Lookup {}

        /** Its partition is moving between replicas, or being restored. */
        record Moving() implements Lookup {}
    }
}
