package io.embertap.profile;

import io.embertap.protocol.RowCountMismatch;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** What the seal covered of a run, and what it found. */
public final class SealChecks {
    public long exchanges;
    public long reads;
    public long readsCounted;

    /** Shuffles without a seal, by reason. */
    public Map<String, Long> unsealed = new TreeMap<>();

    /** Tasks that failed on a damaged row, and the first of them. */
    public long brokenTasks;

    public List<BrokenTask> broken = new ArrayList<>();

    /** The stages of such tasks that have not succeeded since. */
    public Set<Integer> unfinishedStages = new TreeSet<>();

    /** Whether a job has failed of such damage. */
    public boolean failedJob;

    /** Reads of another number of rows than were written, and the first of them. */
    public long miscountedReads;

    public List<RowCountMismatch> miscounts = new ArrayList<>();

    /** A task that met a damaged row. */
    public record BrokenTask(int stageId, int stageAttemptId, long taskId, ShuffleChecks.Place reader) {}
}
