package io.embertap.system;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.embertap.harness.Children;
import io.embertap.harness.ExampleJob;
import io.embertap.harness.Hadoop;
import io.embertap.harness.Project;
import io.embertap.harness.SparkRuntime;
import io.embertap.startup.Ports;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.kafka.common.utils.Utils;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** What one test needs: a directory, its child processes, and a name for its app and its cluster. */
final class Bench implements BeforeEachCallback, AfterEachCallback {
    static final Duration JOB_LIMIT = Duration.ofMinutes(5);

    private static final AtomicInteger TESTS = new AtomicInteger();

    final Project project = Project.located();
    final String name = "test" + TESTS.incrementAndGet();
    Path directory;
    Children children;
    private ExtensionContext context;

    @Override
    public void beforeEach(ExtensionContext context) throws IOException {
        this.context = context;
        directory = Files.createTempDirectory("embertap-test-");
        children = new Children(directory);
    }

    @Override
    public void afterEach(ExtensionContext context) throws IOException {
        children.close();
        if (context.getExecutionException().isEmpty()) {
            Utils.delete(directory.toFile());
        } else {
            System.err.println("The failed test's logs are in " + directory);
        }
    }

    RunningService service() {
        return SharedService.of(context);
    }

    SecuredBroker securedBroker() {
        return SecuredBroker.of(context);
    }

    /** The listener's jar, run by itself. */
    ProcessBuilder listenerJar(String... arguments) {
        ProcessBuilder command = new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-jar",
                project.listenerJar().toString());
        command.command().addAll(List.of(arguments));
        return command;
    }

    Path releaseArchive() {
        return project.root().resolve("release/target/embertap-" + System.getProperty("embertap.version") + ".tar.gz");
    }

    Path unpackRelease() throws IOException, InterruptedException {
        Path home = Files.createDirectory(directory.resolve("the release"));
        exec("tar", "-xzf", releaseArchive().toString(), "-C", home.toString(), "--strip-components=1");
        return home;
    }

    Hadoop hadoop() throws IOException {
        return new Hadoop(project, children, directory);
    }

    RunningService ownService(String... options) throws IOException {
        return RunningService.start(children, directory.resolve("data"), options);
    }

    SparkRuntime spark(int major) {
        boolean runs = major != 3 || Runtime.version().feature() <= 21;
        Assumptions.assumeTrue(runs || "true".equals(System.getenv("CI")), "Spark 3.5 needs a JDK of 21 or earlier");
        return ClassArchive.prepare(major == 3 ? project.spark3() : project.spark4(), this);
    }

    /** The first patch of a line such as 3.5, which only the full profile lays out. */
    SparkRuntime oldestSpark(String line) {
        return new SparkRuntime(
                project.root().resolve("examples/spark-oldest/" + line + "/target"),
                spark(line.startsWith("3") ? 3 : 4).scalaVersion());
    }

    /** Runs a program in the project's root, and returns what it printed. */
    String exec(String program, String... arguments) throws IOException, InterruptedException {
        ProcessBuilder command = new ProcessBuilder(Programs.require(program))
                .directory(project.root().toFile());
        command.command().addAll(List.of(arguments));
        return children.start(program, command).finish(JOB_LIMIT);
    }

    String read(String projectFile) throws IOException {
        return Files.readString(project.root().resolve(projectFile));
    }

    ExampleJob job(String className) {
        return job(className, service().kafka);
    }

    ExampleJob job(String className, String kafka) {
        return new ExampleJob(project, className, name, kafka).set("spark.embertap.cluster", name);
    }

    Children.Child start(ExampleJob job, int sparkMajor) throws IOException {
        return start(job, spark(sparkMajor));
    }

    Children.Child start(ExampleJob job, SparkRuntime spark) throws IOException {
        return children.start("spark", job.submit(spark, directory));
    }

    /** The engine is 3, 4, comet, or a line such as 4.0. Only the full profile lays out the last two kinds. */
    Children.Child startOn(String engine, ExampleJob job) throws IOException {
        if (engine.equals("comet")) {
            return start(
                    job.underComet(), new SparkRuntime(project.root().resolve("examples/spark-comet/target"), "2.13"));
        }
        return start(job, engine.contains(".") ? oldestSpark(engine) : spark(Integer.parseInt(engine)));
    }

    String run(ExampleJob job, int sparkMajor) throws IOException, InterruptedException {
        return start(job, sparkMajor).finish(JOB_LIMIT);
    }

    /** Runs a job to its end on Spark 4, and returns the shared service's profile of it. */
    JsonNode profile(ExampleJob job, String appName) throws IOException, InterruptedException {
        run(job.set("spark.app.name", appName), 4);
        return service().ended(appName);
    }

    /** The folder of PySpark 3.5, or of PySpark 4. */
    PySpark pySpark(int major) throws IOException, InterruptedException {
        String python = major == 4
                ? Programs.require("python3")
                : System.getenv().getOrDefault("PYSPARK3_PYTHON", Programs.require("python3"));
        String home = children.start("python", new ProcessBuilder(python, "-c", """
                try:
                    import pyspark
                    print(pyspark.__path__[0] if pyspark.__version__.startswith("%d.") else "")
                except ImportError:
                    pass
                """.formatted(major)))
                .finish(JOB_LIMIT)
                .strip();
        Assumptions.assumeTrue(
                !home.isEmpty() || "true".equals(System.getenv("CI")), python + " cannot import pyspark " + major);
        assertThat(home).as("the folder of pyspark " + major).isNotEmpty();
        return new PySpark(new SparkRuntime(Path.of(home), major == 3 ? "2.12" : "2.13"), python);
    }

    record PySpark(SparkRuntime spark, String python) {}

    Path script(String name) {
        return project.root().resolve("system-tests/src/test/resources").resolve(name);
    }

    /** Submits a script in place of the job's class. */
    ProcessBuilder submitPython(ExampleJob job, int sparkMajor, Path script) throws IOException, InterruptedException {
        PySpark pySpark = pySpark(sparkMajor);
        ProcessBuilder spark = job.set("spark.pyspark.python", pySpark.python).submit(pySpark.spark, directory);
        spark.command().replaceAll(word -> word.equals(project.examplesJar().toString()) ? script.toString() : word);
        return spark;
    }

    Children.Child startPython(ExampleJob job, int sparkMajor, Path script) throws IOException, InterruptedException {
        return children.start("spark", submitPython(job, sparkMajor, script));
    }

    /** {@code embertap run} around one of PySpark's own launchers, such as spark-submit. */
    ProcessBuilder embertapRun(List<String> flags, int sparkMajor, String launcher, String... arguments)
            throws IOException, InterruptedException {
        PySpark pySpark = pySpark(sparkMajor);
        ProcessBuilder run =
                RunningService.command("run", "--cluster-name", name).directory(directory.toFile());
        run.command().addAll(flags);
        run.command()
                .addAll(List.of(
                        "--",
                        pySpark.spark.home().resolve("bin/" + launcher).toString(),
                        "--name",
                        name,
                        "--conf",
                        "spark.ui.enabled=false"));
        run.command().addAll(List.of(arguments));
        run.environment().keySet().removeIf(variable -> variable.matches("(SPARK|HADOOP|YARN)_.*"));
        run.environment()
                .putAll(Map.of(
                        "SPARK_HOME",
                        pySpark.spark.home().toString(),
                        "PYSPARK_PYTHON",
                        pySpark.python,
                        "SPARK_LOCAL_IP",
                        Ports.LOOPBACK,
                        "SPARK_SUBMIT_OPTS",
                        "-XX:TieredStopAtLevel=1"));
        return run;
    }

    static int exitCode(Children.Child child) throws InterruptedException {
        assertThat(child.process().waitFor(JOB_LIMIT.toSeconds(), TimeUnit.SECONDS))
                .as("the process ended")
                .isTrue();
        return child.process().exitValue();
    }

    /** Runs a script of the tests' resources under PySpark 4, in place of the job's class. */
    String runPython(ExampleJob job, String script) throws IOException, InterruptedException {
        return startPython(job, 4, script(script)).finish(JOB_LIMIT);
    }
}
