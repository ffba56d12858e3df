package io.embertap.protocol;

import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The app's code asked for executors or tasks of their own size, for some stages. What is absent follows the app's settings. */
public final class ResourceProfileAdded implements Event {
    private static final long MIB = 1 << 20;

    public int resourceProfileId;
    public @Nullable Long heapBytes;
    public @Nullable Long overheadBytes;
    public @Nullable Long offHeapBytes;
    public @Nullable Long pythonBytes;
    public @Nullable Double taskCpus;

    /** Takes the executors' amounts, which are in MiB, by Spark's names for them. */
    public static ResourceProfileAdded of(int id, Function<String, @Nullable Long> amounts, @Nullable Double taskCpus) {
        ResourceProfileAdded profile = new ResourceProfileAdded();
        profile.resourceProfileId = id;
        profile.heapBytes = bytes(amounts.apply("memory"));
        profile.overheadBytes = bytes(amounts.apply("memoryOverhead"));
        profile.offHeapBytes = bytes(amounts.apply("offHeap"));
        profile.pythonBytes = bytes(amounts.apply("pyspark.memory"));
        profile.taskCpus = taskCpus;
        return profile;
    }

    private static @Nullable Long bytes(@Nullable Long mebibytes) {
        return mebibytes == null ? null : mebibytes * MIB;
    }
}
