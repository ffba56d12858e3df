package io.embertap.integrity;

import io.embertap.driver.app.FindingType;
import io.embertap.finding.AffectedApp;
import io.embertap.finding.Confidence;
import io.embertap.finding.Evidence;
import io.embertap.finding.RunRule;
import io.embertap.finding.Severity;
import io.embertap.finding.Verdict;
import io.embertap.profile.Profile;
import io.embertap.profile.RunProfile;
import io.embertap.profile.ShuffleChecks;
import java.util.List;
import java.util.Map;

/** A task succeeded on other rows than the map side wrote. All of a run's mismatches are one finding, and so one page. */
public final class ShuffleCorruption implements RunRule {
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
        ShuffleChecks.Mismatch first = checks.mismatches.get(0);
        return List.of(new Verdict(
                FindingType.SHUFFLE_CORRUPTION,
                Severity.CRITICAL,
                Confidence.CONFIRMED,
                List.of(AffectedApp.of(run.key, run.app)),
                "Stage " + first.stageId() + " of " + run.app.name + " read other data from shuffle "
                        + first.shuffleId() + " than was written (rows " + damage(first)
                        + "), and no task failed. Its results may be wrong.",
                new Evidence()
                        .with("mismatchedReads", checks.mismatched)
                        .with(
                                "reads",
                                checks.mismatches.stream()
                                        .map(ShuffleCorruption::describe)
                                        .toList())
                        .build(),
                "Hold back this run's output and run it again. If the same host recurs in the evidence, check its disks,"
                        + " memory and network. If spark.io.compression.codec is zstd or spark.shuffle.compress is false,"
                        + " use lz4, whose checksums turn such damage into a retry."));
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
                .with("damage", damage(read))
                .build();
    }

    private static String damage(ShuffleChecks.Mismatch read) {
        if (read.rowsRead() == read.rowsWritten()) {
            return "changed";
        }
        return read.rowsRead() < read.rowsWritten() ? "lost" : "repeated";
    }

    private static List<Map<String, Object>> places(List<ShuffleChecks.Place> places) {
        return places.stream()
                .map(place -> new Evidence()
                        .with("executorId", place.executorId())
                        .with("host", place.host())
                        .build())
                .toList();
    }
}
