package io.embertap.failure;

import io.embertap.driver.cause.FailureCause;
import io.embertap.finding.Words;
import io.embertap.profile.ErrorText;
import io.embertap.protocol.Strings;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One root cause, with its symptoms.
 *
 * @param cause the id of a {@link FailureCause}
 * @param signature the same for errors of one cause, class and function, across runs
 * @param query the description of the SQL execution
 * @param stream the name, or else the id, of the streaming query
 * @param count how many tasks failed, or else how many jobs and queries
 * @param wastedMs the slot time of those tasks
 */
public record Failure(
        String cause,
        String summary,
        String remedy,
        FailureCause.Retry retry,
        @Nullable String error,
        String signature,
        ErrorText.@Nullable Location location,
        @Nullable Long sqlId,
        @Nullable String query,
        @Nullable String stream,
        @Nullable Integer jobId,
        @Nullable Integer stageId,
        @Nullable String executorId,
        List<Symptom> symptoms,
        long count,
        @Nullable Long wastedMs) {
    /** Tasks that failed only because of it. */
    public record Symptom(String cause, int stageId, long tasks) {
        public String inWords() {
            return Words.count(tasks, "task") + " of stage " + stageId
                    + (FailureCause.named(cause) == FailureCause.SHUFFLE_FETCH
                            ? " could not fetch shuffle blocks"
                            : " went down with an executor");
        }
    }

    /** The query, stage and executor, as far as they are known. */
    public String where() {
        return Stream.of(
                        stream == null ? null : "stream " + stream,
                        sqlId == null
                                ? null
                                : "query " + sqlId + (query == null ? "" : " (" + Strings.clip(query, 80) + ")"),
                        jobId == null ? null : "job " + jobId,
                        stageId == null ? null : "stage " + stageId,
                        executorId == null || executorId.equals("driver") ? null : "executor " + executorId)
                .filter(Objects::nonNull)
                .collect(Collectors.joining(", "));
    }

    public String retryInWords() {
        return switch (retry) {
            case SAME -> "A retry may work as it is.";
            case CHANGE -> "A retry needs another setting.";
            case NO -> "A retry will not help.";
        };
    }
}
