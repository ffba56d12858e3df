package io.embertap.fleet;

import io.embertap.api.TuningDetail;
import io.embertap.tuning.loop.Bounds;
import io.embertap.tuning.loop.WorkloadTuning;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The records of the tuning topic. */
public final class Tunings {
    private static final int MAX_MATCHES = 20;

    private final Map<String, WorkloadTuning> byKey = new ConcurrentHashMap<>();
    private final Bounds bounds;

    Tunings(Bounds bounds) {
        this.bounds = bounds;
    }

    public void set(String key, @Nullable WorkloadTuning tuning) {
        if (tuning == null) {
            byKey.remove(key);
        } else {
            byKey.put(key, tuning);
        }
    }

    public List<TuningDetail> find(Predicate<WorkloadTuning> filter) {
        return byKey.values().stream()
                .filter(filter)
                .sorted(Comparator.comparing(WorkloadTuning::cluster).thenComparing(WorkloadTuning::name))
                .limit(MAX_MATCHES)
                .map(tuning -> TuningDetail.of(tuning, bounds))
                .toList();
    }

    /** Null if no tuned run falls under the query. */
    @Nullable
    Double savedCoreHours(CostQuery query) {
        return byKey.values().stream()
                .filter(tuning -> query.admits(tuning.cluster(), tuning.labels()))
                .map(tuning -> tuning.savedCoreHours(query.firstDay(), query.lastDay()))
                .filter(hours -> hours != 0)
                .reduce(Double::sum)
                .orElse(null);
    }
}
