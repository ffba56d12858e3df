package io.embertap.system;

import com.fasterxml.jackson.databind.JsonNode;
import io.embertap.harness.Children;
import io.embertap.harness.ExampleJob;
import io.embertap.harness.Hadoop;
import io.embertap.harness.LocalYarn;
import io.embertap.harness.SparkRuntime;
import io.embertap.startup.Ports;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.stream.Collectors;

/** A real ResourceManager and NodeManager on loopback. Containers descend from the latter, and so end with the bench. */
final class YarnCluster {
    private static final String YARN = "org.apache.hadoop.yarn.";

    private final Bench bench;
    private final Hadoop hadoop;
    private Children.Child nodeManager;
    private final LocalYarn servers;

    YarnCluster(Bench bench) throws IOException {
        this.bench = bench;
        hadoop = bench.hadoop();
        servers = new LocalYarn(hadoop);
        writeYarnCommand();
    }

    /** Sets a property in yarn-site, core-site or capacity-scheduler. */
    YarnCluster set(String file, String key, String value) throws IOException {
        hadoop.set(file, key, value);
        return this;
    }

    Path configuration() {
        return hadoop.configuration();
    }

    /** The folder that holds the containers' own, and so their shuffle files. */
    Path nodeFiles() {
        return hadoop.home.resolve("tmp");
    }

    /** What the first app's first master has printed. */
    String mastersOutput() throws IOException, InterruptedException {
        String app = get("/apps").at("/apps/app/0/id").asText();
        String container = app.replace("application", "container") + "_01_000001";
        return Files.readString(hadoop.home.resolve(Path.of("logs", app, container, "stdout")));
    }

    String webUrl() {
        return "http://" + servers.webAddress;
    }

    void startResourceManager(String... jvmOptions) throws IOException, InterruptedException {
        servers.startResourceManager(List.of(jvmOptions));
    }

    void startNodeManager(int memoryMb) throws IOException, InterruptedException {
        // Spark's shuffle service, which runs inside it, would listen on every address.
        ProcessBuilder node =
                hadoop.java(LoopbackOnly.JVM_OPTIONS, LoopbackOnly.class.getName(), LocalYarn.NODE_MANAGER);
        addToClassPath(node, bench.project.root().resolve("system-tests/target/test-classes"));
        nodeManager = servers.startNodeManager(bench.children, node, memoryMb);
    }

    /** Has the NodeManager start with Spark 3.5's shuffle service, and returns its port. Only the full profile has its jar. */
    int addShuffleService() throws IOException, InterruptedException {
        int port = Ports.free();
        servers.yarn("nodemanager.aux-services", "spark_shuffle");
        servers.yarn(
                "nodemanager.aux-services.spark_shuffle.class", "org.apache.spark.network.yarn.YarnShuffleService");
        servers.yarn(
                "nodemanager.aux-services.spark_shuffle.classpath",
                bench.project.root().resolve("system-tests/target/shuffle-service/*")
                        + File.pathSeparator
                        + bench.pySpark(3).spark().home().resolve("jars/*"));
        set("yarn-site", "spark.shuffle.service.port", String.valueOf(port));
        return port;
    }

    void signalNodeManager(String signal) throws IOException, InterruptedException {
        run("kill -" + signal + " " + nodeManager.process().pid());
    }

    /** Unless the job says otherwise: cluster mode, a 512m driver, one 1g executor, and no wait for the app's end. */
    Children.Child submit(ExampleJob job, int sparkMajor) throws IOException, InterruptedException {
        return start(
                job.set("spark.master", "yarn").submit(bench.pySpark(sparkMajor).spark(), bench.directory));
    }

    /** Submits a script in place of the job's class. */
    Children.Child submit(ExampleJob job, int sparkMajor, Path script) throws IOException, InterruptedException {
        return start(bench.submitPython(job.set("spark.master", "yarn"), sparkMajor, script));
    }

    private Children.Child start(ProcessBuilder submit) throws IOException {
        // The job's own settings come later, and so win.
        submit.command()
                .addAll(
                        submit.command().indexOf("--class"),
                        List.of(
                                "--conf",
                                "spark.submit.deployMode=cluster",
                                "--conf",
                                "spark.yarn.submit.waitAppCompletion=false"));
        // Spark's launcher would do this, but these submissions start without it.
        addToClassPath(submit, configuration());
        return bench.children.start("spark", aim(submit));
    }

    /** Gives a command that has a SPARK_HOME the configuration that a cluster's gateway would have. */
    private ProcessBuilder aim(ProcessBuilder submit) throws IOException {
        Path folder = Files.createTempDirectory(hadoop.home, "spark-conf");
        Files.writeString(folder.resolve("spark-defaults.conf"), """
                spark.yarn.jars local:%1$s/jars/*
                spark.yarn.stagingDir file:%2$s
                spark.ui.enabled false
                spark.driver.memory 512m
                spark.executor.memory 1g
                spark.executor.instances 1
                spark.driver.defaultJavaOptions %3$s
                spark.executor.defaultJavaOptions %3$s
                spark.yarn.am.extraJavaOptions %3$s
                """.formatted(
                submit.environment().get("SPARK_HOME"), hadoop.home.resolve("staging"), SparkRuntime.QUICK_START));
        submit.environment().put("SPARK_CONF_DIR", folder.toString());
        submit.environment().put("HADOOP_CONF_DIR", configuration().toString());
        return submit;
    }

    /** Starts a script of bash that may use {@code embertap} and {@code spark-submit}, as on a gateway. */
    Children.Child shell(int sparkMajor, String script) throws IOException, InterruptedException {
        Path spark = bench.pySpark(sparkMajor).spark().home();
        ProcessBuilder shell =
                bash(script, bench.project.root().resolve("bin") + File.pathSeparator + spark.resolve("bin"));
        shell.environment().put("SPARK_HOME", spark.toString());
        shell.environment().put("SPARK_SUBMIT_OPTS", SparkRuntime.QUICK_START + " -Djava.io.tmpdir=" + hadoop.home);
        shell.environment().put("JAVA_OPTS", SparkRuntime.QUICK_START);
        return bench.children.start("shell", aim(shell));
    }

    /** Runs a line of bash that may use {@code yarn application} and {@code yarn rmadmin}, and returns its output. */
    String run(String shellCommand) throws IOException, InterruptedException {
        return bench.children
                .start("shell", bash(shellCommand, hadoop.home.resolve("bin").toString()))
                .finish(Bench.JOB_LIMIT);
    }

    /** A route such as {@code /apps}. */
    JsonNode get(String route) throws IOException, InterruptedException {
        return Http.json(webUrl() + "/ws/v1/cluster" + route);
    }

    private ProcessBuilder bash(String script, String path) {
        ProcessBuilder shell = hadoop.java(List.of(), "").command("bash", "-c", script);
        shell.environment().put("PATH", path + File.pathSeparator + System.getenv("PATH"));
        return shell;
    }

    private static void addToClassPath(ProcessBuilder java, Path entry) {
        int at = java.command().indexOf("-cp") + 1;
        java.command().set(at, java.command().get(at) + File.pathSeparator + entry);
    }

    private void writeYarnCommand() throws IOException {
        Path script = Files.createDirectory(hadoop.home.resolve("bin")).resolve("yarn");
        Files.writeString(script, """
                #!/bin/bash
                case $1 in
                  application) exec %s "$@" ;;
                  rmadmin) exec %s "${@:2}" ;;
                  *) echo "no such yarn command: $1" >&2; exit 2 ;;
                esac
                """.formatted(client("ApplicationCLI"), client("RMAdminCLI")));
        Files.setPosixFilePermissions(script, PosixFilePermissions.fromString("rwx------"));
    }

    private String client(String className) {
        return hadoop.java(List.of(), YARN + "client.cli." + className).command().stream()
                .map(word -> "'" + word + "'")
                .collect(Collectors.joining(" "));
    }
}
