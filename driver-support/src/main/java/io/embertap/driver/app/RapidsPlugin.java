package io.embertap.driver.app;

import io.embertap.driver.config.SparkSettings;

/** Tells from an app's settings whether it uses NVIDIA's RAPIDS Accelerator. */
public final class RapidsPlugin {
    public static final String CLASS_NAME = "com.nvidia.spark.SQLPlugin";

    private RapidsPlugin() {}

    public static boolean isLoaded(SparkSettings settings) {
        return settings.textOr("spark.plugins", "").contains(CLASS_NAME);
    }

    /** In the mode that only explains, all runs on the CPU. */
    public static boolean isEnabled(SparkSettings settings) {
        return isLoaded(settings)
                && settings.flag("spark.rapids.sql.enabled", true)
                && !settings.textOr("spark.rapids.sql.mode", "").equalsIgnoreCase("explainOnly");
    }
}
