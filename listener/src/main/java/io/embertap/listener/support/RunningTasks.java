package io.embertap.listener.support;

import java.util.Collections;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.spark.TaskContext;

/** The tasks that an executor is running. Each tells of its start and end from its own thread. */
public final class RunningTasks {
    private final Map<Long, TaskContext> tasks = new ConcurrentHashMap<>();

    public void started(TaskContext task) {
        tasks.put(Thread.currentThread().getId(), task);
    }

    public void ended() {
        tasks.remove(Thread.currentThread().getId());
    }

    /** A live view, by thread id. */
    public Map<Long, TaskContext> byThread() {
        return Collections.unmodifiableMap(tasks);
    }
}
