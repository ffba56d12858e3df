package io.embertap.eventlog;

import io.embertap.protocol.TaskOutcome;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Reads task ends by the shape of an earlier one where it can, and with the JSON parser where it cannot. */
final class TaskEndReader {
    /** Learning costs a second parse, so a log whose lines all differ does it seldom. */
    private static final int MISSES_TO_LEARN = 20;

    private @Nullable LineShape shape;
    private int misses;

    TaskEndLine read(String line) throws IOException {
        TaskEndLine task = new TaskEndLine();
        if (shape != null && shape.read(line, task)) {
            misses = 0;
            return task.finish();
        }
        task = TaskEndLine.parse(line);
        if (task.outcome() == TaskOutcome.SUCCEEDED && (shape == null || ++misses % MISSES_TO_LEARN == 0)) {
            shape = new LineShape(line);
        }
        return task;
    }
}
