package io.embertap.analysis.aggregate;

import io.embertap.profile.TaskTotals;
import java.util.HashMap;
import java.util.Map;

/** The task totals of some of a run's executors. A batch has tasks of most of them, and a row for each would cost more. */
final class ExecutorTotals {
    private static final int PER_ROW = 32;
    private static final int ROWS_FOR_NAMES = 16;
    private static final int LONGEST_NUMBER = 9;

    Map<String, TaskTotals> byId = new HashMap<>();

    /** Spark numbers executors as they come, so neighbours live at the same time. */
    static String key(String runId, String executorId) {
        boolean numbered = executorId.length() <= LONGEST_NUMBER && !executorId.isEmpty();
        for (int index = 0; numbered && index < executorId.length(); index++) {
            numbered = executorId.charAt(index) >= '0' && executorId.charAt(index) <= '9';
        }
        return runId + "/"
                + (numbered
                        ? Integer.parseInt(executorId) / PER_ROW
                        : -1 - Math.floorMod(executorId.hashCode(), ROWS_FOR_NAMES));
    }
}
