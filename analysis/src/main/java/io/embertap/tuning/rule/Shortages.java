package io.embertap.tuning.rule;

import io.embertap.driver.cause.FailureCause;
import io.embertap.driver.config.SparkSettings;
import io.embertap.failure.Ending;
import io.embertap.failure.Failure;
import io.embertap.failure.RootCauses;
import io.embertap.profile.MemoryFaults;
import io.embertap.profile.Profile;
import io.embertap.protocol.MemoryFault;
import java.util.EnumSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The pools that a run was short of. An exit code or a signal counts only where no error explains it. */
public final class Shortages {
    /** Each of these ends an executor just as a full heap does. */
    private static final Set<MemoryFault> NOT_THE_HEAP =
            Set.of(MemoryFault.DIRECT, MemoryFault.NATIVE, MemoryFault.GPU, MemoryFault.JVM_LIMIT);

    private final MemoryFaults pools = new MemoryFaults();
    private final Set<MemoryFault> certain = EnumSet.noneOf(MemoryFault.class);

    Shortages(Profile profile, SparkSettings settings, boolean killsOnFullHeap) {
        Map<MemoryFault, MemoryFaults.Fault> seen = profile.memoryFaults().byKind;
        Failure failure = new RootCauses(profile).fatal(Ending.of(profile));
        FailureCause cause = FailureCause.named(failure == null ? null : failure.cause());
        boolean otherError = seen.keySet().stream().anyMatch(NOT_THE_HEAP::contains);
        boolean explained = otherError || seen.containsKey(MemoryFault.HEAP) || seen.containsKey(MemoryFault.CONTAINER);
        seen.forEach((kind, fault) -> {
            switch (kind) {
                case EXECUTION ->
                    found(settings.flag(Keys.OFF_HEAP_ENABLED, false) ? MemoryFault.OFF_HEAP : MemoryFault.HEAP)
                            .add(fault);
                case OOM_EXIT -> {
                    if (!otherError) {
                        found(MemoryFault.HEAP).add(fault);
                    }
                }
                case TERMINATED -> suspect(MemoryFault.HEAP, fault, !explained && cause.isSymptom());
                case KILLED -> {
                    suspect(MemoryFault.CONTAINER, fault, !explained);
                    suspect(MemoryFault.HEAP, fault, !explained && killsOnFullHeap);
                }
                case PYTHON_KILLED -> suspect(MemoryFault.CONTAINER, fault, cause == FailureCause.PYTHON_CRASH);
                case JVM_LIMIT -> {}
                default -> found(kind).add(fault);
            }
        });
        // What ends the program itself shows in no task and in no job.
        MemoryFault inDriver = cause.inDriver();
        if (inDriver != null) {
            found(inDriver);
        } else if (cause == FailureCause.EXECUTOR_HEAP && !otherError) {
            found(MemoryFault.HEAP);
        } else if (cause == FailureCause.CONTAINER_MEMORY
                && !has(MemoryFault.CONTAINER)
                && profile.run().app.placement.driverInCluster) {
            found(MemoryFault.DRIVER_CONTAINER);
        }
    }

    public MemoryFaults.@Nullable Fault of(MemoryFault pool) {
        return pools.byKind.get(pool);
    }

    public boolean has(MemoryFault pool) {
        return pools.byKind.containsKey(pool);
    }

    /** Whether an error named the pool, and not only a signal that may have other causes. */
    public boolean isCertain(MemoryFault pool) {
        return certain.contains(pool);
    }

    public boolean none() {
        return pools.byKind.isEmpty();
    }

    private MemoryFaults.Fault found(MemoryFault pool) {
        certain.add(pool);
        return pools.note(pool);
    }

    private void suspect(MemoryFault pool, MemoryFaults.Fault fault, boolean likely) {
        if (likely) {
            pools.note(pool).add(fault);
        }
    }
}
