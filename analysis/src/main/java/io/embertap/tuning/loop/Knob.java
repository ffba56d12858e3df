package io.embertap.tuning.loop;

import static io.embertap.driver.config.Sizes.GIB;
import static io.embertap.driver.config.Sizes.MIB;

import io.embertap.driver.app.Platform;
import io.embertap.driver.app.ProcessSizes;
import io.embertap.driver.config.Sizes;
import io.embertap.driver.config.SparkSettings;
import io.embertap.protocol.Strings;
import io.embertap.tuning.rule.ExecutorCount;
import io.embertap.tuning.rule.Keys;
import io.embertap.tuning.rule.TaskSizes;
import java.math.BigDecimal;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The only properties that the loop sets. Each is a number or a switch, so none can name code, a path or a host. */
public enum Knob {
    EXECUTOR_HEAP(Keys.EXECUTOR_MEMORY, Kind.HEAP, GIB),
    DRIVER_HEAP(Keys.DRIVER_MEMORY, Kind.HEAP, GIB),
    EXECUTOR_OVERHEAD("spark.executor.memoryOverhead", Kind.POOL, 0),
    DRIVER_OVERHEAD("spark.driver.memoryOverhead", Kind.POOL, 0),
    OFF_HEAP(Keys.OFF_HEAP_SIZE, Kind.POOL, 0),
    PYTHON(Keys.PYTHON_MEMORY, Kind.POOL, 0),
    RESULT_SIZE(Keys.MAX_RESULT_SIZE, Kind.POOL, GIB),
    TASK_CPUS(Keys.TASK_CPUS, Kind.NUMBER, 1, 0.1, 8),
    EXECUTOR_CORES(Keys.EXECUTOR_CORES, Kind.COUNT, 1, 1, 64),
    EXECUTORS(ExecutorCount.INSTANCES, Kind.EXECUTORS, Double.MAX_VALUE),
    TOTAL_CORES(ExecutorCount.CORES, Kind.EXECUTORS, Double.MAX_VALUE),
    MAX_EXECUTORS(ExecutorCount.MAX, Kind.EXECUTORS, Double.MAX_VALUE),
    MIN_EXECUTORS(ExecutorCount.MIN, Kind.EXECUTORS, Double.MAX_VALUE),
    INITIAL_EXECUTORS(ExecutorCount.INITIAL, Kind.EXECUTORS, Double.MAX_VALUE),
    DYNAMIC(ExecutorCount.DYNAMIC),
    TRACKING(ExecutorCount.TRACKING),
    IDLE_TIMEOUT(ExecutorCount.IDLE_TIMEOUT, Kind.SECONDS, 60, 60, 3600),
    PARTITIONS(Keys.SHUFFLE_PARTITIONS, Kind.PARTITIONS, 200),
    INITIAL_PARTITIONS(Keys.INITIAL_PARTITIONS, Kind.PARTITIONS, 0),
    PARALLELISM(Keys.DEFAULT_PARALLELISM, Kind.PARTITIONS, 0),
    FILE_PARTITIONS(Keys.MIN_FILE_PARTITIONS, Kind.PARTITIONS, 0),
    SPLIT(Keys.MAX_PARTITION_BYTES, Kind.SIZE, 128 * MIB, TaskSizes.LEAST_BYTES, GIB),
    OPEN_COST(Keys.OPEN_COST, Kind.SIZE, 4 * MIB, 4 * MIB, 128 * MIB),
    ADVISORY_SIZE(Keys.ADVISORY_SIZE, Kind.SIZE, 64 * MIB, TaskSizes.LEAST_BYTES, GIB),
    MIN_PARTITION_SIZE(Keys.MIN_PARTITION_SIZE, Kind.SIZE, MIB, 1024, 64 * MIB),
    SKEW_THRESHOLD(Keys.SKEW_THRESHOLD, Kind.SIZE, 256 * MIB, TaskSizes.LEAST_BYTES, GIB),
    BROADCAST(Keys.BROADCAST_THRESHOLD, Kind.SIZE, 10 * MIB, 10 * MIB, 512 * MIB),
    ADAPTIVE_BROADCAST(Keys.ADAPTIVE_BROADCAST_THRESHOLD, Kind.SIZE, 0, 10 * MIB, 512 * MIB),
    BROADCAST_TIMEOUT(Keys.BROADCAST_TIMEOUT, Kind.SECONDS, 300, 300, 3600),
    ADAPTIVE(Keys.ADAPTIVE),
    PARALLELISM_FIRST(Keys.PARALLELISM_FIRST),
    SKEW_JOIN(Keys.SKEW_JOIN),
    FORCE_SKEW_JOIN(Keys.FORCE_SKEW_JOIN);

    /** The operator bounds the first four. */
    enum Kind {
        HEAP,
        POOL,
        EXECUTORS,
        PARTITIONS,
        SIZE,
        COUNT,
        NUMBER,
        SECONDS,
        SWITCH
    }

    /** The loop does not set these, but what it has learnt of a job depends on them. */
    private static final Pattern ALSO_SIZING =
            Pattern.compile("spark\\.memory\\..*|.*\\.memoryOverheadFactor|spark\\.executor\\.resource\\.gpu\\.amount");

    private static final Map<String, Knob> BY_PROPERTY =
            Stream.of(values()).collect(Collectors.toMap(knob -> knob.property, knob -> knob));

    public final String property;
    final Kind kind;
    final double least;
    final double most;
    private final double unset;

    Knob(String property) {
        this(property, Kind.SWITCH, 0, 1, 1);
    }

    Knob(String property, Kind kind, double unset) {
        this(property, kind, unset, 1, Double.MAX_VALUE);
    }

    Knob(String property, Kind kind, double unset, double least, double most) {
        this.property = property;
        this.kind = kind;
        this.unset = unset;
        this.least = least;
        this.most = most;
    }

    public static Optional<Knob> of(String property) {
        return Optional.ofNullable(BY_PROPERTY.get(property));
    }

    /** Those of a job's settings that size it. A change in them is a new start for the loop. */
    public static Map<String, String> sizing(Map<String, String> settings) {
        Map<String, String> sizing = new TreeMap<>(settings);
        sizing.keySet()
                .removeIf(key -> !BY_PROPERTY.containsKey(key)
                        && !ALSO_SIZING.matcher(key).matches());
        sizing.replaceAll((key, value) -> Strings.clip(value.strip(), 40));
        return sizing;
    }

    /** Whether it can put rows into other partitions. The number of executors can, since Spark splits files by the cores that it has. */
    private boolean movesRows() {
        return kind != Kind.HEAP && kind != Kind.POOL && this != TASK_CPUS && this != BROADCAST_TIMEOUT;
    }

    static boolean moveRows(Map<String, String> settings) {
        return settings.keySet().stream().flatMap(key -> of(key).stream()).anyMatch(Knob::movesRows);
    }

    /** Its value in bytes, seconds or units, or NaN if it is none, as "auto" is. */
    double parse(String text) {
        SparkSettings one = new SparkSettings(Map.of(property, text));
        double value = switch (kind) {
            case HEAP, POOL -> one.bytes(property, this == OFF_HEAP || this == RESULT_SIZE ? 1 : MIB, -2);
            case SIZE -> text.matches("-1b?") ? -1 : one.bytes(property, 1, -2);
            case EXECUTORS, PARTITIONS, COUNT -> one.number(property, -2);
            case NUMBER -> one.fraction(property, -2);
            case SECONDS -> one.millis(property, TimeUnit.SECONDS, -2000) / 1000.0;
            case SWITCH -> text.equalsIgnoreCase("true") ? 1 : text.equalsIgnoreCase("false") ? 0 : -2;
        };
        return value < -1 ? Double.NaN : value;
    }

    String format(double value) {
        return switch (kind) {
            case HEAP, POOL -> Sizes.format((long) value / MIB * MIB);
            case SIZE -> Sizes.format((long) value);
            case EXECUTORS, PARTITIONS, COUNT -> String.valueOf((long) value);
            case NUMBER -> BigDecimal.valueOf(value).stripTrailingZeros().toPlainString();
            case SECONDS -> (long) value + "s";
            case SWITCH -> String.valueOf(value == 1);
        };
    }

    /** What it is under some settings, or by default. */
    double in(Map<String, String> settings) {
        String text = settings.get(property);
        if (text == null && (this == EXECUTOR_OVERHEAD || this == DRIVER_OVERHEAD)) {
            String role = this == DRIVER_OVERHEAD ? "driver" : "executor";
            SparkSettings all = new SparkSettings(settings);
            return (double) ProcessSizes.overhead(all, Platform.ONPREM, role, ProcessSizes.heap(all, role));
        }
        return text == null ? unset : parse(text);
    }
}
