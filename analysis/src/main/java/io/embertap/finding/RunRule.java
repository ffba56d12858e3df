package io.embertap.finding;

import io.embertap.driver.app.FindingType;
import io.embertap.profile.Profile;
import java.util.List;

/** A rule that finds stalls or wrong results in one run. Rules that give advice are {@code TuningRule}s. */
public interface RunRule {
    /** The types of the findings that it decides. */
    List<FindingType> types();

    /** Returns what it sees now, by the broker's clock. */
    List<Verdict> judge(Profile profile, long stallAfterMs, long now);
}
