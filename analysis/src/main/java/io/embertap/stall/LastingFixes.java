package io.embertap.stall;

import io.embertap.capacity.Amounts;
import io.embertap.capacity.AppShape;
import io.embertap.capacity.Capacity;
import io.embertap.capacity.Margin;
import io.embertap.capacity.WatchedApp;
import io.embertap.finding.Words;
import io.embertap.protocol.ClusterManager;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** How to keep a deadlock from coming back. Its apps' sizes are filled in where a watch has seen them. */
final class LastingFixes {
    private LastingFixes() {}

    /** For a deadlock that has formed. */
    static String of(List<JoinedApp> members, Capacity capacity) {
        List<Amounts> drivers = members.stream()
                .map(app -> app.watched().held(WatchedApp.Holding::driver))
                .toList();
        Amounts executor = members.stream().map(app -> app.request().amounts()).reduce(Amounts.NONE, Amounts::max);
        AppShape largest = AppShape.of(drivers.stream().reduce(Amounts.NONE, Amounts::max), executor);
        List<String> queues = members.stream()
                .map(app -> app.watched().namespace())
                .distinct()
                .sorted()
                .toList();
        int bound = Margins.fewest(largest, queues.get(0), capacity).orElse(0);
        // Work that never ends, or drivers of mixed sizes, can make do with fewer than the bound.
        boolean explained = bound >= 2 && bound <= members.size();
        int allowed = (explained ? bound : members.size()) - 1;
        Amounts smallest = Collections.min(drivers, Comparator.comparingLong(driver -> driver.get(Amounts.MEMORY)));
        return switch (capacity.manager()) {
            case STANDALONE -> standalone(allowed);
            case KUBERNETES -> gangScheduling(largest.driver(), executor);
            case YARN -> YarnFixes.limitMasters(allowed, explained ? largest.driver() : smallest, queues, capacity);
            case LOCAL, OTHER -> withoutSizes(capacity.manager());
        };
    }

    /** For one that could form. */
    static String of(Margin margin, AppShape shape, Capacity capacity) {
        int allowed = margin.deadlockAt() - 1;
        return switch (capacity.manager()) {
            case STANDALONE -> standalone(allowed);
            case KUBERNETES ->
                driverQuotas(allowed, margin.queues()) + "\n\n"
                        + gangScheduling(shape.driver(), shape.executor()).replaceFirst("To prevent it,", "Or");
            case YARN -> YarnFixes.limitMasters(allowed, shape.driver(), margin.queues(), capacity);
            case LOCAL, OTHER -> withoutSizes(capacity.manager());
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

    private static String standalone(int allowed) {
        return "To prevent it, set spark.deploy.maxDrivers=" + allowed
                + " on the master (Spark 4.0 and later), or submit in client mode.";
    }

    /** A quota can tell drivers from executors only by their priority class. */
    private static String driverQuotas(int allowed, List<String> namespaces) {
        String quota = """
                echo '{"apiVersion": "v1", "kind": "ResourceQuota", "metadata": {"name": "spark-drivers"}, \
                "spec": {"hard": {"pods": "%d"}, "scopeSelector": {"matchExpressions": [{"scopeName": "PriorityClass", \
                "operator": "In", "values": ["spark-driver"]}]}}}' | kubectl apply -f - -n\s""".formatted(Math.max(1, allowed / namespaces.size()));
        return String.join(
                "\n",
                "To prevent it, put a quota on driver pods. A submission past it is refused, and must be tried again."
                        + (allowed < namespaces.size()
                                ? " One driver in each namespace is still too many, so gang scheduling is the safer way here."
                                : ""),
                "kubectl create priorityclass spark-driver --value=0",
                namespaces.stream()
                        .map(namespace -> quota + Words.quoted(namespace))
                        .collect(Collectors.joining("\n")),
                "Then give drivers that class, in the file that spark.kubernetes.driver.podTemplateFile names:",
                "  spec: {priorityClassName: spark-driver}");
    }

    private static String gangScheduling(Amounts driver, Amounts executor) {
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
