package io.embertap.driver.app;

import io.embertap.driver.config.ListenerKeys;
import io.embertap.driver.config.SparkSettings;
import io.embertap.driver.text.Scrubber;
import io.embertap.protocol.AppInfo;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds the name that stays the same from one run of a job to the next. */
public final class Workloads {
    private static final String OPERATOR_LABEL = "spark.kubernetes.driver.label.sparkoperator.k8s.io/";
    private static final Pattern DATABRICKS_JOB = Pattern.compile("\"key\":\"RunName\",\"value\":\"([^\"]+)\"");
    private static final Pattern RUN_ID_OR_DATE = Pattern.compile("(?i)(?<![a-z0-9])(?:"
            + "[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"
            + "|\\d{4}[-/_.]?\\d{2}[-/_.]?\\d{2}(?:[T _-]?\\d{2}(?:[:_-]?\\d{2}){0,2}(?:\\.\\d+)?(?:Z|\\+\\d{2}:?\\d{2})?)?"
            + "|\\d{5,}|(?=[a-f]*\\d)[0-9a-f]{8,})(?![a-z0-9])");

    /** A key with a time as its value, a date with its hour, a time of day, or a month. */
    private static final Pattern TIME = Pattern.compile("(?i)(?<![a-z0-9])(?:"
            + "(?:[a-z]{1,20}_)?(?:dt|ds|ts|date|day|time|hour|hr|hh|minute|min|week|month|year|batch|run|run_id|attempt|try)"
            + "=(?:\\d[\\dT:.Z+-]*(?![a-z]),?|(?=[ /]|$))"
            + "|\\d{4}-\\d{2}-\\d{2}[:/.]\\d{2}(?::\\d{2}){0,2}(?![a-z0-9])"
            + "|(?<!\\d{4}-\\d{2}-\\d{2} |[:+])\\d{2}:\\d{2}(?::\\d{2})?(?![a-z0-9])"
            + "|20\\d{2}[-/_.](?:0[1-9]|1[0-2])(?![-/_.]?\\d|[a-z]))");
    /** Kubernetes adds five characters with no vowel, unlike all but a few words. Airflow adds eight of any kind. */
    private static final Pattern RANDOM_SUFFIX = Pattern.compile(
            "(?<=\\w)-(?:(?!https|tpcds|rdbms|\\w{2}sql|\\w*ftp|\\w{1,2}\\d{3,}$|\\w*v\\d+$|\\w*q\\d+$)[bcdfghjklmnpqrstvwxz24-9]{5}"
                    + "|(?=[a-z]*\\d+[a-z]+\\d+[a-z]|[a-z]+\\d+[a-z]+\\d)(?!\\w*v\\d+$)[a-z0-9]{8})$");

    private static final Pattern SHELL = Pattern.compile(
            "(?i)(py)?spark[ -]?shell|sparkr|databricks shell|.*(thrift|connect) .*server|livy-session.*|zeppelin.*");

    private Workloads() {}

    /** Whether it is the default name of a session that people type into. */
    public static boolean isShell(String workload) {
        return SHELL.matcher(workload).matches();
    }

    /** Whether the runs that go by this name have nothing in common. */
    public static boolean isAnonymous(String workload) {
        return isShell(workload) || workload.matches("(?i)unnamed|sparksql.*");
    }

    /**
     * The workload that the service files an app under. It takes out more of a name than the listener does, whose own
     * workload is also part of stored result keys.
     */
    public static String of(AppInfo app) {
        boolean fromName = app.workload.equals(withoutDatesAndIds(app.name));
        if (app.workloadGiven == null ? !fromName : app.workloadGiven) {
            return app.workload;
        }
        String name = fromName ? app.name : app.workload;
        return withoutDatesAndIds(
                RANDOM_SUFFIX.matcher(TIME.matcher(name).replaceAll("")).replaceFirst(""));
    }

    static @Nullable String given(SparkSettings settings) {
        return settings.text(ListenerKeys.WORKLOAD.key, "spark.glue.JOB_NAME", OPERATOR_LABEL + "scheduled-app-name");
    }

    static String of(SparkSettings settings, Scrubber scrubber) {
        String named = given(settings);
        if (named != null) {
            return scrubber.name(named);
        }
        Matcher job = DATABRICKS_JOB.matcher(settings.textOr("spark.databricks.clusterUsageTags.clusterAllTags", ""));
        String name = job.find() ? job.group(1) : settings.text(OPERATOR_LABEL + "app-name", "spark.app.name");
        if (name == null) {
            return "unnamed";
        }
        // Scrubbed first, since a secret that has lost its digits would no longer be known.
        return withoutDatesAndIds(scrubber.name(name));
    }

    private static String withoutDatesAndIds(String name) {
        String stable = RUN_ID_OR_DATE
                .matcher(name)
                .replaceAll("")
                .replaceAll("\\(\\)|\\[]", "")
                .replaceAll("([-_. :/#])[-_. :/#]+", "$1")
                .replaceAll("^[-_. :/#]|[-_. :/#]$", "");
        return stable.isEmpty() ? "unnamed" : stable;
    }
}
