package io.embertap.api;

import static java.util.Objects.requireNonNullElse;

import org.jspecify.annotations.Nullable;

/**
 * An amount of executors' resources.
 *
 * @param price absent unless the service has prices
 */
public record Hours(
        double coreHours,
        double memoryGibHours,
        double gpuHours,
        @Nullable Double price) {
    /** What costs are ranked by. */
    public double weight() {
        return requireNonNullElse(price, coreHours);
    }

    public Hours plus(Hours other) {
        return new Hours(
                coreHours + other.coreHours,
                memoryGibHours + other.memoryGibHours,
                gpuHours + other.gpuHours,
                price == null ? null : Double.valueOf(price + requireNonNullElse(other.price, 0.0)));
    }
}
