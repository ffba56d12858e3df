package io.embertap.protocol;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One attempt of a stage was submitted. */
public final class StageStart implements Event {
    public @Nullable Long time;
    public int stageId;
    public int attemptId;
    public int numTasks;
    public @Nullable String name;
    public List<Integer> parentIds = new ArrayList<>();
    public @Nullable Long sqlId;

    /** The shuffle that this stage writes, if any. */
    public @Nullable Integer shuffleId;

    public int resourceProfileId;

    /** The kinds of RDD and the operators that the stage is made of, such as {@code FileScanRDD}. */
    public List<String> parts = new ArrayList<>();
}
