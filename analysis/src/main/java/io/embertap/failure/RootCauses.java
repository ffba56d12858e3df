package io.embertap.failure;

import static java.util.Objects.requireNonNullElse;

import io.embertap.driver.cause.FailureCause;
import io.embertap.driver.config.SparkSettings;
import io.embertap.profile.ErrorText;
import io.embertap.profile.Errors;
import io.embertap.profile.Profile;
import io.embertap.profile.SqlProfile;
import io.embertap.profile.StageProfile;
import io.embertap.profile.Status;
import io.embertap.protocol.Environment;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Follows each symptom to what caused it: a failed fetch to the executor that died, and that to its reason. */
public final class RootCauses {
    private final Profile profile;
    private final Errors errors;

    public RootCauses(Profile profile) {
        this.profile = profile;
        errors = profile.errors();
    }

    public @Nullable Failure fatal(Ending ending) {
        Errors.Incident fatal = ending.fatal();
        if (fatal == null) {
            return null;
        }
        String silent = ending.exitCode() == null
                ? "The program failed, and showed no error."
                : "The program exited with code " + ending.exitCode() + ", and showed no error.";
        boolean bare = fatal.kind() == FailureCause.UNKNOWN
                && fatal.error == null
                && fatal.jobId == null
                && fatal.sqlId == null;
        return ofWork(fatal, bare ? silent : null);
    }

    /** The work that failed without being known to have ended the program, the latest first. Then come the failed tasks of stages that never ended. */
    public List<Failure> others(Ending ending) {
        Errors.Incident fatal = ending.fatal();
        Stream<Failure> failed = errors.work.stream()
                .filter(work -> fatal == null || !fatal.isSameWork(work))
                .sorted(Comparator.comparingLong((Errors.Incident work) -> work.time)
                        .reversed())
                .map(work -> ofWork(work, null));
        List<Errors.Incident> undecided = errors.tasks.stream()
                .filter(task -> {
                    StageProfile stage = task.stageId == null ? null : profile.stage(task.stageId);
                    boolean stopped = errors.cutShort != null && Objects.equals(errors.cutShort.stageId, task.stageId);
                    return (stopped || (stage != null && stage.status == Status.RUNNING))
                            && (fatal == null || !fatal.cause.equals(task.cause));
                })
                .toList();
        return Stream.concat(failed, byRoot(undecided).stream()).toList();
    }

    /** The task failures that a retry cured. */
    public List<Failure> retried() {
        return byRoot(errors.retried);
    }

    /** The costliest first. All that died of one cause go together, whichever executor they were on. */
    private List<Failure> byRoot(List<Errors.Incident> failedTasks) {
        Map<String, List<Errors.Incident>> groups = failedTasks.stream()
                .collect(Collectors.groupingBy(
                        task -> task.kind().isSymptom() || task.suspectId != null
                                ? rootOf(task).cause
                                : task.signature(),
                        TreeMap::new,
                        Collectors.toList()));
        return groups.values().stream()
                .map(tasks -> describe(
                        tasks.get(0),
                        rootOf(tasks.get(0)),
                        tasks,
                        null,
                        tasks.stream().mapToLong(task -> task.count).sum()))
                .sorted(Comparator.comparingLong(failure -> -requireNonNullElse(failure.wastedMs(), 0L)))
                .toList();
    }

    private Failure ofWork(Errors.Incident work, @Nullable String summary) {
        List<Errors.Incident> tasks = errors.tasks.stream()
                .filter(task -> task.stageId != null && task.stageId.equals(work.stageId))
                .toList();
        Errors.Incident root = work;
        if (work.kind().isSymptom()) {
            // Spark quotes only the last attempt, and an earlier one may know more.
            root = Stream.concat(
                            tasks.stream().map(this::rootOf),
                            Stream.of(work.kind() == FailureCause.EXECUTORS_CANNOT_START ? lastDeath(work) : work))
                    .filter(found -> found.kind() != FailureCause.USER_CODE)
                    .min(Comparator.comparing(RootCauses::vagueness))
                    .orElse(work);
        } else if (work.kind() == FailureCause.UNKNOWN) {
            // It is a symptom only if no executor that lived on has thrown such an error.
            List<Errors.Incident> unknown = tasks.stream()
                    .filter(task -> task.kind() == FailureCause.UNKNOWN)
                    .toList();
            boolean ofTheDying = !unknown.isEmpty() && unknown.stream().allMatch(task -> task.suspectId != null);
            root = ofTheDying ? rootOf(unknown.get(0)) : work;
        } else if (work.kind() == FailureCause.OUTPUT_EXISTS && !tasks.isEmpty()) {
            // A retry finds what the first attempt left.
            root = rootOf(tasks.get(0));
        }
        String cause = root.cause;
        return describe(
                work,
                root,
                tasks.stream()
                        .filter(task -> rootOf(task).cause.equals(cause)
                                || (work.kind().isSymptom() && task.kind().isSymptom()))
                        .toList(),
                summary,
                work.count);
    }

    private static int vagueness(Errors.Incident incident) {
        return switch (incident.kind()) {
            case UNKNOWN -> 4;
            case SHUFFLE_FETCH -> 3;
            case EXECUTOR_LOST -> 2;
            default -> incident.kind().isSymptom() ? 1 : 0;
        };
    }

    private Errors.Incident rootOf(Errors.Incident task) {
        if (task.suspectId != null) {
            return errors.deaths.getOrDefault(task.suspectId, task);
        }
        // A fetch that finds no location for a block names no server.
        return task.kind() == FailureCause.SHUFFLE_FETCH ? lastDeath(task) : task;
    }

    private Errors.Incident lastDeath(Errors.Incident symptom) {
        return errors.deaths.values().stream()
                .filter(death -> vagueness(death) < vagueness(symptom))
                .reduce((earlier, later) -> later.time <= symptom.time ? later : earlier)
                .orElse(symptom);
    }

    private Failure describe(
            Errors.Incident work,
            Errors.Incident root,
            List<Errors.Incident> tasks,
            @Nullable String summary,
            long count) {
        FailureCause cause = refined(root.kind());
        Integer stageId = root.stageId == null ? work.stageId : root.stageId;
        StageProfile stage = stageId == null ? null : profile.stage(stageId);
        Long sqlId = work.sqlId == null && stage != null ? stage.sqlId : work.sqlId;
        SqlProfile query = sqlId == null ? null : profile.sqlExecution(sqlId);
        ErrorText.Location location = Stream.of(
                        new ErrorText(root.error).location(),
                        new ErrorText(work.error).location(),
                        ErrorText.Location.ofCallSite(query == null ? null : query.description),
                        ErrorText.Location.ofCallSite(stage == null ? null : stage.name))
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
        return new Failure(
                cause.id(),
                requireNonNullElse(summary, summaryOf(cause, root)),
                summary == null
                        ? cause.remedy
                        : "Read the end of the driver's log, and look for where the program exits.",
                cause.retry,
                root.error,
                new ErrorText(root.error).signature(cause.id()),
                location,
                sqlId,
                query == null ? null : query.description,
                streamName(work.streamId),
                work.jobId,
                stageId,
                root.executorId == null && !tasks.isEmpty() ? tasks.get(tasks.size() - 1).executorId : root.executorId,
                symptoms(tasks, root),
                count,
                tasks.isEmpty()
                        ? null
                        : tasks.stream().mapToLong(task -> task.wastedMs).sum());
    }

    private static String summaryOf(FailureCause cause, Errors.Incident root) {
        String headline = new ErrorText(root.error).headline();
        return headline.isEmpty() || headline.startsWith("(")
                ? cause.summary
                : cause.summary.replaceFirst("\\.$", "") + ": " + headline;
    }

    /** With memory off the heap switched on, that is where tasks sort and aggregate. */
    private FailureCause refined(FailureCause cause) {
        Environment environment = cause == FailureCause.EXECUTION_MEMORY ? profile.environment() : null;
        return environment != null
                        && new SparkSettings(environment.settings).flag("spark.memory.offHeap.enabled", false)
                ? FailureCause.OFF_HEAP
                : cause;
    }

    private @Nullable String streamName(@Nullable String streamId) {
        return streamId == null
                ? null
                : profile.streams().stream()
                        .filter(stream -> stream.queryId.equals(streamId) && stream.name != null)
                        .map(stream -> stream.name)
                        .findFirst()
                        .orElse(streamId);
    }

    private static List<Failure.Symptom> symptoms(List<Errors.Incident> tasks, Errors.Incident root) {
        Map<Failure.Symptom, Long> counts = new LinkedHashMap<>();
        for (Errors.Incident task : tasks) {
            if (task.stageId != null && task.kind().isSymptom() && !task.cause.equals(root.cause)) {
                counts.merge(new Failure.Symptom(task.cause, task.stageId, 0), task.count, Long::sum);
            }
        }
        return counts.entrySet().stream()
                .map(each ->
                        new Failure.Symptom(each.getKey().cause(), each.getKey().stageId(), each.getValue()))
                .toList();
    }
}
