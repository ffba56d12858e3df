package io.embertap.listener.result;

import io.embertap.listener.support.BoundedMap;
import io.embertap.listener.support.Log;
import io.embertap.protocol.QueryResult;
import io.embertap.protocol.ResultGap;
import java.util.Collections;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Hands each execution's result from the query's thread to the listener, which asks when the execution has ended. */
public final class PendingResults {
    public static final String STREAM_PROPERTY = "sql.streaming.queryId";

    private static final Map<Long, Supplier<QueryResult>> BY_EXECUTION =
            Collections.synchronizedMap(new BoundedMap<>());
    private static final AtomicBoolean FAULT_LOGGED = new AtomicBoolean();
    private static volatile boolean listening;

    private PendingResults() {}

    public static void listen() {
        listening = true;
    }

    public static @Nullable QueryResult take(long sqlId) {
        Supplier<QueryResult> result = BY_EXECUTION.remove(sqlId);
        return result == null ? null : result.get();
    }

    public static QueryResult unchecked(String gap) {
        QueryResult result = new QueryResult();
        result.unchecked = gap;
        return result;
    }

    static boolean hasListener() {
        return listening;
    }

    static void put(long sqlId, Supplier<QueryResult> result) {
        BY_EXECUTION.put(sqlId, result);
    }

    /** Gives the reason for an execution of which nothing else is known yet. */
    static void putIfAbsent(long sqlId, String gap) {
        BY_EXECUTION.putIfAbsent(sqlId, () -> unchecked(gap));
    }

    /** Takes whatever ended an execution's check, be it a refusal or a fault of ours. */
    static void giveUp(@Nullable Long sqlId, Throwable cause) {
        String gap = cause instanceof NotComparable ? ((NotComparable) cause).gap : ResultGap.CHECK_FAILED;
        if (sqlId != null) {
            put(sqlId, () -> unchecked(gap));
        }
        if (!(cause instanceof NotComparable) && !FAULT_LOGGED.getAndSet(true)) {
            Log.warn("Embertap leaves a result unchecked, because its check failed: " + Log.describe(cause));
        }
    }
}
