package io.embertap.stall;

import io.embertap.capacity.Amounts;
import io.embertap.capacity.Capacity;
import io.embertap.capacity.Tenant;
import io.embertap.protocol.Placement;
import java.util.List;
import java.util.stream.Collectors;

/** How to keep a deadlock from coming back, with its own apps' sizes filled in. */
final class LastingFixes {
    private LastingFixes() {}

    static String of(List<Occupant> members, Capacity capacity) {
        Amounts driver = members.stream()
                .map(app -> app.tenant().held(Tenant.Holding::driver))
                .reduce(Amounts.NONE, Amounts::max);
        Amounts executor = members.stream().map(app -> app.request().amounts()).reduce(Amounts.NONE, Amounts::max);
        return capacity.manager().equals(Placement.STANDALONE)
                ? standalone(driver, executor, capacity)
                : kubernetes(driver, executor);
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
        return String.join(
                "\n",
                "To prevent it, admit each driver together with one executor. These sizes include memory overhead.",
                "Volcano: give spark.kubernetes.scheduler.volcano.podGroupTemplateFile a PodGroup with",
                "  spec: {minMember: 1, minResources: " + both + "}",
                "  Check that the installed CRD has the field: kubectl explain podgroups.spec.minResources --api-version=scheduling.volcano.sh/v1beta1",
                "spark-operator: in the SparkApplication, set",
                "  spec: {batchScheduler: volcano, batchSchedulerOptions: {resources: " + both + "}}",
                "YuniKorn: give each pod yunikorn.apache.org/task-group-name, and the driver",
                "  yunikorn.apache.org/task-groups: '[" + taskGroup("spark-driver", driver) + ", "
                        + taskGroup("spark-executor", executor) + "]'",
                "  yunikorn.apache.org/schedulingPolicyParameters: gangSchedulingStyle=Hard");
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
