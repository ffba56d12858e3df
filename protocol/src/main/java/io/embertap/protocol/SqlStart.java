package io.embertap.protocol;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A SQL or DataFrame execution began. */
public final class SqlStart implements Event {
    public long time;
    public long sqlId;

    @Text(Text.Kind.DESCRIPTION)
    public @Nullable String description;

    /** The file and line that started it, if the JVM's stack shows them. */
    @Text(Text.Kind.DESCRIPTION)
    public @Nullable String callSite;

    /** The allow-listed settings in which the session differs from the app. */
    @Text(Text.Kind.SETTINGS)
    public Map<String, String> settings = new TreeMap<>();

    /** The physical plan as first made, parents before their children. */
    public List<Operator> plan = new ArrayList<>();

    public boolean planTruncated;

    /** One node of a plan. */
    public static final class Operator {
        @Text(Text.Kind.OPERATOR)
        public String name = "";

        public int depth;

        /** Spark's one-line description. Plans print literals bare, so it is sent only when text is unmasked. */
        @Text(Text.Kind.PROSE)
        public @Nullable String detail;
    }
}
