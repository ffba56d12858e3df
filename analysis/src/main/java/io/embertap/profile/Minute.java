package io.embertap.profile;

import java.util.Map;
import java.util.TreeMap;

/** One recent minute of a run's activity, in steps of five seconds. */
public final class Minute {
    public static final long STEP_MS = 5000;
    public static final long LENGTH_MS = 60_000;

    /** How many are kept: enough that the last 15 minutes are whole. */
    public static final int KEPT = 16;

    public long start;

    /** By the step's start. */
    public Map<Long, Activity> steps = new TreeMap<>();

    public Activity at(long time) {
        return steps.computeIfAbsent(stepOf(time), step -> new Activity());
    }

    public static long stepOf(long time) {
        return time - Math.floorMod(time, STEP_MS);
    }
}
