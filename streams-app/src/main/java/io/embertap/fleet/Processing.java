package io.embertap.fleet;

import io.embertap.analysis.aggregate.StoredProfile;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;

/** What the routes need of the part that processes events. */
public interface Processing {
    /** Why this replica is not processing, if it is not. */
    Optional<String> trouble();

    /** False once processing has stopped for good, so that only a restart helps. */
    boolean alive();

    /** Tells by their ids which runs this replica processes now. */
    Predicate<String> ownRuns();

    /** Applies the view to the run, if this replica has it. */
    <T> Lookup<T> lookUp(String runId, Function<StoredProfile, T> view);

    /** Where a run's detail is. */
    sealed interface Lookup<T> {
        record Here<T>(T detail) implements Lookup<T> {}

        record Elsewhere<T>(String host, int port) implements Lookup<T> {}

        record Unknown<T>() implements Lookup<T> {}

        /** Its partition is moving between replicas, or being restored. */
        record Moving<T>() implements Lookup<T> {}
    }
}
