package io.embertap.driver.config;

/** The classes that Spark is told to load, each with the setting that names it. */
public enum Part {
    LISTENER("spark.extraListeners", "io.embertap.EmbertapListener"),
    PLUGIN("spark.plugins", "io.embertap.EmbertapPlugin"),
    SHUFFLE_MANAGER("spark.shuffle.manager", "io.embertap.EmbertapShuffleManager"),
    EXTENSIONS("spark.sql.extensions", "io.embertap.EmbertapExtensions");

    /** Databricks' Spark UI of a terminated cluster depends on it. */
    public static final String DATABRICKS_LISTENER = "com.databricks.backend.daemon.driver.DBCEventLoggingListener";

    public final String key;
    public final String className;

    Part(String key, String className) {
        this.key = key;
        this.className = className;
    }

    public boolean isNamedIn(SparkSettings settings) {
        return settings.list(key).contains(className);
    }

    public String howToSwitchOn() {
        return this == SHUFFLE_MANAGER ? "Set " + key + " to " + className : "Add " + className + " to " + key;
    }
}
