package io.embertap.fleet;

import static io.embertap.driver.config.Durations.HOUR_MS;

import io.embertap.api.CostLine;
import io.embertap.api.Hours;
import io.embertap.api.WorkloadKey;
import io.embertap.cost.DayUsage;
import io.embertap.cost.Prices;
import org.jspecify.annotations.Nullable;

/** Adds up days of usage into one line of costs. */
final class CostSum {
    private static final double GIB_HOUR_IN_MIB_SECONDS = 1024 * 3600;

    private final Part held = new Part();
    private final Part used = new Part();
    private final Part failed = new Part();
    private final Part retried = new Part();
    private long runs;
    private long failedRuns;
    private long durationMs;
    private long inputBytes;
    private long outputBytes;
    private @Nullable WorkloadKey workload;
    private boolean mixed;

    /** In the stored units, so that what was held is a sum of whole numbers, and the same in any order. */
    private static final class Part {
        double coreMs;
        double memoryMibSeconds;
        double gpuMs;
        double price;

        void add(DayUsage day, long partMs, Prices.Rates rates) {
            double share = partMs == day.coreMs() ? 1 : day.coreMs() <= 0 ? 0 : (double) partMs / day.coreMs();
            coreMs += (double) partMs;
            memoryMibSeconds += share * day.memoryMibSeconds();
            gpuMs += share * day.gpuMs();
            price += (partMs * rates.coreHour() + share * day.gpuMs() * rates.gpuHour()) / HOUR_MS
                    + share * day.memoryMibSeconds() / GIB_HOUR_IN_MIB_SECONDS * rates.memoryGibHour();
        }

        Hours less(Part other, boolean priced) {
            return new Hours(
                    Math.max(0, coreMs - other.coreMs) / HOUR_MS,
                    Math.max(0, memoryMibSeconds - other.memoryMibSeconds) / GIB_HOUR_IN_MIB_SECONDS,
                    Math.max(0, gpuMs - other.gpuMs) / HOUR_MS,
                    priced ? Double.valueOf(Math.max(0, price - other.price)) : null);
        }
    }

    void add(WorkloadKey owner, DayUsage day, Prices.Rates rates) {
        mixed = mixed || (workload != null && !workload.equals(owner));
        workload = owner;
        held.add(day, day.coreMs(), rates);
        used.add(day, day.usedCoreMs(), rates);
        failed.add(day, day.failedCoreMs(), rates);
        retried.add(day, day.retriedCoreMs(), rates);
        runs += day.runs();
        failedRuns += day.failedRuns();
        durationMs += day.durationMs();
        inputBytes += day.inputBytes();
        outputBytes += day.outputBytes();
    }

    CostLine line(String key, boolean priced) {
        Part nothing = new Part();
        return new CostLine(
                key,
                workload == null || mixed ? null : workload.id(),
                held.less(nothing, priced),
                used.less(nothing, priced),
                held.less(used, priced),
                failed.less(nothing, priced),
                retried.less(nothing, priced),
                runs,
                failedRuns,
                durationMs,
                inputBytes,
                outputBytes);
    }
}
