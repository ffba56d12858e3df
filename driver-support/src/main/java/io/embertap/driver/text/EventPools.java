package io.embertap.driver.text;

import io.embertap.driver.cause.FailureCause;
import io.embertap.protocol.Event;
import io.embertap.protocol.ExecutorRemoved;
import io.embertap.protocol.JobEnd;
import io.embertap.protocol.MemoryFault;
import io.embertap.protocol.SqlEnd;
import io.embertap.protocol.TaskFailure;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Fills in an event's {@code memoryFault} from its cause and its error, unless its producer has. */
final class EventPools {
    private static final String NONE = "none";
    private static final Pattern DIRECT = Pattern.compile("(?i)OutOfDirectMemoryError|direct buffer");
    private static final Pattern NATIVE = Pattern.compile("Unable to allocate \\d+ bytes");
    private static final Pattern TERMINATED = Pattern.compile("Exit status: 143\\b");
    private static final String OOM = "java.lang.OutOfMemoryError";

    private EventPools() {}

    /** The event must have its {@code failureCause}. */
    static void match(Event event) {
        if (event instanceof TaskFailure) {
            TaskFailure task = (TaskFailure) event;
            task.memoryFault = idOf(
                    task.memoryFault,
                    inExecutor(task.failureCause, task.cause + ": " + Objects.toString(task.message, "")));
        } else if (event instanceof ExecutorRemoved && ((ExecutorRemoved) event).reason != null) {
            ExecutorRemoved executor = (ExecutorRemoved) event;
            executor.memoryFault =
                    idOf(executor.memoryFault, inExecutor(executor.failureCause, Objects.toString(executor.reason)));
        } else if (event instanceof JobEnd && ((JobEnd) event).error != null) {
            JobEnd job = (JobEnd) event;
            job.memoryFault =
                    idOf(job.memoryFault, FailureCause.named(job.failureCause).inDriver());
        } else if (event instanceof SqlEnd && ((SqlEnd) event).error != null) {
            SqlEnd sql = (SqlEnd) event;
            sql.memoryFault =
                    idOf(sql.memoryFault, FailureCause.named(sql.failureCause).inDriver());
        }
    }

    private static String idOf(@Nullable String known, @Nullable MemoryFault fault) {
        return known != null ? known : fault == null ? NONE : fault.id();
    }

    private static @Nullable MemoryFault inExecutor(@Nullable String cause, String error) {
        switch (FailureCause.named(cause)) {
            case GPU_MEMORY:
                return MemoryFault.GPU;
            case CONTAINER_MEMORY:
                return MemoryFault.CONTAINER;
            case EXECUTOR_HEAP:
                return error.contains(OOM) ? MemoryFault.HEAP : MemoryFault.OOM_EXIT;
            case EXECUTION_MEMORY:
                return MemoryFault.EXECUTION;
            case OFF_HEAP:
                if (DIRECT.matcher(error).find()) {
                    return MemoryFault.DIRECT;
                }
                return NATIVE.matcher(error).find() ? MemoryFault.NATIVE : MemoryFault.OFF_HEAP;
            case PYTHON_MEMORY:
                return MemoryFault.PYTHON;
            case PYTHON_CRASH:
                return MemoryFault.PYTHON_KILLED;
            case PROCESS_KILLED:
                return MemoryFault.KILLED;
            case EXECUTOR_LOST:
                return TERMINATED.matcher(error).find() ? MemoryFault.TERMINATED : null;
            default:
                return error.startsWith(OOM) ? MemoryFault.JVM_LIMIT : null;
        }
    }
}
