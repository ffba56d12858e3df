package io.embertap.profile;

import io.embertap.protocol.CanaryFault;
import io.embertap.protocol.CheckGap;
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

    /** The first of the mismatches. */
    public List<Mismatch> mismatches = new ArrayList<>();

    /** Absent until the seal has reported. */
    public @Nullable SealChecks seal;

    /** The canary's wrong answers, if the run is a canary that had any. */
    public @Nullable List<CanaryFault> canaryFaults;

    public FiringDeadline hold = new FiringDeadline();

    /** The room that each shuffle's stored digests take, oldest shuffle first. */
    public Map<Integer, Long> storedCells = new LinkedHashMap<>();

    /** The stages whose reads are kept until they succeed, oldest first. */
    public Map<Integer, OpenStage> openStages = new LinkedHashMap<>();

    public void skip(String reason, long reads) {
        if (reads > 0) {
            unchecked.merge(CheckGap.ALL.contains(reason) ? reason : CheckGap.UNSUPPORTED, reads, Long::sum);
        }
    }

    /** Reads that can be checked only once their stage has read the whole shuffle. */
    public long deferred() {
        return openStages.values().stream().mapToLong(stage -> stage.deferred).sum();
    }

    /** How many reads a stage has kept, and how many of those have no outcome yet. */
    public static final class OpenStage {
        public long kept;
        public long deferred;
    }

    /** A read that differs from what was written. It has no task if only all of a stage's reads together differ. */
    public record Mismatch(
            int shuffleId,
            int stageId,
            int stageAttemptId,
            @Nullable Long taskId,
            int firstPartition,
            int lastPartition,
            List<Place> readers,
            List<Place> writers,
            long rowsWritten,
            long rowsRead) {}

    /** An executor, with its host if that is known. */
    public record Place(String executorId, @Nullable String host) {}
}
