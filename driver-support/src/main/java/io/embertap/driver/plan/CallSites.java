package io.embertap.driver.plan;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds the line of the job's code that started a query, which a job description hides. */
public final class CallSites {
    /** Spark's long form starts with its own method that was called, and goes on with the caller. */
    private static final Pattern LONG_FORM = Pattern.compile(
            "[\\w.$/]{0,300}\\.([\\w$]{1,100})\\([^\\n]{0,200}\\)\\n(?!(?:java|jdk|sun|scala|py4j|org\\.apache\\.spark)\\.)"
                    + "[\\w.$/<>]{1,300}\\(([\\w$-]{1,100}\\.(?:scala|java|kt):\\d{1,9})\\)");

    private CallSites() {}

    /** Returns the short form, such as {@code count at Report.scala:42}. */
    public static @Nullable String of(@Nullable String longForm) {
        Matcher site = LONG_FORM.matcher(longForm == null ? "" : longForm);
        return site.lookingAt() ? site.group(1) + " at " + site.group(2) : null;
    }
}
