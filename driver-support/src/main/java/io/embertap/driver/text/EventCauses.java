package io.embertap.driver.text;

import io.embertap.driver.cause.FailureCause;
import io.embertap.protocol.Event;
import io.embertap.protocol.ExecutorRemoved;
import io.embertap.protocol.JobEnd;
import io.embertap.protocol.ProgramExit;
import io.embertap.protocol.SqlEnd;
import io.embertap.protocol.StreamEnd;
import io.embertap.protocol.TaskFailure;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Fills in an event's {@code failureCause} and {@code memoryFault} from its error, unless its producer has. */
public final class EventCauses {
    /** Where the driver quotes a task's failure. */
    private static final Pattern TASK = Pattern.compile("(?i)most recent failure|Lost task \\d");

    private EventCauses() {}

    public static void match(Event event) {
        if (event instanceof TaskFailure) {
            TaskFailure task = (TaskFailure) event;
            task.failureCause = task.failureCause == null ? ofTask(task).id() : task.failureCause;
        } else if (event instanceof ExecutorRemoved) {
            ExecutorRemoved executor = (ExecutorRemoved) event;
            executor.failureCause = idOf(executor.failureCause, executor.reason, true);
        } else if (event instanceof JobEnd) {
            JobEnd job = (JobEnd) event;
            job.failureCause = idOf(job.failureCause, job.error, false);
        } else if (event instanceof SqlEnd) {
            SqlEnd sql = (SqlEnd) event;
            sql.failureCause = idOf(sql.failureCause, sql.error, false);
        } else if (event instanceof StreamEnd) {
            StreamEnd stream = (StreamEnd) event;
            stream.failureCause = idOf(stream.failureCause, stream.error, false);
        } else if (event instanceof ProgramExit) {
            ProgramExit exit = (ProgramExit) event;
            exit.failureCause = idOf(exit.failureCause, exit.error, false);
        }
        EventPools.match(event);
    }

    public static FailureCause of(String error, boolean inExecutor) {
        return new Trace(Traces.shorten(error))
                .cause(inExecutor || TASK.matcher(error).find());
    }

    private static @Nullable String idOf(@Nullable String known, @Nullable String error, boolean inExecutor) {
        return known != null || error == null ? known : of(error, inExecutor).id();
    }

    private static FailureCause ofTask(TaskFailure task) {
        FailureCause shown = of(Objects.toString(task.message, task.cause), true);
        if (task.cause.equals("FetchFailed")) {
            return shown == FailureCause.UNKNOWN || shown == FailureCause.USER_CODE
                    ? FailureCause.SHUFFLE_FETCH
                    : shown;
        }
        boolean lost = task.cause.equals("ExecutorLostFailure") || task.cause.equals("Resubmitted");
        return lost && shown == FailureCause.UNKNOWN ? FailureCause.EXECUTOR_LOST : shown;
    }
}
