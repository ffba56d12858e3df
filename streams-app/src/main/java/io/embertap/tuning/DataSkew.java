package io.embertap.tuning;

import io.embertap.finding.Confidence;
import io.embertap.finding.FindingTypes;
import io.embertap.finding.Member;
import io.embertap.finding.Severity;
import io.embertap.finding.Verdict;
import io.embertap.profile.Profile;
import io.embertap.profile.RunProfile;
import java.util.List;
import java.util.Optional;

/** Skew that no setting cures. It needs a change of code, so it is a finding and not advice. */
public final class DataSkew {
    private DataSkew() {}

    public static Optional<Verdict> judge(Profile profile) {
        RunProfile run = profile.run();
        for (TunedStage stage : TunedStage.allOf(profile)) {
            Skew skew = Skew.of(stage);
            if (skew != null && SkewedJoin.changesFor(stage, skew).isEmpty()) {
                return Optional.of(new Verdict(
                        FindingTypes.DATA_SKEW,
                        Severity.INFO,
                        Confidence.CONFIRMED,
                        List.of(Member.of(run.key, run.app)),
                        skew.describe(stage),
                        skew.evidence(stage).build(),
                        "A few keys hold most of the rows. Filter out null or default keys before the shuffle, or add a"
                                + " salt to the key and combine the parts in a second step."));
            }
        }
        return Optional.empty();
    }
}
