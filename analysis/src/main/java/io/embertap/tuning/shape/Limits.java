package io.embertap.tuning.shape;

import static io.embertap.driver.config.Sizes.GIB;
import static io.embertap.driver.config.Sizes.MIB;
import static java.util.Objects.requireNonNullElse;

import io.embertap.driver.app.Platform;
import io.embertap.profile.Machine;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What a platform lets an app set. */
public final class Limits {
    public static final long UNKNOWN = Long.MAX_VALUE;

    private static final String COUNTS = "spark\\.(executor\\.(instances|cores)|cores\\.max|dynamicAllocation\\..*)";
    private static final String GPUS = "spark\\.executor\\.resource\\..*";
    private static final String OVERHEADS = "spark\\.(executor|driver)\\.memoryOverhead";
    private static final Pattern LOCAL = Pattern.compile(
            String.join("|", COUNTS, OVERHEADS, "spark\\.(executor\\..*|task\\.resource\\..*|locality\\.wait)"));

    /** The node type and the number of workers decide these. */
    private static final Pattern DATABRICKS =
            Pattern.compile(String.join("|", COUNTS, GPUS, OVERHEADS, "spark\\.driver\\.memory"));

    private static final Pattern GLUE =
            Pattern.compile(String.join("|", COUNTS, GPUS, OVERHEADS, "spark\\.(executor|driver)\\.memory"));

    /** Cores come in a few fixed sizes, each with its own range of memory. */
    private static final Pattern SERVERLESS = Pattern.compile(GPUS + "|spark\\.executor\\.cores");

    /** Dataproc Serverless fails an app that sets one of these. */
    private static final Pattern YARN_AND_SHUFFLE = Pattern.compile("spark\\.(yarn|shuffle)\\..*");

    private final Shape shape;

    public Limits(Shape shape) {
        this.shape = shape;
    }

    public boolean forbids(String property) {
        List<Pattern> fixed = switch (shape.platform()) {
            case DATABRICKS, DATABRICKS_AWS, DATABRICKS_AZURE -> List.of(DATABRICKS);
            case GLUE -> List.of(GLUE);
            case EMR_SERVERLESS -> List.of(SERVERLESS);
            case DATAPROC_SERVERLESS -> List.of(SERVERLESS, YARN_AND_SHUFFLE);
            case ONPREM, KUBERNETES, SPARK_OPERATOR, EMR, EMR_EKS, DATAPROC, DATAPROC_GKE -> List.of();
        };
        return (shape.local() && LOCAL.matcher(property).matches())
                || fixed.stream().anyMatch(keys -> keys.matcher(property).matches());
    }

    /** Databricks gives an executor the largest heap that its node allows. */
    public boolean heapMayGrow() {
        return !shape.platform().isDatabricks();
    }

    public int leastExecutors() {
        return shape.platform() == Platform.DATAPROC_SERVERLESS ? 2 : 1;
    }

    /** The least heap and overhead that a process of so many cores may have. */
    public long leastMemory(int cores) {
        return memoryRange(cores).map(Range::least).orElse(0L);
    }

    /** The most memory that one process can have on a machine, or {@link #UNKNOWN}. */
    public long mostMemory(@Nullable Machine machine, int cores) {
        long onMachine = machine == null
                ? UNKNOWN
                : requireNonNullElse(machine.containerBytes(), (long)
                        (machine.memoryBytes() * (1 - shape.platform().reservedMemory)));
        return memoryRange(cores).map(Range::most).orElse(onMachine);
    }

    private record Range(long least, long most) {}

    /** Empty where the machine, and not the platform, sets the limit. */
    private Optional<Range> memoryRange(int cores) {
        return switch (shape.platform()) {
            case EMR_SERVERLESS ->
                Optional.of(new Range(2 * GIB * cores, cores <= 2 ? 8 * GIB * cores : 15 * GIB * cores / 2));
            case DATAPROC_SERVERLESS -> Optional.of(new Range(GIB * cores, 7424 * MIB * cores));
            case ONPREM,
                    KUBERNETES,
                    SPARK_OPERATOR,
                    EMR,
                    EMR_EKS,
                    GLUE,
                    DATAPROC,
                    DATAPROC_GKE,
                    DATABRICKS,
                    DATABRICKS_AWS,
                    DATABRICKS_AZURE -> Optional.empty();
        };
    }
}
