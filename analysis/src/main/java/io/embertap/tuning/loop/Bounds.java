package io.embertap.tuning.loop;

import static io.embertap.driver.config.Sizes.GIB;
import static io.embertap.driver.config.Sizes.MIB;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the operator lets the loop do. Nothing that a run reports can widen them.
 *
 * @param properties those that it may set
 * @param factor how far a pool or a number of executors may move from the job's own
 */
public record Bounds(
        Set<String> properties,
        long minHeapBytes,
        long maxMemoryBytes,
        int maxExecutors,
        int maxPartitions,
        int factor) {
    /** A pool that starts small may grow to this, whatever the factor. */
    private static final long SMALL_POOL = 2 * GIB;

    /** Reads "all", "none" or a list. Null if it names a property that the loop cannot set. */
    public static @Nullable Set<String> properties(String list) {
        Set<String> all =
                Stream.of(Knob.values()).map(knob -> knob.property).collect(Collectors.toCollection(TreeSet::new));
        if (list.equalsIgnoreCase("all") || list.equalsIgnoreCase("none")) {
            return list.equalsIgnoreCase("all") ? all : Set.of();
        }
        Set<String> named = new TreeSet<>(List.of(list.split("[,\\s]+")));
        return all.containsAll(named) ? named : null;
    }

    /** Whether each is a listed property with a well-formed value in range. This needs nothing of the job. */
    public boolean admit(Map<String, String> settings) {
        return admit(settings, this::range);
    }

    /** Whether they are also near enough to the job's own. */
    public boolean admit(Map<String, String> settings, Map<String, String> own) {
        return admit(settings, knob -> range(knob, own, settings));
    }

    /** Empty where the least is above the most, or either is NaN. */
    record Range(double least, double most) {
        boolean holds(double value) {
            return value >= least && value <= most;
        }

        double nearest(double value) {
            return Math.max(least, Math.min(most, value));
        }
    }

    Range range(Knob knob, Map<String, String> own, Map<String, String> tuned) {
        Range range = range(knob);
        double from = knob.in(own);
        if (Double.isNaN(from)) {
            return new Range(from, from);
        } else if (knob.kind == Knob.Kind.HEAP || knob.kind == Knob.Kind.POOL) {
            return new Range(
                    Math.max(range.least, from / factor), Math.min(range.most, Math.max(factor * from, SMALL_POOL)));
        } else if (knob.kind != Knob.Kind.EXECUTORS) {
            return range;
        }
        // Under dynamic allocation only the maximum limits a job, and the others say where it starts.
        boolean dynamic = Knob.DYNAMIC.in(own) == 1 || Knob.DYNAMIC.in(tuned) == 1;
        double held = knob == Knob.TOTAL_CORES
                ? from
                : Knob.DYNAMIC.in(own) == 1 ? Knob.MAX_EXECUTORS.in(own) : Knob.EXECUTORS.in(own);
        boolean caps = knob == Knob.TOTAL_CORES || knob == Knob.MAX_EXECUTORS || !dynamic;
        return new Range(caps && held < Double.MAX_VALUE ? Math.ceil(held / factor) : 1, Math.min(range.most, held));
    }

    private Range range(Knob knob) {
        return switch (knob.kind) {
            case HEAP -> new Range((double) minHeapBytes, (double) maxMemoryBytes);
            case POOL -> new Range(256 * MIB, (double) maxMemoryBytes);
            case EXECUTORS -> new Range(1, maxExecutors);
            case PARTITIONS -> new Range(2, maxPartitions);
            default -> new Range(knob.least, knob.most);
        };
    }

    private boolean admit(Map<String, String> settings, Function<Knob, Range> ranges) {
        // Dynamic allocation has no limit of its own.
        boolean limited =
                !settings.containsKey(Knob.DYNAMIC.property) || settings.containsKey(Knob.MAX_EXECUTORS.property);
        return limited
                && settings.entrySet().stream()
                        .allMatch(setting -> properties.contains(setting.getKey())
                                && Knob.of(setting.getKey())
                                        .filter(knob -> {
                                            double value = knob.parse(setting.getValue());
                                            return ranges.apply(knob).holds(value)
                                                    && knob.format(value).equals(setting.getValue());
                                        })
                                        .isPresent());
    }
}
