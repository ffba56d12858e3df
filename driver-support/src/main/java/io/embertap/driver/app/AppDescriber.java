package io.embertap.driver.app;

import io.embertap.driver.config.Deadline;
import io.embertap.driver.config.ListenerKeys;
import io.embertap.driver.config.SparkSettings;
import io.embertap.driver.text.Scrubber;
import io.embertap.driver.text.SettingsAllowList;
import io.embertap.protocol.AppInfo;
import io.embertap.protocol.ClusterManager;
import io.embertap.protocol.Placement;
import io.embertap.protocol.Strings;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Builds an app's {@link AppInfo}. */
public final class AppDescriber {
    public static final int MAX_LABELS = 10;

    private static final int MAX_LABEL_NAME_LENGTH = 63;
    private static final int MAX_MUTED = 32;

    private AppDescriber() {}

    public static AppInfo describe(SparkSettings settings, @Nullable String sparkVersion, Scrubber scrubber) {
        AppInfo app = new AppInfo();
        app.name = scrubber.name(settings.textOr("spark.app.name", ""));
        app.workload = Workloads.of(settings, scrubber);
        app.workloadGiven = Workloads.given(settings) != null;
        app.sparkVersion = sparkVersion;
        app.platform = Platform.of(settings).id();
        app.placement = Placements.of(settings, scrubber);
        app.shuffleCheck = CheckStates.ofShuffles(settings, sparkVersion);
        app.seal = CheckStates.ofSeal(settings, sparkVersion);
        app.resultCheck = CheckStates.ofResults(settings, sparkVersion);
        app.labels = labels(settings, app.placement, scrubber);
        app.stallAfterMs = settings.find(ListenerKeys.STALL_AFTER).orElse(null);
        app.mute = findingTypes(settings.get(ListenerKeys.MUTE));
        app.page = findingTypes(settings.find(ListenerKeys.PAGE).orElse(""));
        app.due = settings.find(ListenerKeys.DUE).map(Deadline::toString).orElse(null);
        app.launchId = settings.find(ListenerKeys.LAUNCH_ID).orElse(null);
        app.tuning = settings.find(ListenerKeys.TUNING)
                .map(list -> tuning(list, scrubber))
                .orElse(null);
        return app;
    }

    private static Map<String, String> tuning(String list, Scrubber scrubber) {
        Map<String, String> settings = new TreeMap<>();
        Pattern.compile(",")
                .splitAsStream(list)
                .map(setting -> setting.split("=", 2))
                .filter(parts -> parts.length == 2)
                .forEach(parts -> settings.put("spark." + parts[0], parts[1]));
        return SettingsAllowList.filter(settings, scrubber);
    }

    private static List<String> findingTypes(String list) {
        return Pattern.compile("[,\\s]+")
                .splitAsStream(list.toLowerCase(Locale.ROOT))
                .filter(type -> type.matches("[a-z_]{1,64}"))
                .limit(MAX_MUTED)
                .collect(Collectors.toList());
    }

    private static Map<String, String> labels(SparkSettings settings, Placement placement, Scrubber scrubber) {
        Map<String, String> labels = new TreeMap<>();
        settings.under(ListenerKeys.LABELS).forEach((name, value) -> {
            if (labels.size() < MAX_LABELS && !value.isEmpty()) {
                labels.put(Strings.clip(name, MAX_LABEL_NAME_LENGTH), scrubber.label(value));
            }
        });
        if (!placement.queue.isEmpty()) {
            labels.putIfAbsent(placement.manager == ClusterManager.KUBERNETES ? "namespace" : "queue", placement.queue);
        }
        return labels;
    }
}
