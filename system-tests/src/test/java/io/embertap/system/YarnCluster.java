package io.embertap.system;

import com.fasterxml.jackson.databind.JsonNode;
import io.embertap.harness.Children;
import io.embertap.harness.ExampleJob;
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
    private final String webAddress = freeAddress();

    YarnCluster(Bench bench) throws IOException {
        this.bench = bench;
        hadoop = new Hadoop(bench);
        for (String address : List.of(
                "resourcemanager",
                "resourcemanager.scheduler",
                "resourcemanager.resource-tracker",
                "resourcemanager.admin",
                "nodemanager",
                "nodemanager.localizer",
                "nodemanager.webapp")) {
            yarn(address + ".address", freeAddress());
        }
        yarn("resourcemanager.webapp.address", webAddress);
        yarn("resourcemanager.hostname", Ports.LOOPBACK);
        // A master that was starting while the bench closed must give up.
        yarn("resourcemanager.connect.max-wait.ms", "30000");
        yarn("resourcemanager.connect.retry-interval.ms", "1000");
        yarn("scheduler.minimum-allocation-mb", "128");
        yarn("scheduler.increment-allocation-mb", "128");
        yarn("nodemanager.hostname", Ports.LOOPBACK);
        yarn("nodemanager.vmem-check-enabled", "false");
        yarn("nodemanager.disk-health-checker.enable", "false");
        yarn("nodemanager.env-whitelist", "JAVA_HOME,PATH,LC_ALL,SPARK_LOCAL_IP,SPARK_LOCAL_HOSTNAME");
        yarn("nodemanager.log-dirs", containerLogs().toString());
        set("capacity-scheduler", "yarn.scheduler.capacity.root.queues", "default");
        set("capacity-scheduler", "yarn.scheduler.capacity.root.default.capacity", "100");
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

    Path containerLogs() {
        return hadoop.home.resolve("logs");
    }

    String webUrl() {
        return "http://" + webAddress;
    }

    void startResourceManager(String... jvmOptions) throws IOException, InterruptedException {
        Hadoop.awaitLog(
                hadoop.start(List.of(jvmOptions), YARN + "server.resourcemanager.ResourceManager"),
                "Transitioned to active state");
    }

    void startNodeManager(int memoryMb) throws IOException, InterruptedException {
        yarn("nodemanager.resource.memory-mb", String.valueOf(memoryMb));
        nodeManager = hadoop.start(List.of(), YARN + "server.nodemanager.NodeManager");
        Hadoop.awaitLog(nodeManager, "Registered with ResourceManager");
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
        return bench.children.start("spark", aim(submit));
    }

    /** Gives a command that has a SPARK_HOME the configuration that a cluster's gateway would have. */
    ProcessBuilder aim(ProcessBuilder submit) throws IOException {
        Path folder = Files.createTempDirectory(hadoop.home, "spark-conf");
        Files.writeString(folder.resolve("spark-defaults.conf"), """
                spark.yarn.jars local:%1$s/jars/*
                spark.yarn.stagingDir file:%2$s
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
        // Spark's launcher would do this, but some submissions start without it.
        List<String> command = submit.command();
        int classPath = command.indexOf("-cp") + 1;
        if (classPath > 0) {
            command.set(classPath, command.get(classPath) + File.pathSeparator + configuration());
        }
        return submit;
    }

    /** Runs a line of bash that may use {@code yarn application} and {@code yarn rmadmin}, and returns its output. */
    String run(String shellCommand) throws IOException, InterruptedException {
        ProcessBuilder shell = hadoop.java(List.of(), "").command("bash", "-c", shellCommand);
        shell.environment().put("PATH", hadoop.home.resolve("bin") + File.pathSeparator + System.getenv("PATH"));
        return bench.children.start("shell", shell).finish(Bench.JOB_LIMIT);
    }

    /** A route such as {@code /apps}. */
    JsonNode get(String route) throws IOException, InterruptedException {
        return Http.json(webUrl() + "/ws/v1/cluster" + route);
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

    private void yarn(String key, String value) throws IOException {
        set("yarn-site", "yarn." + key, value);
    }

    private static String freeAddress() {
        return Ports.LOOPBACK + ":" + Ports.free();
    }
}
