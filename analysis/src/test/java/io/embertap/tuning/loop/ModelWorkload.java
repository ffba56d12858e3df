package io.embertap.tuning.loop;

import static io.embertap.driver.config.Sizes.GIB;
import static io.embertap.driver.config.Sizes.MIB;

import io.embertap.analysis.AnalysisSettings;
import io.embertap.api.TuningDetail;
import io.embertap.driver.cause.FailureCause;
import io.embertap.driver.config.Sizes;
import io.embertap.finding.AffectedApp;
import io.embertap.finding.Recommendation;
import io.embertap.protocol.RunOutcome;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A made-up workload under the real loop. Its run is a function of its settings, so a test knows what each change is worth. */
final class ModelWorkload {
    static final String HEAP = "spark.executor.memory";
    static final String PARTITIONS = "spark.sql.shuffle.partitions";

    final TuningHistory history = new TuningHistory();
    final Map<String, String> own = new TreeMap<>(Map.of(HEAP, "4g", PARTITIONS, "200"));
    Bounds bounds = AnalysisSettings.DEFAULTS.tuning();

    /** What the job's code sets, over any other value. */
    final Map<String, String> inCode = new TreeMap<>();

    double input = 1;
    long heapNeeded = GIB;
    ToDoubleFunction<Map<String, String>> seconds = settings -> 100;
    Function<Map<String, String>, List<Recommendation>> rules = settings -> List.of();
    boolean wrong;
    boolean samples;
    boolean stoppedAtWork = true;
    Observation last;
    private int runs;

    static Recommendation advice(String rule, String property, Object value) {
        return new Recommendation(property, null, value.toString(), "Because.", Map.of(), rule, null, null);
    }

    static long heapOf(Map<String, String> settings) {
        return Sizes.parseBytes(settings.get(HEAP), 1);
    }

    /** What the API would give. */
    Map<String, String> next() {
        return last == null
                ? Map.of()
                : TuningDetail.of(WorkloadTuning.of(history, last), bounds).settings();
    }

    List<Step.Verdict> verdicts() {
        return history.steps.stream().map(Step::verdict).toList();
    }

    ModelWorkload run(int times) {
        IntStream.range(0, times).forEach(time -> run(next(), null));
        return this;
    }

    /** It fails of the cause, if it is given one, or else of too small a heap. */
    void run(Map<String, String> applied, FailureCause trouble) {
        Map<String, String> settings = new TreeMap<>(own);
        settings.putAll(applied);
        settings.putAll(inCode);
        long heap = heapOf(settings);
        long peak = (long) (heapNeeded * input);
        FailureCause cause = trouble == null && heap < peak ? FailureCause.EXECUTOR_HEAP : trouble;
        List<Recommendation> advice = cause == FailureCause.EXECUTOR_HEAP
                ? List.of(new Recommendation(
                        HEAP, null, Sizes.format(2 * heap), "Full.", Map.of(), "heap_exhausted", null, true))
                : cause == null ? rules.apply(settings) : List.of();
        long millis = (long) (1000 * seconds.applyAsDouble(settings) * input);
        boolean started = cause != FailureCause.NEVER_STARTED;
        last = new Observation(
                new AffectedApp("run-" + ++runs, "app", "prod", Map.of(), List.of()),
                "etl",
                null,
                applied,
                started ? settings : null,
                Set.of(),
                cause == null
                        ? RunOutcome.SUCCEEDED
                        : cause == FailureCause.STOPPED ? RunOutcome.KILLED : RunOutcome.FAILED,
                cause == null ? null : cause.id(),
                true,
                cause == null,
                wrong,
                cause == null || (cause == FailureCause.STOPPED && stoppedAtWork),
                samples,
                new Sample(
                        (long) (input * GIB),
                        (long) (input * 1e6),
                        millis,
                        4 * millis,
                        heap / MIB * millis / 1000,
                        Map.of(HEAP, peak),
                        advice.stream()
                                .collect(Collectors.toMap(Recommendation::property, Recommendation::recommended))),
                advice);
        Tuner.accept(history, bounds, last, runs * 86_400_000L);
    }
}
