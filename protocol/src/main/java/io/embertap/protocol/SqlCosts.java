package io.embertap.protocol;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Where a SQL execution's time went and what data it touched, by the metrics of its final plan. */
public final class SqlCosts implements Event {
    public long sqlId;

    /** The costliest first. */
    public List<Operator> operators = new ArrayList<>();

    public List<DataSource> dataSources = new ArrayList<>();

    /** Those with the most output rows first. */
    public List<Join> joins = new ArrayList<>();

    /** In a plan that runs partly on a GPU, the kinds of operator that stayed on the CPU. */
    @Text(Text.Kind.OPERATOR)
    public List<String> cpuFallbacks = new ArrayList<>();

    /** The final plan, parents before their children, less the nodes that only wrap others. */
    public List<Node> plan = new ArrayList<>();

    public boolean planTruncated;

    /** The size in memory of the largest broadcast. */
    public @Nullable Long broadcastBytes;

    /** The size in memory of the largest shuffle. */
    public @Nullable Long exchangeBytes;

    /** The length of the longest filter's text. */
    public @Nullable Integer filterLength;

    /** Times are summed over tasks. They can overlap, as a block of generated code includes the scan that feeds it. */
    public static final class Operator {
        @Text(Text.Kind.OPERATOR)
        public String name = "";

        /** The operators that a block of generated code stands for. */
        @Text(Text.Kind.OPERATOR)
        public @Nullable List<String> includes;

        public long timeMs;
        public @Nullable Long rows;
    }

    /** One operator of the final plan. */
    public static final class Node {
        @Text(Text.Kind.OPERATOR)
        public String name = "";

        public int depth;

        /** What a scan reads, or a write writes. */
        @Text(Text.Kind.PATH)
        public @Nullable String location;

        /** The Python functions that it calls. */
        @Text(Text.Kind.NAME)
        public @Nullable List<String> functions;

        /** The stages in which it was measured. Those of an exchange are the ones that wrote it. */
        public List<Integer> stageIds = new ArrayList<>();

        /** By its own timers, summed over tasks. Most operators of generated code have none. */
        public @Nullable Long timeMs;

        public @Nullable Long rows;
        public @Nullable Long bytes;
        public @Nullable Long spillBytes;
    }

    /** One scan or write. */
    public static final class DataSource {
        public boolean written;

        @Text(Text.Kind.NAME)
        public @Nullable String format;

        @Text(Text.Kind.PATH)
        public @Nullable String location;

        public @Nullable Long rows;
        public @Nullable Long bytes;
        public @Nullable Long files;

        /** The directories of a partitioned table that were read or written. */
        public @Nullable Long partitions;

        /** Whether a scan of a partitioned table had a filter on its partitions. */
        public @Nullable Boolean pruned;
    }

    /** One join. */
    public static final class Join {
        @Text(Text.Kind.OPERATOR)
        public String name = "";

        public @Nullable Long rows;
        public Side left = new Side();
        public Side right = new Side();
    }

    /** One input of a join. */
    public static final class Side {
        public @Nullable Long rows;

        /** Its size in memory, if it was shuffled or broadcast. */
        public @Nullable Long bytes;

        /** The size of the files below it, from which Spark guesses its size before it runs. */
        public @Nullable Long fileBytes;

        /** Whether the join's type lets Spark broadcast this side. */
        public boolean broadcastable;
    }
}
