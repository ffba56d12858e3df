package io.embertap.integrity;

import static java.util.Objects.requireNonNullElse;
import static java.util.Objects.requireNonNullElseGet;

import io.embertap.driver.app.CheckStates;
import io.embertap.driver.app.FindingType;
import io.embertap.driver.app.RapidsPlugin;
import io.embertap.driver.config.SparkSettings;
import io.embertap.finding.AffectedApp;
import io.embertap.finding.Confidence;
import io.embertap.finding.Evidence;
import io.embertap.finding.RunRule;
import io.embertap.finding.Severity;
import io.embertap.finding.Verdict;
import io.embertap.finding.Words;
import io.embertap.profile.Profile;
import io.embertap.profile.RunProfile;
import io.embertap.profile.SealChecks;
import io.embertap.profile.ShuffleChecks;
import io.embertap.protocol.CanaryFault;
import io.embertap.protocol.Environment;
import io.embertap.protocol.RowCountMismatch;
import java.util.List;
import java.util.Map;

/** A shuffle gave other rows than the map side wrote. All such damage in a run is one finding, and so one page. */
public final class ShuffleCorruption implements RunRule {
    private static final String HOLD_BACK = "Hold back this run's output and run it again.";

    @Override
    public List<FindingType> types() {
        return List.of(FindingType.SHUFFLE_CORRUPTION);
    }

    @Override
    public List<Verdict> judge(Profile profile, long stallAfterMs, long now) {
        ShuffleChecks checks = profile.shuffleChecks();
        if (!checks.hold.fires(now)) {
            return List.of();
        }
        RunProfile run = profile.run();
        SealChecks seal = requireNonNullElseGet(checks.seal, SealChecks::new);
        List<CanaryFault> canary = requireNonNullElse(checks.canaryFaults, List.of());
        Damage damage = worst(run, checks, seal, canary);
        return List.of(new Verdict(
                FindingType.SHUFFLE_CORRUPTION,
                damage.pages ? Severity.CRITICAL : Severity.WARNING,
                damage.pages || damage.outputSafe ? Confidence.CONFIRMED : Confidence.SUSPECTED,
                List.of(AffectedApp.of(run.key, run.app)),
                damage.summary,
                new Evidence()
                        .with("outputSafe", damage.outputSafe)
                        .with("mismatchedReads", checks.mismatched)
                        .with(
                                "reads",
                                checks.mismatches.stream()
                                        .map(ShuffleCorruption::describe)
                                        .toList())
                        .with("seal", checks.seal == null ? null : describe(seal))
                        .with(
                                "canary",
                                canary.isEmpty()
                                        ? null
                                        : canary.stream()
                                                .map(ShuffleCorruption::describe)
                                                .toList())
                        .build(),
                damage.firstStep + " If the same host recurs in the evidence, check its disks, memory and network. "
                        + (RapidsPlugin.isLoaded(settings(profile))
                                ? "With RAPIDS' UCX shuffle, try spark.executorEnv.UCX_TLS=cuda_copy,tcp or spark.rapids.shuffle.ucx.useWakeup=false."
                                : "If spark.io.compression.codec is zstd or spark.shuffle.compress is false,"
                                        + " use lz4, whose checksums turn such damage into a retry.")));
    }

    private static Damage worst(RunProfile run, ShuffleChecks checks, SealChecks seal, List<CanaryFault> canary) {
        String name = run.app.name;
        if (!canary.isEmpty()) {
            CanaryFault first = canary.get(0);
            return new Damage(
                    true,
                    false,
                    "The canary " + name + " got a wrong answer in " + first.wrongRuns + " of " + first.runs
                            + " runs of " + first.query + ": " + first.actual + ", not " + first.expected
                            + ". Any job with its settings may give wrong results.",
                    "Distrust the output of this cluster's jobs, and switch the seal on for them.");
        } else if (!checks.mismatches.isEmpty()) {
            ShuffleChecks.Mismatch first = checks.mismatches.get(0);
            return new Damage(
                    true,
                    false,
                    "Stage " + first.stageId() + " of " + name + " read other data from shuffle " + first.shuffleId()
                            + " than was written (rows " + damage(first.rowsWritten(), first.rowsRead())
                            + "), and no task failed. Its results may be wrong.",
                    HOLD_BACK);
        }
        Damage stopped = seal.brokenTasks > 0 || seal.miscounts.isEmpty() ? stopped(run, seal) : null;
        if (stopped != null && (seal.miscounts.isEmpty() || (stopped.pages && !seal.miscounts.get(0).countsTested))) {
            return stopped;
        }
        RowCountMismatch first = seal.miscounts.get(0);
        return new Damage(
                first.countsTested,
                false,
                "Stage " + first.stageId + " of " + name + " read " + Words.count(first.rowsRead, "row")
                        + " of a shuffle to which stage " + first.writerStageId
                        + " wrote " + first.rowsWritten + " (rows " + damage(first.rowsWritten, first.rowsRead)
                        + "), and no task failed. Its results may be wrong"
                        + (first.countsTested
                                ? "."
                                : ", unless its shuffle manager counts rows in another way than Spark's."),
                HOLD_BACK);
    }

    /** Damage that the seal has stopped. What struck one shuffle may have struck another that nothing checks. */
    private static Damage stopped(RunProfile run, SealChecks seal) {
        String met = "The seal stopped " + Words.count(Math.max(1, seal.brokenTasks), "task") + " of " + run.app.name
                + " at a row that was damaged in the shuffle";
        String outcome = seal.failedJob
                ? ". The damage lasted, and the job failed."
                : seal.unfinishedStages.isEmpty()
                        ? ", and Spark's retry got the right rows."
                        : ", and its stage has not succeeded since.";
        long unsealed =
                seal.unsealed.values().stream().mapToLong(Long::longValue).sum();
        if (unsealed > 0 && !run.app.shuffleCheck.equals(CheckStates.ON)) {
            return new Damage(
                    true,
                    false,
                    met + outcome + " But " + Words.count(unsealed, "shuffle")
                            + " had no seal, so its results may be wrong.",
                    HOLD_BACK);
        }
        return new Damage(
                seal.failedJob,
                true,
                met + outcome + " Its output is safe: no damaged row reached it.",
                seal.failedJob
                        ? "Run it again, which writes the shuffle anew."
                        : "Jobs without the seal get no such retry, so find the cause.");
    }

    private static SparkSettings settings(Profile profile) {
        return new SparkSettings(requireNonNullElseGet(profile.environment(), Environment::new).settings);
    }

    private static Map<String, Object> describe(SealChecks seal) {
        return new Evidence()
                .with("stoppedTasks", seal.brokenTasks)
                .with(
                        "tasks",
                        seal.broken.stream()
                                .map(task -> new Evidence()
                                        .with("stageId", task.stageId())
                                        .with("stageAttemptId", task.stageAttemptId())
                                        .with("taskId", task.taskId())
                                        .with("executorId", task.reader().executorId())
                                        .with("host", task.reader().host())
                                        .build())
                                .toList())
                .with("jobFailed", seal.failedJob)
                .with("unsealed", seal.unsealed)
                .with(
                        "rowCounts",
                        seal.miscounts.stream()
                                .map(counts -> new Evidence()
                                        .with("stageId", counts.stageId)
                                        .with("writerStageId", counts.writerStageId)
                                        .with("rowsWritten", counts.rowsWritten)
                                        .with("rowsRead", counts.rowsRead)
                                        .with("damage", damage(counts.rowsWritten, counts.rowsRead))
                                        .build())
                                .toList())
                .build();
    }

    private static Map<String, Object> describe(CanaryFault fault) {
        return new Evidence()
                .with("query", fault.query)
                .with("runs", fault.runs)
                .with("wrongRuns", fault.wrongRuns)
                .with("expected", fault.expected)
                .with("actual", fault.actual)
                .build();
    }

    private static Map<String, Object> describe(ShuffleChecks.Mismatch read) {
        return new Evidence()
                .with("shuffleId", read.shuffleId())
                .with("stageId", read.stageId())
                .with("stageAttemptId", read.stageAttemptId())
                .with("taskId", read.taskId())
                .with("firstPartition", read.firstPartition())
                .with("lastPartition", read.lastPartition())
                .with("readers", places(read.readers()))
                .with("writers", places(read.writers()))
                .with("rowsWritten", read.rowsWritten())
                .with("rowsRead", read.rowsRead())
                .with("damage", damage(read.rowsWritten(), read.rowsRead()))
                .build();
    }

    private static String damage(long written, long read) {
        if (read == written) {
            return "changed";
        }
        return read < written ? "lost" : "repeated";
    }

    private static List<Map<String, Object>> places(List<ShuffleChecks.Place> places) {
        return places.stream()
                .map(place -> new Evidence()
                        .with("executorId", place.executorId())
                        .with("host", place.host())
                        .build())
                .toList();
    }

    private record Damage(boolean pages, boolean outputSafe, String summary, String firstStep) {}
}
