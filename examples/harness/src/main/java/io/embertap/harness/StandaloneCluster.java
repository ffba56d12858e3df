package io.embertap.harness;

import com.fasterxml.jackson.databind.JsonNode;
import io.embertap.api.Json;
import io.embertap.startup.Ports;
import io.embertap.startup.SetupException;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A real standalone master and worker on loopback, driven through the master's REST port. */
public final class StandaloneCluster implements AutoCloseable {
    private static final Duration START_LIMIT = Duration.ofSeconds(90);

    private final SparkRuntime spark;
    private final Children children;
    private final Path directory;
    private final List<Children.Child> daemons = new ArrayList<>();
    private final HttpClient http =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final int masterPort = Ports.free();
    private final int restPort = Ports.free();
    private final int webPort = Ports.free();

    public StandaloneCluster(SparkRuntime spark, Children children, Path directory) {
        this.spark = spark;
        this.children = children;
        this.directory = directory;
    }

    public String url() {
        return "spark://" + Ports.LOOPBACK + ":" + masterPort;
    }

    public String webUrl() {
        return "http://" + Ports.LOOPBACK + ":" + webPort;
    }

    public void startMaster(String... jvmOptions) throws IOException, InterruptedException {
        List<String> options = new ArrayList<>(List.of(
                "-Dspark.master.rest.enabled=true",
                "-Dspark.master.rest.host=" + Ports.LOOPBACK,
                "-Dspark.master.rest.port=" + restPort));
        options.addAll(List.of(jvmOptions));
        Children.Child master = daemon(
                "master.Master",
                options,
                "--port",
                String.valueOf(masterPort),
                "--webui-port",
                String.valueOf(webPort));
        long deadline = System.nanoTime() + START_LIMIT.toNanos();
        while (!master.log().contains("New state: ALIVE")) {
            if (!master.process().isAlive() || System.nanoTime() - deadline > 0) {
                throw new SetupException("Spark's master did not start:\n" + master.log());
            }
            Thread.sleep(200);
        }
    }

    public void startWorker(int cores) throws IOException {
        daemon(
                "worker.Worker",
                List.of(),
                "--webui-port",
                "0",
                "--cores",
                String.valueOf(cores),
                "--memory",
                "4g",
                "--work-dir",
                directory.resolve("work").toString(),
                url());
    }

    /** Submits a job in cluster mode, with a 1-core driver that wants one 2-core executor. Returns the driver's id. */
    public String submit(ExampleJob job) throws IOException, InterruptedException {
        String jar = job.project().examplesJar().toUri().toString();
        job.set("spark.master", url())
                .set("spark.submit.deployMode", "cluster")
                .set("spark.jars", jar)
                .set("spark.driver.extraClassPath", job.project().listenerJar().toString())
                .set("spark.driver.extraJavaOptions", String.join(" ", SparkRuntime.jvmOptions()))
                .set("spark.driver.cores", "1")
                .set("spark.executor.cores", "2")
                .set("spark.cores.max", "2");
        Map<String, Object> request = Map.of(
                "action",
                "CreateSubmissionRequest",
                "clientSparkVersion",
                "4.0.0",
                "appResource",
                jar,
                "mainClass",
                job.mainClass,
                "appArgs",
                job.arguments,
                "environmentVariables",
                Map.of(),
                "sparkProperties",
                job.settings);
        return post("create", Json.bytes(request)).path("submissionId").asText();
    }

    public void kill(String driverId) throws IOException, InterruptedException {
        post("kill/" + driverId, new byte[0]);
    }

    /** Returns once no driver runs. */
    void awaitIdle(Duration limit) throws IOException, InterruptedException {
        HttpRequest status = HttpRequest.newBuilder(URI.create(webUrl() + "/json/"))
                .timeout(limit)
                .build();
        long deadline = System.nanoTime() + limit.toNanos();
        while (!Json.parse(http.send(status, HttpResponse.BodyHandlers.ofByteArray())
                        .body())
                .path("activedrivers")
                .isEmpty()) {
            if (System.nanoTime() - deadline > 0) {
                throw new SetupException("a job on the demo's cluster did not end");
            }
            Thread.sleep(500);
        }
    }

    private JsonNode post(String action, byte[] body) throws IOException, InterruptedException {
        HttpRequest request = HttpRequest.newBuilder(
                        URI.create("http://" + Ports.LOOPBACK + ":" + restPort + "/v1/submissions/" + action))
                .header("Content-Type", "application/json")
                .timeout(START_LIMIT)
                .POST(HttpRequest.BodyPublishers.ofByteArray(body))
                .build();
        JsonNode answer = Json.parse(
                http.send(request, HttpResponse.BodyHandlers.ofByteArray()).body());
        if (!answer.path("success").asBoolean()) {
            throw new SetupException("Spark's master refused " + action + ": "
                    + answer.path("message").asText());
        }
        return answer;
    }

    private Children.Child daemon(String className, List<String> options, String... arguments) throws IOException {
        List<String> all = new ArrayList<>(List.of("--host", Ports.LOOPBACK));
        all.addAll(List.of(arguments));
        Children.Child daemon =
                children.start(className, spark.java(directory, options, "org.apache.spark.deploy." + className, all));
        daemons.add(daemon);
        return daemon;
    }

    /** The master stays, for whoever watches it. */
    void stopWorkers() {
        daemons.stream().skip(1).forEach(Children.Child::kill);
    }

    @Override
    public void close() {
        daemons.forEach(Children.Child::kill);
    }
}
