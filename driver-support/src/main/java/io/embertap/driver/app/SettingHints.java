package io.embertap.driver.app;

import io.embertap.driver.config.SparkSettings;
import io.embertap.protocol.Environment;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The facts that advice needs of settings that hold paths and options, and so never leave the driver. */
public final class SettingHints {
    public static final String DRIVER_JAVA_OPTIONS = "driver_java_options";
    public static final String EXECUTOR_JAVA_OPTIONS = "executor_java_options";
    public static final String HUGE_PAGES_OFF = "huge_pages_off";
    public static final String GPU_DISCOVERY_SCRIPT = "gpu_discovery_script";

    /** The RAPIDS jar is fetched by executors once they run, too late for a shuffle manager before Spark 4. */
    public static final String RAPIDS_JAR_FETCHED = "rapids_jar_fetched";

    /** Executors are sent SIGKILL when their heap is full, as on EMR. */
    public static final String KILLS_ON_FULL_HEAP = "kills_on_full_heap";

    public static final String DIRECT_MEMORY_CAPPED = "direct_memory_capped";

    public static final String HUGE_PAGES_FLAG = "-XX:-UseTransparentHugePages";

    private static final int MAX_VERSIONS = 4;
    private static final Pattern KILL_FLAG = Pattern.compile("OnOutOfMemoryError=\\W{0,2}kill -(?:9|KILL)");
    private static final Pattern RAPIDS_JAR =
            Pattern.compile("rapids-4-spark_2\\.1\\d[-:](\\d{1,2}\\.\\d{1,2}\\.\\d{1,2})");

    private SettingHints() {}

    /** Call it while the environment still has all its settings. */
    public static void addTo(Environment environment) {
        SparkSettings settings = new SparkSettings(environment.settings);
        Map<String, Boolean> hints = new HashMap<>();
        String executorOptions = settings.textOr("spark.executor.extraJavaOptions", "");
        hints.put(DRIVER_JAVA_OPTIONS, settings.text("spark.driver.extraJavaOptions") != null);
        hints.put(EXECUTOR_JAVA_OPTIONS, !executorOptions.isEmpty());
        hints.put(HUGE_PAGES_OFF, executorOptions.contains(HUGE_PAGES_FLAG));
        String allOptions = settings.textOr("spark.executor.defaultJavaOptions", "") + " " + executorOptions;
        hints.put(KILLS_ON_FULL_HEAP, KILL_FLAG.matcher(allOptions).find());
        boolean local = settings.textOr("spark.master", "").matches("local(\\[.*)?");
        hints.put(
                DIRECT_MEMORY_CAPPED,
                (local ? settings.textOr("spark.driver.extraJavaOptions", "") : allOptions)
                        .contains("MaxDirectMemorySize"));
        hints.put(GPU_DISCOVERY_SCRIPT, settings.text("spark.executor.resource.gpu.discoveryScript") != null);
        hints.put(
                RAPIDS_JAR_FETCHED,
                namesRapids(
                                settings,
                                "spark.jars",
                                "spark.jars.packages",
                                "spark.yarn.dist.jars",
                                "spark.yarn.secondary.jars")
                        && !namesRapids(settings, "spark.executor.extraClassPath"));
        hints.forEach((hint, holds) -> {
            if (holds) {
                environment.hints.add(hint);
            }
        });
        for (String value : environment.settings.values()) {
            Matcher jar = RAPIDS_JAR.matcher(value);
            while (environment.rapidsVersions.size() < MAX_VERSIONS && jar.find()) {
                environment.rapidsVersions.add(jar.group(1));
            }
        }
    }

    private static boolean namesRapids(SparkSettings settings, String... keys) {
        return Stream.of(keys).anyMatch(key -> settings.textOr(key, "").contains("rapids-4-spark"));
    }
}
