package io.embertap.cost;

import static java.util.Objects.requireNonNullElse;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What an hour of each resource costs. They apply when costs are read, so a change holds for past days too. */
public record Prices(String currency, @Nullable Rates usual, Map<String, Rates> byCluster) {
    public static final Prices NONE = new Prices("", null, Map.of());

    public record Rates(double coreHour, double memoryGibHour, double gpuHour) {
        public static final Rates FREE = new Rates(0, 0, 0);
    }

    public boolean given() {
        return usual != null || !byCluster.isEmpty();
    }

    public Rates in(String cluster) {
        return byCluster.getOrDefault(cluster, requireNonNullElse(usual, Rates.FREE));
    }
}
