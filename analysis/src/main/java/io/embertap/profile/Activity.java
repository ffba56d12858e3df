package io.embertap.profile;

/** What a run did in some span of time. A task's slot time is spread over its life; the rest counts at its end. */
public final class Activity {
    public long tasks;
    public long failedTasks;

    /** Slot time used. */
    public long taskTimeMs;

    /** Core time held. */
    public long coreTimeMs;

    public long executorCpuTime;
    public long jvmGcTime;
    public long inputBytes;
    public long outputBytes;
    public long shuffleReadBytes;
    public long shuffleWriteBytes;
    public long diskBytesSpilled;

    public Activity add(Activity other) {
        tasks += other.tasks;
        failedTasks += other.failedTasks;
        taskTimeMs += other.taskTimeMs;
        coreTimeMs += other.coreTimeMs;
        executorCpuTime += other.executorCpuTime;
        jvmGcTime += other.jvmGcTime;
        inputBytes += other.inputBytes;
        outputBytes += other.outputBytes;
        shuffleReadBytes += other.shuffleReadBytes;
        shuffleWriteBytes += other.shuffleWriteBytes;
        diskBytesSpilled += other.diskBytesSpilled;
        return this;
    }
}
