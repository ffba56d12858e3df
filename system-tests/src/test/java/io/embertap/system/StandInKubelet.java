package io.embertap.system;

import io.embertap.harness.ExampleJob;
import io.embertap.harness.SparkRuntime;
import io.fabric8.kubernetes.api.model.Pod;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** No container can run here, so this starts a real Spark JVM for each pod that the scheduler has placed. */
final class StandInKubelet {
    private final Bench bench;
    private final ControlPlane plane;
    private final SparkRuntime spark;
    private final Map<String, ExampleJob> drivers = new HashMap<>();
    private final Map<String, Process> running = new HashMap<>();

    StandInKubelet(Bench bench, ControlPlane plane) {
        this.bench = bench;
        this.plane = plane;
        spark = new SparkRuntime(bench.project.root().resolve("examples/spark-kubernetes/target"), "2.13");
    }

    /** Makes a pod for a 1-core driver that wants one 2-core executor. */
    void submit(String name, ExampleJob job) {
        drivers.put(
                name,
                job.set("spark.app.name", name)
                        .set("spark.master", "k8s://" + plane.url)
                        .set("spark.kubernetes.driver.pod.name", name)
                        .set("spark.kubernetes.container.image", "spark")
                        .set("spark.kubernetes.executor.disableConfigMap", "true")
                        // Spark 4.3 counts each pod that a quota refuses as a failure, and by default gives up after
                        // three.
                        .set("spark.executor.maxNumFailures", "10000")
                        .set("spark.executor.instances", "1")
                        .set("spark.executor.cores", "2"));
        plane.create("""
                apiVersion: v1
                kind: Pod
                metadata: {name: %s, namespace: default}
                spec: {containers: [{name: driver, image: spark, resources: {requests: {cpu: "1", memory: 1408Mi}}}]}
                """.formatted(name));
    }

    /** Brings the processes in line with the pods. */
    void sync() throws IOException {
        for (Pod pod : plane.api.pods().inNamespace("default").list().getItems()) {
            Process process = running.get(pod.getMetadata().getName());
            boolean deleted = pod.getMetadata().getDeletionTimestamp() != null;
            if (process == null ? deleted : !process.isAlive()) {
                plane.api.resource(pod).withGracePeriod(0).delete();
            } else if (deleted) {
                process.destroy();
            } else if (process == null && pod.getSpec().getNodeName() != null) {
                running.put(
                        pod.getMetadata().getName(),
                        bench.children
                                .start(pod.getMetadata().getName(), command(pod))
                                .process());
            }
        }
    }

    /** Does what a kubelet does when the kernel kills a container. */
    void killForMemory(String name) throws IOException, InterruptedException {
        running.get(name).destroyForcibly().waitFor();
        plane.run("kubectl patch pod " + name + " --subresource=status --type=merge -p '" + """
                {"status": {"phase": "Failed", "containerStatuses": [{"name": "driver", "image": "spark", "imageID": "", "ready": false,
                "restartCount": 0, "state": {"terminated": {"exitCode": 137, "reason": "OOMKilled"}}}]}}'""");
    }

    private ProcessBuilder command(Pod pod) throws IOException {
        ExampleJob driver = drivers.get(pod.getMetadata().getName());
        if (driver != null) {
            ProcessBuilder command = driver.submit(spark, bench.directory);
            command.environment().put("KUBECONFIG", plane.kubeconfig("admin").toString());
            return command;
        }
        Map<String, String> variables = new HashMap<>();
        pod.getSpec()
                .getContainers()
                .get(0)
                .getEnv()
                .forEach(variable -> variables.put(variable.getName(), variable.getValue()));
        return spark.java(
                bench.directory,
                List.of(),
                "org.apache.spark.executor.CoarseGrainedExecutorBackend",
                List.of(
                        "--driver-url",
                        variables.get("SPARK_DRIVER_URL"),
                        "--executor-id",
                        variables.get("SPARK_EXECUTOR_ID"),
                        "--cores",
                        variables.get("SPARK_EXECUTOR_CORES"),
                        "--app-id",
                        variables.get("SPARK_APPLICATION_ID"),
                        "--hostname",
                        "127.0.0.1"));
    }
}
