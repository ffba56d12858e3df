package io.embertap.integrity;

import io.embertap.driver.app.FindingType;
import io.embertap.finding.AffectedApp;
import io.embertap.finding.Confidence;
import io.embertap.finding.Evidence;
import io.embertap.finding.RunRule;
import io.embertap.finding.Severity;
import io.embertap.finding.Verdict;
import io.embertap.finding.Words;
import io.embertap.profile.Profile;
import io.embertap.profile.Reruns;
import io.embertap.profile.Reruns.Rerun;
import io.embertap.profile.RunProfile;
import io.embertap.protocol.ShuffleOrigin;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Two attempts of one map task wrote different data. All of a run's such shuffles are one finding, as bad as the worst. */
public final class ShuffleNondeterminism implements RunRule {
    private static final int MAX_DESCRIBED = 10;
    private static final String CURE =
            " Derive shuffle keys and filters from the data, as with xxhash64(id), or write the"
                    + " unstable result out, or checkpoint it, before it is shuffled.";

    @Override
    public List<FindingType> types() {
        return List.of(FindingType.SHUFFLE_NONDETERMINISM);
    }

    @Override
    public List<Verdict> judge(Profile profile, long stallAfterMs, long now) {
        Reruns reruns = profile.reruns();
        List<Rerun> firing = reruns.shuffles.stream()
                .filter(rerun -> rerun.hold.fires(now) && !isUnproven(rerun))
                .sorted(Comparator.comparing(ShuffleNondeterminism::severity))
                .toList();
        boolean aborts = reruns.abortHold.fires(now);
        if (firing.isEmpty() && !aborts) {
            return List.of();
        }
        RunProfile run = profile.run();
        List<AffectedApp> members = List.of(AffectedApp.of(run.key, run.app));
        Map<String, Object> evidence = new Evidence()
                .with(
                        "shuffles",
                        firing.stream()
                                .limit(MAX_DESCRIBED)
                                .map(ShuffleNondeterminism::describe)
                                .toList())
                .with("abortedJobIds", aborts ? reruns.abortedJobs : null)
                .build();
        if (aborts && (firing.isEmpty() || severity(firing.get(0)) == Severity.INFO)) {
            return List.of(new Verdict(
                    FindingType.SHUFFLE_NONDETERMINISM,
                    Severity.WARNING,
                    Confidence.CONFIRMED,
                    members,
                    "Spark aborted a job of " + run.app.name
                            + ": it lost part of a shuffle that would not be the same if made"
                            + " again, and could not take back what had been read. No wrong result got out.",
                    evidence,
                    "Run the job again. For a round-robin repartition, keep spark.sql.execution.sortBeforeRepartition=true."
                            + CURE));
        }
        Rerun worst = firing.get(0);
        boolean seenWhole = worst.signs.contains(Reruns.Sign.DIGESTS) || worst.mixedBy.isEmpty();
        return List.of(new Verdict(
                FindingType.SHUFFLE_NONDETERMINISM,
                severity(worst),
                seenWhole ? Confidence.CONFIRMED : Confidence.SUSPECTED,
                members,
                summary(run, worst),
                evidence,
                remedy(worst)));
    }

    public static Severity severity(Rerun rerun) {
        ShuffleOrigin origin = rerun.origin;
        if (isHarmless(rerun) || isUnproven(rerun)) {
            return Severity.INFO;
        } else if (rerun.mixedBy.isEmpty()) {
            return Severity.WARNING;
        } else if (origin != null && !origin.nondeterministic.isEmpty()) {
            return Severity.CRITICAL;
        } else if (!rerun.signs.contains(Reruns.Sign.DIGESTS)) {
            // A plugin may count its records in batches, whose size depends on free memory.
            return Severity.WARNING;
        }
        // Values that change in place can be rounding, and a partial aggregate can be cut anywhere.
        boolean mayBeHarmless = origin == null
                ? !rerun.rowsMoved
                : !origin.partialAggregates.isEmpty() || (!rerun.rowsMoved && !origin.earlierAggregates.isEmpty());
        return mayBeHarmless ? Severity.WARNING : Severity.CRITICAL;
    }

    /**
     * Whatever follows PySpark's repartition() of shuffled rows differs on each attempt. Spark knows that, and runs the
     * readers again too, so only a mix or an abort is news.
     */
    private static boolean isUnproven(Rerun rerun) {
        return rerun.batched && rerun.mixedBy.isEmpty() && rerun.abortedJob == null;
    }

    private static boolean isHarmless(Rerun rerun) {
        ShuffleOrigin origin = rerun.origin;
        return origin != null
                && !origin.partialAggregates.isEmpty()
                && !rerun.rowsMoved
                && origin.nondeterministic.isEmpty()
                && origin.suspects.isEmpty()
                && origin.earlierAggregates.isEmpty();
    }

    private static String summary(RunProfile run, Rerun rerun) {
        String outcome;
        if (isHarmless(rerun)) {
            outcome = "The plan shows this to be harmless: only the order of rows inside a partial aggregate changed.";
        } else if (!rerun.mixedBy.isEmpty()) {
            outcome = "Stage " + rerun.mixedBy.iterator().next()
                    + " mixed the attempts, so rows may be lost or repeated.";
        } else {
            outcome = "No stage is known to have finished on a mix of the attempts.";
        }
        List<String> blame = blame(rerun);
        // An event log knows a shuffle only by its stage.
        return "Map tasks of " + (run.replayed ? "stage " : "shuffle ") + rerun.shuffleId + " in " + run.app.name
                + " wrote other data when they ran again. " + outcome
                + (rerun.abortedJob == null ? "" : " Spark aborted job " + rerun.abortedJob + " for that reason.")
                + (blame.isEmpty() ? "" : " The plan points to " + String.join(", ", blame) + ".");
    }

    private static String remedy(Rerun rerun) {
        if (isHarmless(rerun)) {
            return rerun.abortedJob == null
                    ? "Nothing needs doing."
                    : "Run the job again. spark.sql.shuffle.orderIndependentChecksum.enableFullRetryOnMismatch=false keeps Spark"
                            + " from aborting such a job, but also lifts that guard from the session's other queries.";
        }
        return (rerun.mixedBy.isEmpty()
                        ? "The next lost executor may change the result."
                        : "Hold back this run's output and run it again.")
                + CURE;
    }

    /** The likeliest causes only. */
    private static List<String> blame(Rerun rerun) {
        ShuffleOrigin origin = rerun.origin;
        return origin == null
                ? (rerun.dealt ? List.of("round-robin repartition") : List.of())
                : Stream.of(
                                origin.nondeterministic,
                                origin.suspects,
                                origin.earlierAggregates,
                                origin.partialAggregates)
                        .filter(names -> !names.isEmpty())
                        .findFirst()
                        .orElse(List.of());
    }

    private static Map<String, Object> describe(Rerun rerun) {
        return new Evidence()
                .with("shuffleId", rerun.shuffleId)
                .with("seenIn", Words.constants(rerun.signs))
                .with("mapIndexes", rerun.mapIndexes)
                .with("rerunByStageIds", rerun.stageIds)
                .with("rowsMoved", rerun.rowsMoved)
                .with("mixedByStageIds", rerun.mixedBy)
                .with("abortedJobId", rerun.abortedJob)
                .with("harmless", isHarmless(rerun))
                .with("blame", blame(rerun))
                .build();
    }
}
