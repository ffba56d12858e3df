package io.embertap.profile;

import java.util.Map;
import java.util.TreeMap;

/** A whole run's activity in a bounded number of steps, which double in length as the run goes on. */
public final class Timeline {
    public static final int MAX_STEPS = 240;

    private static final long LATEST = 9_999_999_999_999L;

    public long start;
    public long stepMs = Minute.STEP_MS;

    /** By position. A step in which nothing was held or done is absent. */
    public Map<Integer, Activity> steps = new TreeMap<>();

    public static Timeline from(long runStart) {
        Timeline timeline = new Timeline();
        timeline.start = Minute.stepOf(plausible(runStart));
        return timeline;
    }

    /** Keeps a time between 1970 and 2286. At the ends of a long, the steps up to it would overflow and never arrive. */
    public static long plausible(long time) {
        return Math.max(0, Math.min(LATEST, time));
    }

    public Activity at(long time) {
        long offset = Math.max(0, time - start);
        while (offset / stepMs >= MAX_STEPS) {
            Map<Integer, Activity> halved = new TreeMap<>();
            steps.forEach((position, activity) -> halved.merge(position / 2, activity, Activity::add));
            steps = halved;
            stepMs *= 2;
        }
        return steps.computeIfAbsent((int) (offset / stepMs), position -> new Activity());
    }

    public long coreTimeMs() {
        return steps.values().stream().mapToLong(step -> step.coreTimeMs).sum();
    }

    public void absorb(Minute minute) {
        minute.steps.forEach((time, activity) -> at(time).add(activity));
    }
}
