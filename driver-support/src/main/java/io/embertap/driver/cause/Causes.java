package io.embertap.driver.cause;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Names the cause of a chain of exceptions. */
public final class Causes {
    private static final Pattern ANALYSIS = Pattern.compile(".*\\.(?:Extended)?(?:Analysis|Parse)Exception");
    private static final Pattern SYNTAX_OR_ACCESS_RULE = Pattern.compile("SQLSTATE: 42\\w{3}\\b");
    private static final Pattern FUNCTION = Pattern.compile("FAILED_EXECUTE_UDF|FOREACH_\\w*USER_FUNCTION_ERROR");

    private Causes() {}

    /**
     * Gives the innermost cause that is known.
     *
     * @param chain outermost first
     * @param inTask whether it was thrown in a task, and not by the driver's own work
     * @param byUser whether the job's own code threw the innermost
     */
    public static FailureCause of(List<Thrown> chain, boolean inTask, boolean byUser) {
        List<FailureCause> shown = new ArrayList<>();
        for (Thrown thrown : chain) {
            Stream.of(FailureCause.values())
                    .filter(cause -> cause.signs.stream().anyMatch(sign -> sign.isIn(thrown)))
                    .findFirst()
                    .ifPresent(shown::add);
        }
        if (shown.isEmpty()) {
            return unmatched(chain, byUser);
        }
        // These wrap errors that would mislead: a missing file, a full heap or an interrupt.
        for (FailureCause wrapper : Arrays.asList(
                FailureCause.BROADCAST_TOO_LARGE, FailureCause.BROADCAST_TIMEOUT, FailureCause.STREAM_STATE)) {
            if (shown.contains(wrapper)) {
                return wrapper;
            }
        }
        FailureCause innermost = shown.get(shown.size() - 1);
        if (innermost == FailureCause.MISSING_INPUT && shown.contains(FailureCause.SHUFFLE_FETCH)) {
            return FailureCause.SHUFFLE_FETCH;
        }
        return innermost == FailureCause.EXECUTOR_HEAP && !inTask ? FailureCause.DRIVER_HEAP : innermost;
    }

    /** What a driver's exit code says by itself, if anything. */
    public static @Nullable FailureCause ofExitCode(int code) {
        switch (code) {
            case 11:
                return FailureCause.EXECUTORS_CANNOT_START;
            case 124:
                return FailureCause.TIME_LIMIT;
            case 134:
            case 139:
                return FailureCause.NATIVE_CRASH;
            case 137:
                return FailureCause.PROCESS_KILLED;
            default:
                return null;
        }
    }

    private static FailureCause unmatched(List<Thrown> chain, boolean byUser) {
        for (Thrown thrown : chain) {
            if (ANALYSIS.matcher(thrown.className).matches()
                    || (!thrown.condition.isEmpty()
                            && SYNTAX_OR_ACCESS_RULE.matcher(thrown.message).find())) {
                return FailureCause.INVALID_QUERY;
            }
        }
        return byUser
                        || chain.stream()
                                .anyMatch(thrown ->
                                        FUNCTION.matcher(thrown.condition).matches())
                ? FailureCause.USER_CODE
                : FailureCause.UNKNOWN;
    }
}
