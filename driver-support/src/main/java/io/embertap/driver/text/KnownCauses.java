package io.embertap.driver.text;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The fixed phrases by which Spark, the JVM and cluster managers name a cause. Only these words are ever sent. */
final class KnownCauses {
    private static final int MAX_CAUSES = 4;

    /** The more telling first. */
    private static final List<String> PHRASES = Arrays.asList(
            "Java heap space",
            "GC overhead limit exceeded",
            "Requested array size exceeds VM limit",
            "Direct buffer memory",
            "Metaspace",
            "native thread",
            "GPU OutOfMemory",
            "OOMKilled",
            "exceeding memory limits",
            "exceeding physical memory limits",
            "bigger than spark.driver.maxResultSize",
            "exceeds max allowed: spark.rpc.message.maxSize",
            "Not enough memory to build and broadcast",
            "Cannot broadcast the table",
            "Could not execute broadcast",
            "Kryo serialization failed: Buffer overflow",
            "No space left on device",
            "Too many open files",
            "Too large frame",
            "Python worker exited unexpectedly",
            "Python worker failed to connect back",
            "Task not serializable",
            "indeterminate output",
            "Permission denied",
            "Access Denied",
            "authentication failed",
            "Connection refused",
            "Connection reset",
            "Executor heartbeat timed out",
            "Executor killed by driver",
            "Executor decommission",
            "was preempted",
            "Evicted",
            "*lost* node",
            "worker lost",
            "deleted by a user or the framework",
            "Remote RPC client disassociated",
            "Missing an output location",
            "ExecutorLostFailure",
            "SparkContext was shut down",
            "part of cancelled job group",
            "cancellation of all jobs");

    /** Only a cluster manager's own words count, so that no number of a row passes for one. */
    private static final Pattern EXIT = Pattern.compile("(?:Command exited with code|Exit status:|exited with exit code"
            + "|Container exited with a non-zero exit code) (-?\\d{1,3})\\b");

    private static final Pattern CANCELLED = Pattern.compile("Job \\d+ cancelled");

    private KnownCauses() {}

    static List<String> in(String text) {
        String lower = text.toLowerCase(Locale.ROOT);
        List<String> found = PHRASES.stream()
                .filter(phrase -> lower.contains(phrase.toLowerCase(Locale.ROOT)))
                .limit(MAX_CAUSES)
                .collect(Collectors.toList());
        if (CANCELLED.matcher(text).find()) {
            found.add(0, "Job cancelled");
        }
        Matcher exit = EXIT.matcher(text);
        if (exit.find()) {
            found.add("exit code " + exit.group(1));
        }
        return found;
    }
}
