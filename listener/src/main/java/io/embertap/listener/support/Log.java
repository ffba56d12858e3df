package io.embertap.listener.support;

import org.apache.logging.log4j.Level;
import org.apache.logging.log4j.LogManager;

/** Writes to Spark's log, and never throws. It uses Log4j because the SLF4J in this jar is private to its Kafka client. */
public final class Log {
    private Log() {}

    public static void info(String message) {
        write("INFO", message);
    }

    public static void warn(String message) {
        write("WARN", message);
    }

    /** Names a fault and its place. Only a linkage error's message is sure to hold no user data. */
    public static String describe(Throwable fault) {
        StackTraceElement[] frames = fault.getStackTrace();
        return (fault instanceof LinkageError
                        ? fault.toString()
                        : fault.getClass().getName())
                + (frames.length == 0 ? "" : " in " + frames[0]);
    }

    private static void write(String level, String message) {
        try {
            LogManager.getLogger("io.embertap").log(Level.toLevel(level), "{}", message);
        } catch (Throwable noLog4j) {
            System.err.println(level + " " + message);
        }
    }
}
