package io.embertap.api;

import java.util.List;
import java.util.stream.Stream;

/**
 * A Python function, with the sums over the queries that called it. Those that Spark evaluates together are one entry.
 *
 * @param timeMs the task time spent waiting for it
 */
public record PythonDetail(String name, List<Long> sqlIds, long rows, long timeMs) {
    PythonDetail plus(PythonDetail other) {
        return new PythonDetail(
                name,
                Stream.concat(sqlIds.stream(), other.sqlIds.stream()).distinct().toList(),
                rows + other.rows,
                timeMs + other.timeMs);
    }
}
