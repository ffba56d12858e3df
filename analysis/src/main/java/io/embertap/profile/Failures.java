package io.embertap.profile;

import static java.util.Objects.requireNonNullElse;

import io.embertap.protocol.TaskFailure;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A run's task failures, grouped by what was thrown and where. */
public final class Failures {
    private static final int MAX_CAUSES = 20;
    private static final String OTHER = "other";

    public Map<String, Group> byCause = new TreeMap<>();

    public void add(TaskFailure failure) {
        String key = failure.cause + " "
                + new ErrorText(failure.message).signature(requireNonNullElse(failure.failureCause, ""));
        boolean fits = byCause.size() < MAX_CAUSES || byCause.containsKey(key);
        byCause.merge(
                fits ? key : OTHER,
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
