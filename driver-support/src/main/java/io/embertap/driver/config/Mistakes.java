package io.embertap.driver.config;

import io.embertap.driver.app.CheckStates;
import io.embertap.driver.app.FindingType;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** What is wrong with an app's settings and would otherwise go unnoticed. It quotes keys, and never a value. */
public final class Mistakes {
    private final SparkSettings spark;
    private final List<String> found = new ArrayList<>();

    private Mistakes(SparkSettings spark) {
        this.spark = spark;
    }

    /** Each is one or two whole sentences. */
    public static List<String> in(ListenerSettings settings) {
        Mistakes mistakes = new Mistakes(settings.spark);
        mistakes.found.addAll(Misspellings.in(settings.all));
        settings.problems.forEach(problem -> mistakes.found.add(problem + "."));
        mistakes.needs(Part.PLUGIN, ListenerKeys.FLAME_ENABLED, settings.flames);
        mistakes.needs(Part.PLUGIN, ListenerKeys.GPU_SAMPLING, Boolean.TRUE.equals(settings.gpuSampling));
        mistakes.needs(Part.SHUFFLE_MANAGER, ListenerKeys.MAX_SHUFFLE_CELLS, true);
        mistakes.needs(Part.EXTENSIONS, ListenerKeys.CODE_VERSION, true);
        mistakes.needs(Part.EXTENSIONS, ListenerKeys.SEAL_ENABLED, settings.spark.get(ListenerKeys.SEAL_ENABLED));
        mistakes.needs(
                Part.EXTENSIONS,
                ListenerKeys.RESULTS_ENABLED,
                settings.spark.find(ListenerKeys.RESULTS_ENABLED).orElse(false));
        if (settings.spark.text(ListenerKeys.FLAME_INTERVAL.key) != null
                && settings.spark.text(ListenerKeys.FLAME_ENABLED.key) == null) {
            mistakes.found.add(ListenerKeys.FLAME_INTERVAL.key + " has no effect without "
                    + ListenerKeys.FLAME_ENABLED.key + "=true.");
        }
        mistakes.checkProtocol(settings.kafka);
        mistakes.checkMuted();
        mistakes.checkShuffleService();
        mistakes.checkDatabricks();
        return mistakes.found;
    }

    private void needs(Part part, Setting<?> setting, boolean asksForIt) {
        if (asksForIt && spark.text(setting.key) != null && !part.isNamedIn(spark)) {
            found.add(setting.key + " has no effect alone. " + part.howToSwitchOn() + ".");
        }
    }

    private void checkProtocol(Map<String, String> kafka) {
        boolean secured = kafka.keySet().stream().anyMatch(key -> key.startsWith("sasl.") || key.startsWith("ssl."));
        if (secured && !kafka.containsKey("security.protocol") && !kafka.containsKey(ClientFile.KEY)) {
            found.add("Kafka's ssl and sasl settings have no effect without " + ListenerKeys.KAFKA
                    + "security.protocol.");
        }
    }

    private void checkMuted() {
        for (String type : spark.get(ListenerKeys.MUTE).split("[,\\s]+", -1)) {
            if (!type.isEmpty() && !FindingType.ids().contains(type.toLowerCase(Locale.ROOT))) {
                found.add(
                        ListenerKeys.MUTE.key + " names an unknown type of finding, which mutes nothing. Did you mean "
                                + Spelling.nearest(type, FindingType.ids()) + "?");
            }
        }
    }

    private void checkShuffleService() {
        if (Part.SHUFFLE_MANAGER.isNamedIn(spark) && spark.flag(CheckStates.OLD_FETCH_PROTOCOL, false)) {
            found.add(CheckStates.OLD_FETCH_PROTOCOL
                    + " points to a shuffle service of Spark 2, which refuses every executor that has Embertap's shuffle manager. Remove "
                    + Part.SHUFFLE_MANAGER.key + ".");
        }
    }

    private void checkDatabricks() {
        if (!spark.under("spark.databricks.clusterUsageTags.").isEmpty()
                && Part.LISTENER.isNamedIn(spark)
                && !spark.list(Part.LISTENER.key).contains(Part.DATABRICKS_LISTENER)) {
            found.add("The Spark UI of this cluster may be gone once it has terminated. Add " + Part.DATABRICKS_LISTENER
                    + " to " + Part.LISTENER.key + ".");
        }
    }
}
