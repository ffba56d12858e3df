package io.embertap.listener.exit;

import java.util.Map;
import java.util.stream.Stream;

/** Why the JVM is shutting down, from the stack of the thread that runs its hooks. */
enum Shutdown {
    LAST_THREAD_ENDED,
    SIGNAL,
    /** A handler of uncaught exceptions ends the JVM, as Spark's does when a task fills the heap in local mode. */
    FATAL_ERROR,
    SPARK_SQL,
    OTHER_EXIT;

    static Shutdown in(Map<Thread, StackTraceElement[]> threads) {
        for (StackTraceElement[] stack : threads.values()) {
            // Threads that ask for an exit later wait outside this method.
            if (has(stack, "java.lang.Shutdown.runHooks")) {
                if (has(stack, "java.lang.Shutdown.shutdown")) {
                    return LAST_THREAD_ENDED;
                } else if (has(stack, "java.lang.Terminator")) {
                    return SIGNAL;
                } else if (has(stack, "org.apache.spark.util.SparkUncaughtExceptionHandler")
                        || has(stack, "java.lang.Thread.dispatchUncaughtException")) {
                    return FATAL_ERROR;
                }
                return has(stack, "org.apache.spark.sql.hive.thriftserver.SparkSQLCLIDriver$.exit")
                        ? SPARK_SQL
                        : OTHER_EXIT;
            }
        }
        return OTHER_EXIT;
    }

    private static boolean has(StackTraceElement[] stack, String method) {
        return Stream.of(stack)
                .anyMatch(frame -> (frame.getClassName() + "." + frame.getMethodName()).startsWith(method));
    }
}
