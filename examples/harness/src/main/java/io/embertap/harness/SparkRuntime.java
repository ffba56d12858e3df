package io.embertap.harness;

import io.embertap.startup.Ports;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A Spark that is only a folder of jars from Maven, under {@code home/jars}. */
public record SparkRuntime(Path home, String scalaVersion) {
    /**
     * These JVMs live for seconds and share a few cores, so they are tuned to start fast. That alone would leave 48 MB
     * for compiled code, which Spark outgrows.
     */
    public static final String QUICK_START =
            "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -XX:-UsePerfData -XX:ReservedCodeCacheSize=240m";

    private static final List<String> OPENED_PACKAGES = List.of(
            "java.lang",
            "java.lang.invoke",
            "java.lang.reflect",
            "java.io",
            "java.net",
            "java.nio",
            "java.util",
            "java.util.concurrent",
            "java.util.concurrent.atomic",
            "jdk.internal.ref",
            "sun.nio.ch",
            "sun.nio.cs",
            "sun.security.action",
            "sun.util.calendar");

    static List<String> jvmOptions() {
        List<String> options = new ArrayList<>(List.of(QUICK_START.split(" ")));
        OPENED_PACKAGES.forEach(name -> options.add("--add-opens=java.base/" + name + "=ALL-UNNAMED"));
        return options;
    }

    /** Where the tests keep the JVM's archive of this Spark's classes. */
    public Path classArchive() {
        return home.resolve("classes.jsa");
    }

    /** A JVM for one of Spark's main classes, which keeps to loopback and to a working directory. */
    public ProcessBuilder java(Path directory, List<String> options, String mainClass, List<String> arguments) {
        String javaHome = System.getProperty("java.home");
        List<String> command =
                new ArrayList<>(List.of(Path.of(javaHome, "bin", "java").toString(), "-Xmx1g"));
        command.addAll(jvmOptions());
        command.add("-Djava.io.tmpdir=" + directory);
        if (Files.exists(classArchive())) {
            // The JVM ignores an archive that no longer fits, and must not say so among the job's output.
            command.addAll(List.of("-XX:SharedArchiveFile=" + classArchive(), "-Xlog:cds*=off"));
        }
        command.addAll(options);
        command.addAll(List.of("-cp", home.resolve("jars") + File.separator + "*", mainClass));
        command.addAll(arguments);

        ProcessBuilder builder = new ProcessBuilder(command).directory(directory.toFile());
        Map<String, String> environment = builder.environment();
        // The user's own Spark or Hadoop set-up must not send these jobs to a real cluster.
        environment.keySet().removeIf(name -> name.matches("(SPARK|HADOOP|YARN)_.*"));
        environment.put("JAVA_HOME", javaHome);
        environment.put("SPARK_HOME", home.toString());
        environment.put("SPARK_SCALA_VERSION", scalaVersion);
        environment.put("SPARK_LOCAL_IP", Ports.LOOPBACK);
        environment.put("SPARK_LOCAL_HOSTNAME", Ports.LOOPBACK);
        environment.put("SPARK_LOCAL_DIRS", directory.toString());
        return builder;
    }
}
