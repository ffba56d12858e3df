package io.embertap.driver.text;

import java.util.Arrays;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** Picks the Spark settings that may leave a driver. */
public final class SettingsAllowList {
    private static final int MAX_SETTINGS = 300;
    private static final int MAX_KEY_LENGTH = 200;

    /** Settings whose values are words, and known to be harmless. */
    private static final Set<String> NAMED = new HashSet<>(Arrays.asList(
            "spark.master",
            "spark.submit.deployMode",
            "spark.scheduler.mode",
            "spark.serializer",
            "spark.kryo.registrator",
            "spark.io.compression.codec",
            "spark.shuffle.manager",
            "spark.plugins",
            "spark.extraListeners",
            "spark.sql.extensions",
            "spark.sql.session.timeZone",
            "spark.kubernetes.namespace",
            "spark.kubernetes.driver.pod.name",
            "spark.kubernetes.resource.type",
            "spark.kubernetes.scheduler.name",
            "spark.yarn.queue",
            "spark.yarn.isPython",
            "spark.dataproc.enhanced.execution.enabled",
            "spark.dataproc.enhanced.optimizer.enabled",
            "spark.databricks.adaptive.autoOptimizeShuffle.enabled",
            "spark.databricks.clusterUsageTags.clusterNodeType",
            "spark.databricks.clusterUsageTags.driverNodeType",
            "spark.executor.resource.gpu.vendor",
            "spark.rapids.shuffle.mode",
            "spark.rapids.sql.mode",
            "spark.executorEnv.UCX_TLS"));

    /** Families of tuning settings, sent only where the value is a number, size, duration, boolean or "auto". */
    private static final Pattern TUNING_KEY = Pattern.compile("spark\\.(?:"
            + "(?:driver|executor|task|memory|dynamicAllocation|shuffle|reducer|speculation|locality|default|cores"
            + "|kryoserializer|broadcast|network|files|rapids|comet|stage)(?:\\.[\\w.]+)?"
            + "|sql\\.(?!catalog\\.)[\\w.]+"
            + "|(?:yarn\\.(?:driver|executor)|emr-serverless)\\.memoryOverhead(?:Factor)?"
            + "|kubernetes\\.(?:memoryOverheadFactor|(?:driver|executor)\\.(?:request|limit)\\.cores))");

    private static final Pattern TUNING_VALUE = Pattern.compile(
            "(?i)true|false|auto|[-+]?(?:\\d{1,19}\\.?\\d{0,18}|\\.\\d{1,18})(?:e[-+]?\\d)?f?\\s?(?:[kmgtp]i?b?|b|[mu]?s|min|[hd])?");

    private SettingsAllowList() {}

    public static Map<String, String> filter(Map<String, String> settings, Scrubber scrubber) {
        Map<String, String> allowed = new TreeMap<>();
        for (Map.Entry<String, String> setting : new TreeMap<>(settings).entrySet()) {
            String key = setting.getKey();
            String value = setting.getValue().trim();
            if (allowed.size() < MAX_SETTINGS && isAllowed(key, value)) {
                allowed.put(key, NAMED.contains(key) ? scrubber.label(value) : value);
            }
        }
        return allowed;
    }

    /** Whether a setting differs between any two runs, and so explains nothing. */
    public static boolean isOwnToEachRun(String key) {
        return key.matches(".*\\.(port|pod\\.name|executor\\.id)");
    }

    private static boolean isAllowed(String key, String value) {
        return NAMED.contains(key)
                || (key.length() <= MAX_KEY_LENGTH
                        && TUNING_KEY.matcher(key).matches()
                        && TUNING_VALUE.matcher(value).matches()
                        && !Credentials.isSecretKey(key));
    }
}
