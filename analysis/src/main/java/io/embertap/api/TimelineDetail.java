package io.embertap.api;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.embertap.profile.Activity;
import io.embertap.profile.Timeline;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;

/** A run's activity in steps of equal length. A step in which nothing was held or done is absent. */
public record TimelineDetail(long stepMs, List<Step> steps) {
    public record Step(@JsonUnwrapped Activity activity, long time) {}

    static TimelineDetail of(Timeline timeline) {
        List<Step> steps = new ArrayList<>();
        new TreeMap<>(timeline.steps)
                .forEach((position, activity) ->
                        steps.add(new Step(activity, timeline.start + position * timeline.stepMs)));
        return new TimelineDetail(timeline.stepMs, steps);
    }

    /** The core time that the run held. */
    public long coreTimeMs() {
        return steps.stream().mapToLong(step -> step.activity.coreTimeMs).sum();
    }
}
