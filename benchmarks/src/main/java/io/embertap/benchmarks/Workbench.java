package io.embertap.benchmarks;

import io.embertap.benchmarks.load.BrokerProcess;
import io.embertap.harness.Children;
import io.embertap.harness.ExampleJob;
import io.embertap.harness.Project;
import io.embertap.harness.SparkRuntime;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.apache.kafka.common.utils.Utils;

/** A benchmark's directory and child processes, none of which outlives it. It is run from the project's root. */
final class Workbench implements AutoCloseable {
    final Project project = new Project(Path.of("").toAbsolutePath());
    final Path directory = Files.createTempDirectory("embertap-benchmark-");
    final Children children = new Children(directory);

    Workbench() throws IOException {
        Runtime.getRuntime().addShutdownHook(new Thread(children::close));
    }

    static void requireArguments(String[] arguments, int count, String usage) {
        if (arguments.length != count) {
            System.err.println("Usage: " + usage);
            System.exit(2);
        }
    }

    BrokerProcess broker() throws IOException, InterruptedException {
        return new BrokerProcess(project, children, directory.resolve("kafka"));
    }

    /** One replica with a 1 GB heap, once it is ready. */
    Children.Child serve(BrokerProcess broker, int port, String... settings) throws IOException, InterruptedException {
        ProcessBuilder serve = new ProcessBuilder(
                "bin/embertap",
                "serve",
                "--bootstrap-servers",
                broker.address(),
                "--http-port",
                String.valueOf(port),
                "--data-dir",
                directory.resolve("service-" + port).toString(),
                "--set",
                "metrics.max.apps=100000");
        Stream.of(settings).forEach(setting -> serve.command().addAll(List.of("--set", setting)));
        serve.environment().merge("JAVA_OPTS", "-Xmx1g", (own, ours) -> own + " " + ours);
        Children.Child service = children.start("serve-" + port, serve);
        service.awaitOutput("ready");
        return service;
    }

    /** Saves statements for a job, and returns the file's name. */
    String script(String name, String statements) throws IOException {
        return Files.writeString(directory.resolve(name), statements).toString();
    }

    /** Unlike the examples' short jobs, a measured one needs the optimising compiler and room. */
    Children.Child start(ExampleJob job, SparkRuntime spark) throws IOException {
        ProcessBuilder submit = job.submit(spark, directory);
        submit.command().removeIf(option -> option.startsWith("-XX:TieredStopAtLevel"));
        submit.command().replaceAll(option -> option.startsWith("-Xmx") ? "-Xmx4g" : option);
        return children.start("spark", submit);
    }

    String run(ExampleJob job, SparkRuntime spark) throws IOException, InterruptedException {
        return start(job, spark).finish(Duration.ofHours(2));
    }

    @Override
    public void close() throws IOException {
        children.close();
        Utils.delete(directory.toFile());
    }
}
