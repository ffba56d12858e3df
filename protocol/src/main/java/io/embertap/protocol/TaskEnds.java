package io.embertap.protocol;

import com.fasterxml.jackson.databind.annotation.JsonDeserialize;
import com.fasterxml.jackson.databind.annotation.JsonSerialize;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Many finished tasks, held as columns. */
@JsonSerialize(using = TaskEndsJson.Writer.class)
@JsonDeserialize(using = TaskEndsJson.Reader.class)
public final class TaskEnds implements Event {
    /** Marks a value that Spark did not report. */
    public static final long UNKNOWN = -1;

    /** In one batch. A column of equal values is one number, so a short record could otherwise fill the heap. */
    public static final int MAX_TASKS = 20_000;

    private final int count;
    private final List<String> executorIds;
    private final long[] @Nullable [] columns = new long[TaskColumn.ALL.size()][];

    private long @Nullable [] zeroes;

    /** Starts with every value unknown. */
    public TaskEnds(int count, List<String> executorIds) {
        this.count = count;
        this.executorIds = executorIds;
    }

    public int count() {
        return count;
    }

    public List<String> executorIds() {
        return executorIds;
    }

    public long get(TaskColumn column, int task) {
        long[] values = columns[column.slot()];
        return values == null ? UNKNOWN : values[task];
    }

    public void set(TaskColumn column, int task, long value) {
        long[] values = columns[column.slot()];
        if (values == null) {
            if (value < 0) {
                return;
            }
            values = new long[count];
            Arrays.fill(values, UNKNOWN);
            columns[column.slot()] = values;
        }
        values[task] = Math.max(value, UNKNOWN);
    }

    /** Sets all of one task's values, which are indexed by {@link TaskColumn#slot()}. */
    public void setRow(int task, long[] row) {
        for (int slot = 0; slot < row.length; slot++) {
            long[] values = columns[slot];
            if (values != null) {
                values[task] = Math.max(row[slot], UNKNOWN);
            } else if (row[slot] >= 0) {
                set(TaskColumn.ALL.get(slot), task, row[slot]);
            }
        }
    }

    /** Returns the column's values, or null if it is unknown for every task. */
    public long @Nullable [] column(TaskColumn column) {
        return columns[column.slot()];
    }

    /** Whether the column is known to hold nothing but zeroes, as most do. False says nothing. */
    public boolean isZero(TaskColumn column) {
        return zeroes != null && columns[column.slot()] == zeroes;
    }

    /** A copy of the tasks from one position up to another. */
    public TaskEnds slice(int from, int to) {
        TaskEnds part = new TaskEnds(to - from, executorIds);
        for (TaskColumn column : TaskColumn.ALL) {
            long[] values = column(column);
            if (values != null) {
                part.setColumn(column, Arrays.copyOfRange(values, from, to));
            }
        }
        return part;
    }

    /** The columns of zeroes share one array, so they must not be changed afterwards. */
    public void fill(TaskColumn column, long value) {
        if (value == 0) {
            zeroes = zeroes == null ? new long[count] : zeroes;
            setColumn(column, zeroes);
        } else {
            long[] values = new long[count];
            Arrays.fill(values, value);
            setColumn(column, values);
        }
    }

    /** The array is kept. */
    public void setColumn(TaskColumn column, long[] values) {
        columns[column.slot()] = values;
    }
}
