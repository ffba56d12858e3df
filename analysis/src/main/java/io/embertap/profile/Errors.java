package io.embertap.profile;

import io.embertap.driver.cause.FailureCause;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** What has gone wrong in a run, as it was told. Root causes are worked out on reading, since a reason can come after its symptoms. */
public final class Errors {
    private static final int MAX_GROUPS = 20;
    private static final int MAX_DEATHS = 50;

    /** Failed tasks of the stages that have not succeeded since, by stage and kind, oldest first. */
    public List<Incident> tasks = new ArrayList<>();

    /** Failed tasks of the stages that went on to succeed. */
    public List<Incident> retried = new ArrayList<>();

    /** Failed jobs, queries and streams, the latest last. One failure that passes through all three is here once. */
    public List<Incident> work = new ArrayList<>();

    /** Why executors died, by id, the latest last. */
    public Map<String, Incident> deaths = new LinkedHashMap<>();

    /** The latest stage that failed. A job's end does not name it. */
    public @Nullable Integer failedStageId;

    /** A job that was still wanted when the context stopped. */
    public @Nullable Incident cutShort;

    /** When the latest job or query that succeeded had started. */
    public long succeededSince;

    /** One error, or several of a kind. */
    public static final class Incident {
        /** The id of a {@link FailureCause}. */
        public String cause = "";

        public @Nullable String error;
        public long time;
        public long count = 1;
        public long wastedMs;
        public @Nullable Integer jobId;
        public @Nullable Integer stageId;
        public @Nullable Long sqlId;
        public @Nullable String streamId;
        public @Nullable String executorId;

        /** The executor whose death would explain it. */
        public @Nullable String suspectId;

        public static Incident of(@Nullable String cause, @Nullable String error, long time) {
            Incident incident = new Incident();
            incident.cause = FailureCause.named(cause).id();
            incident.error = error;
            incident.time = time;
            return incident;
        }

        /** The same failure in other words. */
        public Incident as(String otherCause, @Nullable String otherError) {
            Incident same = of(otherCause, otherError, time);
            same.jobId = jobId;
            same.stageId = stageId;
            same.sqlId = sqlId;
            same.streamId = streamId;
            return same;
        }

        public boolean isSameWork(Incident other) {
            return time == other.time && Objects.equals(jobId, other.jobId) && Objects.equals(sqlId, other.sqlId);
        }

        public FailureCause kind() {
            return FailureCause.named(cause);
        }

        public String signature() {
            return new ErrorText(error).signature(cause);
        }
    }

    public void taskFailed(Incident task) {
        fold(tasks, task, known -> Objects.equals(known.stageId, task.stageId));
    }

    public boolean hasFailedTasks(int stageId) {
        return tasks.stream().anyMatch(task -> Objects.equals(task.stageId, stageId));
    }

    public void stageSucceeded(int stageId) {
        for (Incident task : List.copyOf(tasks)) {
            if (Objects.equals(task.stageId, stageId)) {
                tasks.remove(task);
                fold(retried, task, known -> true);
            }
        }
    }

    /** Several reasons come for one death, of which the first that explains it counts. */
    public void executorDied(String executorId, Incident reason) {
        deaths.merge(executorId, reason, (known, next) -> known.kind() == FailureCause.EXECUTOR_LOST ? next : known);
        if (deaths.size() > MAX_DEATHS) {
            deaths.remove(deaths.keySet().iterator().next());
        }
    }

    /** A repeat of an error takes the place of the earlier one, and counts it. */
    public void workFailed(Incident failure) {
        String signature = failure.signature();
        work.removeIf(known -> {
            boolean same = known.signature().equals(signature);
            failure.count += same ? known.count : 0;
            return same;
        });
        append(work, failure);
    }

    public @Nullable Incident lastWork() {
        return work.isEmpty() ? null : work.get(work.size() - 1);
    }

    /** Whether the program has since started other work that succeeded. */
    public boolean wasPassed(Incident failure) {
        return succeededSince > failure.time;
    }

    private static void fold(List<Incident> groups, Incident next, Predicate<Incident> alike) {
        String signature = next.signature();
        for (Incident known : groups) {
            if (alike.test(known)
                    && Objects.equals(known.suspectId, next.suspectId)
                    && known.signature().equals(signature)) {
                known.count += next.count;
                known.wastedMs += next.wastedMs;
                return;
            }
        }
        append(groups, next);
    }

    /** The first errors often explain the rest, and the latest may be fatal, so one between them makes room. */
    private static void append(List<Incident> groups, Incident next) {
        groups.add(next);
        if (groups.size() > MAX_GROUPS) {
            groups.remove(MAX_GROUPS / 2);
        }
    }
}
