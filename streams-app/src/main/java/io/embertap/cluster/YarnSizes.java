package io.embertap.cluster;

import com.fasterxml.jackson.databind.JsonNode;
import io.embertap.capacity.Amounts;
import io.embertap.driver.config.Sizes;
import java.util.Map;
import java.util.TreeMap;

/** Reads YARN's resources. */
final class YarnSizes {
    private YarnSizes() {}

    static Amounts of(JsonNode resource) {
        Amounts amounts = of(resource, "memory", "vCores");
        for (JsonNode other : resource.at("/resourceInformations/resourceInformation")) {
            String name = other.path("name").asText();
            if (!name.equals("memory-mb")
                    && !name.equals("vcores")
                    && other.path("value").asLong() > 0) {
                amounts = amounts.with(name, other.path("value").asLong());
            }
        }
        return amounts;
    }

    /** YARN writes what it does not know as -1. */
    static Amounts of(JsonNode item, String mebibytes, String cores) {
        return Amounts.of(
                1000 * Math.max(0, item.path(cores).asLong()),
                Sizes.MIB * Math.max(0, item.path(mebibytes).asLong()));
    }

    static Amounts memory(long bytes) {
        return Amounts.NONE.with(Amounts.MEMORY, bytes);
    }

    static Amounts part(Amounts whole, double share) {
        Map<String, Long> part = new TreeMap<>(whole.byName());
        part.replaceAll((name, amount) -> Math.round(amount * share));
        return new Amounts(part);
    }
}
