package io.embertap.protocol;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One attempt of a stage was submitted. */
public final class StageStart implements Event {
    /** Among the parts of a stage whose tasks must all run at once. */
    public static final String BARRIER = "Barrier";

    private static final Pattern RDD_CLASS = Pattern.compile("[A-Z][A-Za-z]{1,60}RDD\\d?");
    private static final int MAX_PART_LENGTH = 80;
    private static final List<String> PARTITION_SENSITIVE = Arrays.asList(
            "sample", "sampleByKey", "sampleByKeyExact", "takeSample", "randomSplit", "zipWithUniqueId", "glom");

    public @Nullable Long time;
    public int stageId;
    public int attemptId;
    public int numTasks;

    @Text(Text.Kind.DESCRIPTION)
    public @Nullable String name;

    public List<Integer> parentIds = new ArrayList<>();
    public @Nullable Long sqlId;

    /** The shuffle that this stage writes, if any. */
    public @Nullable Integer shuffleId;

    public int resourceProfileId;

    /** Present if it has an RDD operation whose result changes with the way that its rows are partitioned. */
    public @Nullable Boolean partitionSensitive;

    /** The kinds of RDD and the operators that the stage is made of, such as {@code FileScanRDD}. */
    @Text(Text.Kind.OPERATOR)
    public List<String> parts = new ArrayList<>();

    public void addRdd(String rddName, @Nullable String operator, boolean barrier) {
        if (barrier) {
            parts.add(BARRIER);
        }
        // An RDD goes by its class's name until someone names it after a path or a plan.
        if (RDD_CLASS.matcher(rddName).matches()) {
            parts.add(rddName);
        }
        if (operator != null) {
            parts.add(Strings.clip(operator, MAX_PART_LENGTH));
            if (PARTITION_SENSITIVE.contains(operator)) {
                partitionSensitive = true;
            }
        }
    }
}
