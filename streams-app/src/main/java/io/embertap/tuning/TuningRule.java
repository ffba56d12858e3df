package io.embertap.tuning;

import io.embertap.finding.Recommendation;
import java.util.List;

/** Turns stages into advice. */
interface TuningRule {
    /** The stages are those that succeeded and of which every task was seen, heaviest first. */
    List<Recommendation> advise(List<TunedStage> stages);
}
