package io.embertap.harness;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** One of the example jobs, with the listener switched on as a user would. */
public final class ExampleJob {
    private final Project project;
    final String mainClass;
    final String name;
    final Map<String, String> settings = new TreeMap<>();
    final List<String> arguments = new ArrayList<>();

    public ExampleJob(Project project, String className, String name, String bootstrapServers) {
        this.project = project;
        this.name = name;
        mainClass = "io.embertap.examples." + className;
        set("spark.app.name", name);
        set("spark.master", "local[2]");
        set("spark.ui.enabled", "false");
        set("spark.executor.extraJavaOptions", SparkRuntime.QUICK_START);
        set("spark.extraListeners", "io.embertap.EmbertapListener");
        set("spark.embertap.kafka.bootstrap.servers", bootstrapServers);
        set("spark.embertap.heartbeat.interval", "1s");
    }

    public ExampleJob set(String key, String value) {
        settings.put(key, value);
        return this;
    }

    public ExampleJob unset(String key) {
        settings.remove(key);
        return this;
    }

    public ExampleJob checkingShuffles() {
        // Spark 3.5 makes the shuffle manager before it fetches --jars.
        set("spark.executor.extraClassPath", project.listenerJar().toString());
        return set("spark.shuffle.manager", "io.embertap.EmbertapShuffleManager");
    }

    public ExampleJob checkingResults() {
        return set("spark.sql.extensions", "io.embertap.EmbertapExtensions");
    }

    public ExampleJob sealing() {
        return checkingResults().set("spark.embertap.seal.enabled", "true");
    }

    /** For a Spark that has Comet's jar. */
    public ExampleJob underComet() {
        return set("spark.plugins", "org.apache.spark.CometPlugin")
                .set("spark.shuffle.manager", "org.apache.spark.sql.comet.execution.shuffle.CometShuffleManager")
                .set("spark.memory.offHeap.enabled", "true")
                .set("spark.memory.offHeap.size", "1g");
    }

    public ExampleJob arguments(String... values) {
        arguments.addAll(List.of(values));
        return this;
    }

    /** The process that {@code spark-submit} would start. */
    public ProcessBuilder submit(SparkRuntime spark, Path directory) {
        Map<String, String> rest = new TreeMap<>(settings);
        String otherJars = rest.remove("spark.jars");
        List<String> command = new ArrayList<>(List.of(
                "--class", mainClass, "--jars", project.listenerJar() + (otherJars == null ? "" : "," + otherJars)));
        rest.forEach((key, value) -> command.addAll(List.of("--conf", key + "=" + value)));
        command.add(project.examplesJar().toString());
        command.addAll(arguments);
        return spark.java(directory, List.of(), "org.apache.spark.deploy.SparkSubmit", command);
    }

    Project project() {
        return project;
    }
}
