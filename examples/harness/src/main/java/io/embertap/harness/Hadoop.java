package io.embertap.harness;

import io.embertap.startup.Ports;
import io.embertap.startup.SetupException;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** A Hadoop that is only a folder of jars from Maven, and a folder of configuration. */
public final class Hadoop {
    private static final Duration START_LIMIT = Duration.ofMinutes(3);

    private final Project project;
    private final Children children;
    private final Map<String, Map<String, String>> files = new TreeMap<>();
    public final Path home;

    public Hadoop(Project project, Children children, Path directory) throws IOException {
        this.project = project;
        this.children = children;
        home = Files.createTempDirectory(directory, "hadoop");
        Files.createDirectory(configuration());
        Files.writeString(home.resolve("log4j.properties"), """
                log4j.rootLogger=INFO,log
                log4j.appender.log=org.apache.log4j.ConsoleAppender
                log4j.appender.log.target=System.err
                log4j.appender.log.layout=org.apache.log4j.PatternLayout
                log4j.appender.log.layout.ConversionPattern=%d %p %c{1}: %m%n
                """);
        set("core-site", "hadoop.tmp.dir", home.resolve("tmp").toString());
    }

    public Path configuration() {
        return home.resolve("conf");
    }

    /** Sets a property in a file such as core-site, which is replaced at once and in one step. */
    public Hadoop set(String file, String key, String value) throws IOException {
        Map<String, String> properties = files.computeIfAbsent(file, unused -> new TreeMap<>());
        properties.put(key, value);
        StringBuilder xml = new StringBuilder("<configuration>\n");
        properties.forEach((name, text) -> xml.append("<property><name>%s</name><value>%s</value></property>\n"
                .formatted(name, text.replace("&", "&amp;").replace("<", "&lt;"))));
        Path draft = Files.writeString(home.resolve("draft.xml"), xml.append("</configuration>\n"));
        Files.move(draft, configuration().resolve(file + ".xml"), StandardCopyOption.ATOMIC_MOVE);
        return this;
    }

    /** A JVM for one of Hadoop's main classes. */
    public ProcessBuilder java(List<String> jvmOptions, String mainClass, String... arguments) {
        String javaHome = System.getProperty("java.home");
        Path jars = project.root().resolve("examples/hadoop/target/jars");
        List<String> command = new ArrayList<>(List.of(
                Path.of(javaHome, "bin", "java").toString(),
                "-Xmx400m",
                "--add-opens=java.base/java.lang=ALL-UNNAMED",
                "-Djava.io.tmpdir=" + home,
                "-Dlog4j.configuration=" + home.resolve("log4j.properties").toUri()));
        command.addAll(List.of(SparkRuntime.QUICK_START.split(" ")));
        command.addAll(jvmOptions);
        command.addAll(List.of("-cp", configuration() + File.pathSeparator + jars + File.separator + "*", mainClass));
        command.addAll(List.of(arguments));

        ProcessBuilder builder = new ProcessBuilder(command).directory(home.toFile());
        Map<String, String> environment = builder.environment();
        // The user's own set-up must not lead to a real cluster.
        environment.keySet().removeIf(name -> name.matches("(SPARK|HADOOP|YARN)_.*"));
        environment.put("JAVA_HOME", javaHome);
        environment.put("HADOOP_HOME", home.toString());
        environment.put("SPARK_LOCAL_IP", Ports.LOOPBACK);
        environment.put("SPARK_LOCAL_HOSTNAME", Ports.LOOPBACK);
        return builder;
    }

    /** Starts a main class as a child of the  */
    public Children.Child start(List<String> jvmOptions, String mainClass, String... arguments) throws IOException {
        return children.start(
                mainClass.substring(mainClass.lastIndexOf('.') + 1), java(jvmOptions, mainClass, arguments));
    }

    /** Waits until a server has logged the text. */
    public static void awaitLog(Children.Child server, String text) throws IOException, InterruptedException {
        long deadline = System.nanoTime() + START_LIMIT.toNanos();
        while (!server.log().contains(text)) {
            if (!server.process().isAlive() || System.nanoTime() - deadline > 0) {
                throw new SetupException(server.logFile() + " never showed \"" + text + "\":\n" + server.log());
            }
            Thread.sleep(200);
        }
    }
}
