package io.embertap.profile;

import io.embertap.protocol.TaskFailure;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A run's task failures, grouped by cause. */
public final class Failures {
    private static final int MAX_CAUSES = 20;
    private static final String OTHER = "other";

    public Map<String, Group> byCause = new TreeMap<>();

    public void add(TaskFailure failure) {
        boolean fits = byCause.size() < MAX_CAUSES || byCause.containsKey(failure.cause);
        byCause.merge(
                fits ? failure.cause : OTHER,
                new Group(fits ? failure.cause : OTHER, 1, failure.stageId, failure.executorId, failure.message),
                (first, next) ->
                        new Group(first.cause, first.count + 1, first.stageId, first.executorId, first.message));
    }

    /** The stage, executor and message are those of the first failure, which tends to cause the rest. */
    public record Group(
            String cause,
            long count,
            int stageId,
            String executorId,
            @Nullable String message) {}
}
