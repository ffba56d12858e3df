package io.embertap.profile;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The outcome of a run's shuffle checks. */
public final class ShuffleChecks {
    public static final int MAX_MISMATCHES = 10;

    public long verified;
    public long mismatched;

    /** Reads that could not be checked, by reason. */
    public Map<String, Long> unchecked = new TreeMap<>();

    /** The first of the mismatched reads. */
    public List<Mismatch> mismatches = new ArrayList<>();

    /** How many mismatches the finding has told of, and until when it fires. */
    public long announced;

    public long firesUntil;

    /** The room that each shuffle's stored digests take, oldest shuffle first. */
    public Map<Integer, Long> storedCells = new LinkedHashMap<>();

    /** A read that differs from what was written. */
    public record Mismatch(
            int shuffleId,
            int stageId,
            int stageAttemptId,
            long taskId,
            int firstPartition,
            int lastPartition,
            String executorId,
            @Nullable String host,
            long rowsWritten,
            long rowsRead) {}
}
