package io.embertap.profile;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.embertap.protocol.SqlCosts;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What people know a query by. */
public final class QueryTitle {
    /** PySpark tells the JVM its line for only a few actions. The others are named after the bridge between the two. */
    private static final Pattern NAMELESS =
            Pattern.compile("(?:(\\S+) at (?:\\w*Accessor\\w*\\.java|<unknown>|Unknown Source):\\d+)?");

    private QueryTitle() {}

    /** Its description, or where that says nothing, what it wrote or read. */
    public static String of(@Nullable String description, List<SqlCosts.DataSource> dataSources) {
        Matcher nameless = NAMELESS.matcher(requireNonNullElse(description, ""));
        if (!nameless.matches()) {
            return requireNonNull(description);
        }
        String action = requireNonNullElse(nameless.group(1), "query");
        return dataSources.stream()
                .filter(source -> source.location != null)
                .max(Comparator.comparing((SqlCosts.DataSource source) -> source.written)
                        .thenComparingLong(source -> requireNonNullElse(source.bytes, 0L)))
                .map(source ->
                        (source.written ? "write to " : action + " of ") + shortPath(requireNonNull(source.location)))
                .orElse(action);
    }

    /** The last two parts of a path, which are what tells it from its neighbours. */
    public static String shortPath(String location) {
        return location.replaceFirst("^.*/(?=[^/]+/[^/]+/?$)", "…/");
    }
}
