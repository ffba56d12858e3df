package io.embertap.capacity;

import io.embertap.driver.config.Sizes;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BinaryOperator;

/** Resources by name: CPU in thousandths of a core, memory in bytes, the rest in units. */
public record Amounts(Map<String, Long> byName) {
    public static final String CPU = "cpu";
    public static final String MEMORY = "memory";
    public static final String PODS = "pods";

    /** Starts the names of a pod's limits, which count against quotas but take no room on a node. */
    public static final String LIMITS = "limits.";

    public static final Amounts NONE = new Amounts(Map.of());

    public static Amounts of(long milliCpu, long memoryBytes) {
        return NONE.with(CPU, milliCpu).with(MEMORY, memoryBytes);
    }

    public long get(String name) {
        return byName.getOrDefault(name, 0L);
    }

    public Amounts with(String name, long amount) {
        return merge(new Amounts(Map.of(name, amount)), (old, given) -> given);
    }

    public Amounts plus(Amounts other) {
        return merge(other, Long::sum);
    }

    public Amounts max(Amounts other) {
        return merge(other, Math::max);
    }

    /** Keeps to this one's names, since a quota does not limit what it does not name. */
    public Amounts minus(Amounts other) {
        Map<String, Long> left = new TreeMap<>(byName);
        left.replaceAll((name, amount) -> amount - other.get(name));
        return new Amounts(left);
    }

    /** The greatest share that this takes of any resource of a whole. */
    public double shareOf(Amounts whole) {
        return byName.entrySet().stream()
                .filter(amount -> whole.get(amount.getKey()) > 0)
                .mapToDouble(amount -> (double) amount.getValue() / whole.get(amount.getKey()))
                .max()
                .orElse(0);
    }

    public Amounts min(Amounts other) {
        return merge(other, Math::min);
    }

    public Amounts only(Set<String> names) {
        Map<String, Long> kept = new TreeMap<>(byName);
        kept.keySet().retainAll(names);
        return new Amounts(kept);
    }

    public boolean covers(Amounts other) {
        return other.byName.entrySet().stream().allMatch(amount -> get(amount.getKey()) >= amount.getValue());
    }

    /** How many of a size fit in this, by this one's names. If none of them limits it, the greatest long. */
    public long holds(Amounts each) {
        return byName.entrySet().stream()
                .filter(room -> each.get(room.getKey()) > 0)
                .mapToLong(room -> Math.max(0, room.getValue()) / each.get(room.getKey()))
                .min()
                .orElse(Long.MAX_VALUE);
    }

    /** What takes room on a node, in Kubernetes' notation. */
    public Map<String, String> quantities() {
        Map<String, String> shown = new TreeMap<>();
        byName.forEach((name, amount) -> {
            if (name.equals(CPU)) {
                shown.put(name, amount % 1000 == 0 ? String.valueOf(amount / 1000) : amount + "m");
            } else if (name.equals(MEMORY)) {
                shown.put(name, -Math.floorDiv(-amount, Sizes.MIB) + "Mi");
            } else if (amount != 0 && !name.equals(PODS) && !name.startsWith(LIMITS)) {
                shown.put(name, String.valueOf(amount));
            }
        });
        return shown;
    }

    private Amounts merge(Amounts other, BinaryOperator<Long> both) {
        Map<String, Long> merged = new TreeMap<>(byName);
        other.byName.forEach((name, amount) -> merged.merge(name, amount, both));
        return new Amounts(merged);
    }
}
