package io.embertap.protocol;

/** An executor registered with the driver. */
public final class ExecutorAdded implements Event {
    public long time;

    @Text(Text.Kind.ID)
    public String executorId = "";

    @Text(Text.Kind.ID)
    public String host = "";

    public int cores;
    public int gpus;
    public int resourceProfileId;
}
