package io.embertap.config;

import io.embertap.cost.Prices;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The settings under {@code prices.}. */
final class PriceSettings {
    private static final Pattern OF_CLUSTER = Pattern.compile("prices\\.(.+)\\.(?:core|gib|gpu)\\.hour");

    private PriceSettings() {}

    static Prices from(RawSettings raw) {
        Prices.Rates usual = new Prices.Rates(
                raw.find(ServiceKeys.CORE_PRICE).orElse(0.0),
                raw.find(ServiceKeys.MEMORY_PRICE).orElse(0.0),
                raw.find(ServiceKeys.GPU_PRICE).orElse(0.0));
        Map<String, Prices.Rates> byCluster = new TreeMap<>();
        for (String key : raw.keys()) {
            Matcher parts = OF_CLUSTER.matcher(key);
            if (parts.matches()) {
                String name = parts.group(1);
                byCluster.put(
                        name,
                        new Prices.Rates(
                                raw.find(ServiceKeys.CLUSTER_CORE_PRICE.named(name))
                                        .orElse(usual.coreHour()),
                                raw.find(ServiceKeys.CLUSTER_MEMORY_PRICE.named(name))
                                        .orElse(usual.memoryGibHour()),
                                raw.find(ServiceKeys.CLUSTER_GPU_PRICE.named(name))
                                        .orElse(usual.gpuHour())));
            }
        }
        return new Prices(raw.get(ServiceKeys.CURRENCY), usual.equals(Prices.Rates.FREE) ? null : usual, byCluster);
    }
}
