package io.embertap.web;

import com.sun.management.OperatingSystemMXBean;
import io.embertap.fleet.Processing;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.lang.management.ManagementFactory;

/** The series about this replica as a process. */
final class ReplicaMeters {
    private ReplicaMeters() {}

    static void register(MeterRegistry registry, Processing processing, String url, String runbooksUrl) {
        Gauge.builder("embertap.ready", () -> processing.trouble().isEmpty() ? 1 : 0)
                .description("1 while this replica is processing")
                .register(registry);
        Gauge.builder("embertap.service.info", () -> 1)
                .description("Where the pages and the runbooks are")
                .tags("url", url, "runbooks", runbooksUrl)
                .register(registry);
        Runtime jvm = Runtime.getRuntime();
        Gauge.builder("embertap.heap.used.bytes", () -> jvm.totalMemory() - jvm.freeMemory())
                .description("This replica's heap in use")
                .register(registry);
        Gauge.builder("embertap.heap.limit.bytes", jvm::maxMemory)
                .description("The most heap that this replica may use")
                .register(registry);
        if (ManagementFactory.getOperatingSystemMXBean() instanceof OperatingSystemMXBean system) {
            FunctionCounter.builder("embertap.cpu.seconds", system, own -> own.getProcessCpuTime() / 1e9)
                    .description("CPU time that this replica used")
                    .register(registry);
        }
    }
}
