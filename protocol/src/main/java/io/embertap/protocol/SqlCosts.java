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

    /** Times are summed over tasks. They can overlap, as a block of generated code includes the scan that feeds it. */
    public static final class Operator {
        public String name = "";

        /** The operators that a block of generated code stands for. */
        public @Nullable List<String> includes;

        public long timeMs;
        public @Nullable Long rows;
    }

    /** One scan or write. */
    public static final class DataSource {
        public boolean written;
        public @Nullable String format;
        public @Nullable String location;
        public @Nullable Long rows;
        public @Nullable Long bytes;
        public @Nullable Long files;
    }
}
