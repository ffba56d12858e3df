package io.embertap.profile;

import static java.util.Objects.requireNonNullElse;

import io.embertap.protocol.SqlCosts;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** The largest of each thing that a run's queries did, so that rules need not read every execution. */
public final class QueryFacts {
    private static final int KEPT = 20;

    /** By output rows. */
    public List<In<SqlCosts.Join>> largestJoins = new ArrayList<>();

    /** Those that shuffled both sides, by the bytes shuffled. */
    public List<In<SqlCosts.Join>> shuffledJoins = new ArrayList<>();

    /** Scans and writes, by their number of files. */
    public List<In<SqlCosts.DataSource>> mostFiles = new ArrayList<>();

    /** Scans, by their bytes. */
    public List<In<SqlCosts.DataSource>> largestScans = new ArrayList<>();

    public @Nullable In<Long> broadcastBytes;
    public @Nullable In<Long> exchangeBytes;
    public @Nullable In<Long> filterLength;

    /** The number of queries in which each kind of operator fell back to the CPU. */
    public Map<String, Long> cpuFallbacks = new TreeMap<>();

    public Repeats repeats = new Repeats();

    /** A fact, and the SQL execution that it is of. */
    public record In<T>(long sqlId, T fact) {}

    public void add(SqlCosts costs) {
        repeats.add(costs);
        for (SqlCosts.Join join : costs.joins) {
            keep(largestJoins, new In<>(costs.sqlId, join), each -> each.rows);
            if (join.name.matches(".*(SortMerge|Shuffled).*")) {
                keep(shuffledJoins, new In<>(costs.sqlId, join), QueryFacts::shuffledBytes);
            }
        }
        for (SqlCosts.DataSource source : costs.dataSources) {
            keep(mostFiles, new In<>(costs.sqlId, source), each -> each.files);
            keep(largestScans, new In<>(costs.sqlId, source), each -> each.written ? null : each.bytes);
        }
        broadcastBytes = larger(broadcastBytes, costs.sqlId, costs.broadcastBytes);
        exchangeBytes = larger(exchangeBytes, costs.sqlId, costs.exchangeBytes);
        filterLength = larger(filterLength, costs.sqlId, costs.filterLength);
        for (String operator : costs.cpuFallbacks) {
            if (cpuFallbacks.size() < KEPT || cpuFallbacks.containsKey(operator)) {
                cpuFallbacks.merge(operator, 1L, Long::sum);
            }
        }
    }

    private static long shuffledBytes(SqlCosts.Join join) {
        return requireNonNullElse(join.left.bytes, 0L) + requireNonNullElse(join.right.bytes, 0L);
    }

    private static <T> void keep(List<In<T>> largest, In<T> next, Function<T, @Nullable Long> size) {
        ToLongFunction<In<T>> weight = each -> requireNonNullElse(size.apply(each.fact), 0L);
        if (weight.applyAsLong(next) > 0) {
            largest.add(next);
            largest.sort(Comparator.comparingLong(weight).reversed());
            largest.subList(Math.min(KEPT, largest.size()), largest.size()).clear();
        }
    }

    private static @Nullable In<Long> larger(@Nullable In<Long> known, long sqlId, @Nullable Number size) {
        return size == null || (known != null && known.fact >= size.longValue())
                ? known
                : new In<>(sqlId, size.longValue());
    }
}
