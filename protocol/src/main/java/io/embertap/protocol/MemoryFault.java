package io.embertap.protocol;

import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Which memory ran out. It is matched in the driver, since the text that shows it stays there. */
public enum MemoryFault {
    GPU("GPU OutOfMemory|(?:Gpu|jni\\.)(?:SplitAndRetry|Retry)?OOM"),
    RESULT_SIZE("bigger than (?:spark\\.driver\\.)?maxResultSize"),
    BROADCAST("Not enough memory to build and broadcast|Cannot broadcast the table"),
    CONTAINER("OOMKilled|exceeding (?:physical )?memory limits|beyond (?:the \\S+ |physical )memory limit"
            + "|Exit status: -104\\b"),
    HEAP("Java heap space|GC overhead limit exceeded|SparkOutOfMemoryError|JVM OOM"
            + "|(?:[Ee]xit (?:code|status):?|exited with code) 52\\b"
            + "|^java\\.lang\\.OutOfMemoryError: (?:java\\.lang\\.OutOfMemoryError)?(?:\\n|$)"),
    /** A SIGKILL under YARN. The kernel sends it for the container, and some platforms for a full heap. */
    KILLED("Exit status: 137\\b"),
    DRIVER_HEAP("Java heap space|GC overhead limit exceeded");

    /** In an event whose error is no lack of memory. */
    private static final String NONE = "none";

    @SuppressWarnings("ImmutableEnumChecker")
    private final Pattern text;

    MemoryFault(String text) {
        this.text = Pattern.compile(text);
    }

    /** Fills in an event's {@code memoryFault} from its error, unless its producer has. */
    public static void match(Event event) {
        if (event instanceof TaskFailure) {
            TaskFailure task = (TaskFailure) event;
            task.memoryFault = inExecutor(task.memoryFault, task.cause + ": " + Objects.toString(task.message, ""));
        } else if (event instanceof ExecutorRemoved) {
            ExecutorRemoved executor = (ExecutorRemoved) event;
            executor.memoryFault = inExecutor(executor.memoryFault, executor.reason);
        } else if (event instanceof JobEnd) {
            JobEnd job = (JobEnd) event;
            job.memoryFault = inDriver(job.memoryFault, job.error);
        } else if (event instanceof SqlEnd) {
            SqlEnd sql = (SqlEnd) event;
            sql.memoryFault = inDriver(sql.memoryFault, sql.error);
        }
    }

    public static Optional<MemoryFault> named(@Nullable String name) {
        return Stream.of(values())
                .filter(fault -> fault.name().equalsIgnoreCase(name))
                .findFirst();
    }

    private static @Nullable String inExecutor(@Nullable String known, @Nullable String error) {
        return known != null || error == null ? known : first(error, GPU, CONTAINER, HEAP, KILLED);
    }

    private static @Nullable String inDriver(@Nullable String known, @Nullable String error) {
        if (known != null || error == null) {
            return known;
        }
        // A task's failure is quoted there, and has been counted already.
        return error.contains("most recent failure") ? NONE : first(error, RESULT_SIZE, BROADCAST, DRIVER_HEAP);
    }

    private static String first(String error, MemoryFault... faults) {
        return Stream.of(faults)
                .filter(fault -> fault.text.matcher(error).find())
                .map(fault -> fault.name().toLowerCase(Locale.ROOT))
                .findFirst()
                .orElse(NONE);
    }
}
