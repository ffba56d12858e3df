package io.embertap.listener.canary;

import io.embertap.driver.app.CheckStates;
import io.embertap.driver.app.RapidsPlugin;
import io.embertap.driver.config.ListenerKeys;
import io.embertap.driver.config.Part;
import io.embertap.driver.config.SparkSettings;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Works out from the submitted settings which checks can be tried, what that takes, and what the owner should set. */
final class Setup {
    private static final String FORCE = ListenerKeys.FORCE_CHECKS.key;
    private static final String EXECUTOR_PATH = "spark.executor.extraClassPath";

    /** What the canary sets before it starts Spark. */
    final Map<String, String> added = new LinkedHashMap<>();

    /** Whether the checks run here without being forced. */
    final boolean testedBuild;

    final String sparkVersion;

    /** Whether the seal runs under this engine without being forced. Only a session shows that. */
    boolean knownEngine = true;

    private final SparkSettings submitted;
    private final SparkSettings inEffect;

    /** @param hosted whether Spark runs already, so that nothing can be added */
    Setup(Map<String, String> settings, String sparkVersion, boolean hosted, boolean triesChecks) {
        this.sparkVersion = sparkVersion;
        submitted = new SparkSettings(settings);
        Map<String, String> unforced = new HashMap<>(settings);
        unforced.remove(FORCE);
        testedBuild = CheckStates.mayHook(new SparkSettings(unforced), sparkVersion);
        if (triesChecks && !hosted && submitted.get(ListenerKeys.ENABLED)) {
            added.put(Part.EXTENSIONS.key, extensions());
            if (shuffleObstacle() == null && executorsFindManager()) {
                added.put(Part.SHUFFLE_MANAGER.key, Part.SHUFFLE_MANAGER.className);
            }
            // Even on a tested build, the seal needs this under an engine that it does not know.
            added.put(FORCE, "true");
        }
        Map<String, String> all = new HashMap<>(settings);
        all.putAll(added);
        inEffect = new SparkSettings(all);
    }

    String manager() {
        return submitted.textOr(Part.SHUFFLE_MANAGER.key, "sort");
    }

    /** Returns why a check cannot be tried in this app, or null if it can. */
    @Nullable
    String obstacleTo(Check check) {
        Part part = check == Check.SHUFFLE ? Part.SHUFFLE_MANAGER : Part.EXTENSIONS;
        if (!inEffect.get(ListenerKeys.ENABLED)) {
            return ListenerKeys.ENABLED.key + " is false.";
        } else if (check == Check.SHUFFLE && shuffleObstacle() != null) {
            return shuffleObstacle();
        } else if (!part.isNamedIn(inEffect)) {
            return part.howToSwitchOn()
                    + (check == Check.SHUFFLE ? ", and put the jar in " + EXECUTOR_PATH : "")
                    + ", as `embertap canary` does.";
        }
        if (!inEffect.get(ListenerKeys.FORCE_CHECKS) && needsForce(check == Check.SEAL)) {
            return "Set " + FORCE + "=true before Spark starts.";
        }
        return check == Check.SEAL && !CheckStates.maySeal(inEffect, sparkVersion)
                ? "It needs Spark 3.5.1 or later."
                : null;
    }

    /** The seal costs more than the shuffle check, so it is advised only in that check's place. */
    Map<String, String> settingsFor(Set<Check> passed) {
        Map<String, String> settings = new LinkedHashMap<>();
        boolean sealed = passed.contains(Check.SEAL) && !passed.contains(Check.SHUFFLE);
        if (passed.contains(Check.RESULT) || sealed) {
            settings.put(Part.EXTENSIONS.key, extensions());
        }
        if (sealed) {
            settings.put(ListenerKeys.SEAL_ENABLED.key, "true");
            if (!passed.contains(Check.RESULT)) {
                settings.put(ListenerKeys.RESULTS_ENABLED.key, "false");
            }
        }
        if (passed.contains(Check.SHUFFLE)) {
            settings.put(Part.SHUFFLE_MANAGER.key, Part.SHUFFLE_MANAGER.className);
        }
        if (needsForce(passed.contains(Check.SEAL)) && !settings.isEmpty()) {
            settings.put(FORCE, "true");
        }
        return settings;
    }

    private boolean needsForce(boolean forSeal) {
        return !testedBuild || (forSeal && !knownEngine);
    }

    /** Before Spark 4, an executor makes its shuffle manager before it fetches any jar. */
    private boolean executorsFindManager() {
        return submitted.textOr("spark.master", "").matches("local(\\[.*)?") || !sparkVersion.startsWith("3.");
    }

    private @Nullable String shuffleObstacle() {
        if (CheckStates.hasOtherManager(submitted)) {
            return "Another plugin owns the shuffle.";
        } else if (RapidsPlugin.isEnabled(submitted)) {
            return "RAPIDS shuffles columns, which this check cannot read.";
        }
        return submitted.flag(CheckStates.OLD_FETCH_PROTOCOL, false)
                ? CheckStates.OLD_FETCH_PROTOCOL + " points to a shuffle service that refuses other managers."
                : null;
    }

    /** Ours goes first, since the seal must see a plan before an engine has taken it over. */
    private String extensions() {
        return Stream.concat(Stream.of(Part.EXTENSIONS.className), submitted.list(Part.EXTENSIONS.key).stream())
                .distinct()
                .collect(Collectors.joining(","));
    }
}
