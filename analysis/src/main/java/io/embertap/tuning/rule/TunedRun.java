package io.embertap.tuning.rule;

import static io.embertap.protocol.TaskColumn.DURATION;
import static java.util.Objects.requireNonNullElse;

import io.embertap.driver.app.ProcessSizes;
import io.embertap.driver.app.RapidsPlugin;
import io.embertap.driver.app.SettingHints;
import io.embertap.driver.config.Sizes;
import io.embertap.driver.config.SparkSettings;
import io.embertap.profile.ExecutorProfile;
import io.embertap.profile.Profile;
import io.embertap.profile.QueryFacts;
import io.embertap.profile.RunProfile;
import io.embertap.protocol.Environment;
import io.embertap.protocol.TaskColumn;
import io.embertap.tuning.shape.Limits;
import io.embertap.tuning.shape.Shape;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A run that is fit to be judged, with what every rule needs of it read once. */
public final class TunedRun {
    /** Until a run is this old, its peak may be yet to come. */
    private static final long SETTLED_AFTER_MS = 600_000;

    private static final long MIN_SAVING_MS = 1000;
    private static final double MIN_SAVING_SHARE = 0.05;
    private static final Pattern VERSION = Pattern.compile("(\\d{1,2})\\.(\\d{1,2})");

    public final Profile profile;
    public final Environment environment;

    /** The app's settings, as far as they were in force. */
    public final Map<String, String> inForce;

    public final SparkSettings settings;
    public final List<ExecutorProfile> executors;
    public final Shape shape;
    public final Limits limits;
    public final QueryFacts queries;
    public final Shortages faults;

    /** The heaviest finished stages, heaviest first, failed ones included. */
    public final List<TunedStage> finished;

    /** Those of them that succeeded at the first attempt, and of which every task was seen. */
    public final List<TunedStage> stages;

    /** How many tasks could run at once. */
    public final int slots;

    public TunedRun(Profile profile, Environment environment) {
        this.profile = profile;
        this.environment = environment;
        inForce = inForce(environment);
        settings = new SparkSettings(inForce);
        executors = profile.executors();
        shape = Shape.of(profile, executors, settings);
        limits = new Limits(shape);
        queries = profile.queryFacts();
        faults = new Shortages(profile, settings, environment.hints.contains(SettingHints.KILLS_ON_FULL_HEAP));
        slots = slotsOn(profile.run().peakCores);
        finished = profile.heaviestStages().stream()
                .filter(stage -> requireNonNullElse(stage.numTasks, 0) > 0)
                .map(stage -> new TunedStage(stage, environment.settings, sparkAtLeast(3, 2)))
                .toList();
        stages = finished.stream().filter(TunedStage::whole).toList();
    }

    /** The stages that took a tenth or more of the heaviest one's task time. Tuning for the others cannot pay. */
    public List<TunedStage> heavyStages() {
        return stages.stream()
                .filter(stage -> 10 * stage.total(DURATION) >= finished.get(0).total(DURATION))
                .toList();
    }

    public long total(TaskColumn column) {
        return profile.run().totals.get(column);
    }

    public double taskCpus() {
        return ProcessSizes.taskCpus(settings);
    }

    public int slotsOn(int cores) {
        // In binary, 3 / 0.1 falls short of 30.
        return (int) Math.max(1, cores / taskCpus() + 1e-9);
    }

    /** Whether its code sized some executors. Its totals then do not speak of those that its settings size. */
    public boolean hasProfiledExecutors() {
        return executors.stream().anyMatch(executor -> executor.resourceProfileId != 0);
    }

    /** Whether saving so much time would be worth a change of settings. */
    public boolean isWorthSaving(long millis) {
        return millis >= Math.max(MIN_SAVING_MS, MIN_SAVING_SHARE * durationMs());
    }

    public long durationMs() {
        RunProfile run = profile.run();
        return requireNonNullElse(run.endTime, run.appTime) - run.key.startTime;
    }

    /** Whether enough has been seen, with nothing missing or failed, to say that it needs less than it has. */
    public boolean settled() {
        RunProfile run = profile.run();
        return run.losses.none()
                && run.jobs.failed == 0
                && !stages.isEmpty()
                && (run.state == RunProfile.State.ENDED || durationMs() >= SETTLED_AFTER_MS);
    }

    public boolean rapids() {
        return RapidsPlugin.isEnabled(settings);
    }

    public boolean sparkAtLeast(int major, int minor) {
        // A log that names no version is older than Spark 1.4; a listener always names it.
        Matcher version = VERSION.matcher(requireNonNullElse(profile.run().app.sparkVersion, "0.0"));
        return version.lookingAt()
                && 100 * Integer.parseInt(version.group(1)) + Integer.parseInt(version.group(2)) >= 100 * major + minor;
    }

    /** The highest value of one of Spark's memory metrics among the processes that run tasks, or 0 if none is known. */
    public long executorPeak(String metric) {
        return peak(metric, shape.local());
    }

    public long driverPeak(String metric) {
        return peak(metric, true);
    }

    private static Map<String, String> inForce(Environment environment) {
        Map<String, String> settings = new TreeMap<>(environment.settings);
        Long heap = environment.driverHeapBytes;
        if (heap != null && heap != ProcessSizes.heap(new SparkSettings(settings), "driver")) {
            settings.put(Keys.DRIVER_MEMORY, Sizes.format(heap));
        }
        return settings;
    }

    private long peak(String metric, boolean driver) {
        return executors.stream()
                .filter(executor -> executor.executorId.equals("driver") == driver && executor.resourceProfileId == 0)
                .mapToLong(executor -> executor.peakMemory.getOrDefault(metric, 0L))
                .max()
                .orElse(0);
    }
}
