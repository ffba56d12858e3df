package io.embertap.stall;

import io.embertap.capacity.Amounts;
import io.embertap.capacity.Capacity;
import io.embertap.capacity.WatchedApp;
import io.embertap.finding.Words;
import io.embertap.protocol.ClusterManager;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** How to keep a deadlock from coming back. Its apps' sizes are filled in where a watch has seen them. */
final class LastingFixes {
    private LastingFixes() {}

    static String of(List<JoinedApp> members, Capacity capacity) {
        Amounts driver = members.stream()
                .map(app -> app.watched().held(WatchedApp.Holding::driver))
                .reduce(Amounts.NONE, Amounts::max);
        Amounts executor = members.stream().map(app -> app.request().amounts()).reduce(Amounts.NONE, Amounts::max);
        return switch (capacity.manager()) {
            case STANDALONE -> standalone(driver, executor, capacity);
            case KUBERNETES -> kubernetes(driver, executor);
            case YARN, LOCAL, OTHER -> withoutSizes(capacity.manager());
        };
    }

    static String withoutSizes(ClusterManager manager) {
        return switch (manager) {
            case KUBERNETES ->
                "To prevent it, admit each driver together with its executors, as Volcano and YuniKorn can,"
                        + " or give drivers their own nodes with spark.kubernetes.driver.node.selector.*.";
            case YARN -> "To prevent it, lower the queue's maximum-am-resource-percent, or its maxAMShare.";
            case STANDALONE ->
                "To prevent it, set spark.deploy.maxDrivers on the master (Spark 4.0 and later), or submit in client mode.";
            case LOCAL, OTHER -> "To prevent it, limit how many drivers run at once.";
        };
    }

    /** One driver fewer than it takes to leave no worker with room for an executor. */
    private static String standalone(Amounts driver, Amounts executor, Capacity capacity) {
        long toFillAll = 0;
        for (Capacity.Node worker : capacity.nodes()) {
            toFillAll += executor.byName().entrySet().stream()
                    .mapToLong(need -> {
                        long spare = worker.usable().get(need.getKey()) - need.getValue();
                        long each = driver.get(need.getKey());
                        return spare < 0 ? 0 : each == 0 ? Integer.MAX_VALUE : spare / each + 1;
                    })
                    .min()
                    .orElse(0);
        }
        return "To prevent it, set spark.deploy.maxDrivers=" + Math.max(1, toFillAll - 1)
                + " on the master (Spark 4.0 and later), or submit in client mode.";
    }

    private static String kubernetes(Amounts driver, Amounts executor) {
        String both = json(driver.plus(executor));
        String featureStep = ".pod.featureSteps=org.apache.spark.deploy.k8s.features.VolcanoFeatureStep";
        String annotation = ".annotation.yunikorn.apache.org/";
        return String.join(
                "\n",
                "To prevent it, admit each driver together with one executor, in one of these ways. The sizes include memory overhead.",
                "Volcano, with a Spark that has its Volcano module: save this as podgroup.yaml,",
                "  apiVersion: scheduling.volcano.sh/v1beta1",
                "  kind: PodGroup",
                "  spec: {minMember: 1, minResources: " + both + "}",
                "Then check that the installed CRD has the field,",
                "kubectl explain podgroups.spec.minResources --api-version=scheduling.volcano.sh/v1beta1",
                "And submit with:",
                options(
                        "scheduler.name=volcano",
                        "scheduler.volcano.podGroupTemplateFile=podgroup.yaml",
                        "driver" + featureStep,
                        "executor" + featureStep),
                "Volcano under spark-operator: install the operator's chart with controller.batchScheduler.enable=true, or it ignores this. In the SparkApplication, set",
                "  spec: {batchScheduler: volcano, batchSchedulerOptions: {resources: " + both + "}}",
                "YuniKorn, in a queue whose application.sort.policy is fifo: submit with the lines below. If the pods have a nodeSelector, tolerations or affinity, add those fields to each task group, or its placeholder waits for other nodes.",
                options(
                        "scheduler.name=yunikorn",
                        "driver" + annotation + "task-group-name=spark-driver",
                        "executor" + annotation + "task-group-name=spark-executor",
                        "driver" + annotation + "task-groups=[" + taskGroup("spark-driver", driver) + ", "
                                + taskGroup("spark-executor", executor) + "]"));
    }

    private static String options(String... settings) {
        return Stream.of(settings)
                .map(setting -> "--conf " + Words.quoted("spark.kubernetes." + setting))
                .collect(Collectors.joining(" \\\n"));
    }

    private static String taskGroup(String name, Amounts size) {
        return "{\"name\": \"" + name + "\", \"minMember\": 1, \"minResource\": " + json(size) + "}";
    }

    private static String json(Amounts amounts) {
        return amounts.quantities().entrySet().stream()
                .map(amount -> "\"" + amount.getKey() + "\": \"" + amount.getValue() + "\"")
                .collect(Collectors.joining(", ", "{", "}"));
    }
}
