package io.embertap.launch;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.embertap.api.Lists;
import io.embertap.api.TuningDetail;
import io.embertap.api.WorkloadKey;
import io.embertap.driver.config.ListenerKeys;
import io.embertap.page.TuningText;
import io.embertap.startup.SetupException;
import io.embertap.tuning.loop.Knob;
import io.embertap.tuning.loop.LaunchIds;
import io.embertap.tuning.loop.Step;
import java.io.IOException;
import java.net.URLEncoder;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The settings that the service has for a workload's next run.
 *
 * @param workload its name, if the service knows it
 * @param note what to tell the user
 */
public record Tuning(Map<String, String> settings, @Nullable String workload, String note) {
    /** Leaves the rest of two seconds for our own work. */
    private static final Duration LIMIT = Duration.ofSeconds(1);

    private static final Duration LEARNING_LIMIT = Duration.ofSeconds(20);

    /** For a scheduler that knows the workload, and not the job's own settings. */
    public static Tuning of(ServiceClient service, String workload, boolean keptOnly) throws InterruptedException {
        return fetch(service, "workload=" + URLEncoder.encode(workload, UTF_8), "Name it by its id", found -> {
            Map<String, String> settings = keptOnly ? found.keptSettings() : found.settings();
            return found.bounds().admit(settings) ? applying(found, settings) : outOfBounds();
        });
    }

    /** The job's own settings are known here, so the bounds that depend on them rest on nothing that was reported. */
    public static Tuning of(ServiceClient service, Launch launch, Map<String, String> own) throws InterruptedException {
        return fetch(service, queryOf(launch), "Give each its own " + ListenerKeys.WORKLOAD.key, found -> {
            if (!isFor(found, launch, own)) {
                return unchanged("its own settings have changed, so tuning starts again from those");
            }
            // The service may know of sizes that the job's code sets, which are not seen here.
            return Stream.of(found.settings(), found.keptSettings())
                    .filter(settings -> found.bounds().admit(settings, own)
                            && (found.settings().isEmpty() || !settings.isEmpty()))
                    .findFirst()
                    .map(settings -> applying(found, settings))
                    .orElseGet(Tuning::outOfBounds);
        });
    }

    /** Waits until the service has taken in a run, so that a retry that starts at once gets its cure. */
    public static Optional<TuningDetail> after(ServiceClient service, Launch launch, String runId)
            throws InterruptedException {
        long deadline = System.nanoTime() + LEARNING_LIMIT.toNanos();
        try {
            while (System.nanoTime() - deadline < 0) {
                Optional<TuningDetail> learnt = matches(service, queryOf(launch), LEARNING_LIMIT).stream()
                        .filter(found -> found.lastRunId().equals(runId))
                        .findFirst();
                if (learnt.isPresent()) {
                    return learnt;
                }
                Thread.sleep(250);
            }
        } catch (IOException | RuntimeException away) {
            // The retry then runs as this one did.
        }
        return Optional.empty();
    }

    /** With the setting by which the run tells the service what it was given. */
    public Map<String, String> withRecord() {
        Map<String, String> all = new LinkedHashMap<>(settings);
        if (!settings.isEmpty()) {
            all.put(
                    ListenerKeys.TUNING.key,
                    settings.entrySet().stream()
                            .map(setting -> setting.getKey().substring("spark.".length()) + "=" + setting.getValue())
                            .collect(Collectors.joining(",")));
        }
        return all;
    }

    private static boolean isFor(TuningDetail found, Launch launch, Map<String, String> own) {
        String known = LaunchIds.settingsOf(found.launchId());
        if (known != null) {
            return known.equals(LaunchIds.settingsOf(launch.id));
        }
        // Its earlier runs were started in another way, and only what the steps replace is known of them.
        Map<String, String> current = new HashMap<>(Knob.sizing(own));
        for (Step step : found.steps().stream().filter(Step::stands).toList()) {
            if (!step.settings().keySet().stream()
                    .allMatch(key -> Objects.equals(step.from().get(key), current.get(key)))) {
                return false;
            }
            current.putAll(step.settings());
        }
        return true;
    }

    private static Tuning fetch(
            ServiceClient service, String query, String whenSeveral, Function<TuningDetail, Tuning> use)
            throws InterruptedException {
        try {
            List<TuningDetail> found = matches(service, query, LIMIT);
            if (found.size() > 1) {
                return unchanged("it could be any of the workloads "
                        + found.stream().map(TuningDetail::id).collect(Collectors.joining(", ")) + ". " + whenSeveral);
            }
            return found.isEmpty() ? unchanged("the service has no tuning for it yet") : use.apply(found.get(0));
        } catch (IOException | SetupException explained) {
            return unchanged(String.valueOf(explained.getMessage()));
        } catch (RuntimeException malformed) {
            return unchanged("the service's answer cannot be read");
        }
    }

    private static List<TuningDetail> matches(ServiceClient service, String query, Duration limit)
            throws IOException, InterruptedException {
        return service.get("/api/v1/tuning?" + query, Lists.TuningList.class, limit)
                .map(Lists.TuningList::tuning)
                .orElse(List.of());
    }

    private static String queryOf(Launch launch) {
        WorkloadKey workload = launch.workload();
        return "launchId=" + launch.id + "&workload=" + URLEncoder.encode(workload.name(), UTF_8) + "&cluster="
                + URLEncoder.encode(workload.cluster(), UTF_8) + "&scope=" + URLEncoder.encode(workload.scope(), UTF_8);
    }

    private static Tuning applying(TuningDetail found, Map<String, String> settings) {
        return settings.isEmpty()
                ? unchanged("tuning has nothing to change")
                : new Tuning(settings, found.name(), "tuning sets " + TuningText.assignments(settings));
    }

    private static Tuning outOfBounds() {
        return unchanged("the service's settings for it are outside the bounds");
    }

    private static Tuning unchanged(String why) {
        return new Tuning(Map.of(), null, "the job keeps its own settings: " + why);
    }
}
