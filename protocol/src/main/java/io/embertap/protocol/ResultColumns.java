package io.embertap.protocol;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Which columns of a result were digested, when some may rightly differ and were left out. */
public final class ResultColumns {
    public static final int MAX_LISTED = 12;

    public int compared;
    public int omitted;

    /** The first {@link #MAX_LISTED} of each sort. */
    public List<Column> listed = new ArrayList<>();

    /** One column of the result. */
    public static final class Column {
        /** From 1. */
        public int position;

        /** Absent if Spark may have made it from a value. */
        @Text(Text.Kind.DESCRIPTION)
        public @Nullable String name;

        /** Why it was left out, if it was: a {@link ResultGap}. */
        @Text(Text.Kind.ID)
        public @Nullable String unchecked;
    }
}
