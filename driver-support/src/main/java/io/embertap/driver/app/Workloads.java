package io.embertap.driver.app;

import io.embertap.driver.config.ListenerKeys;
import io.embertap.driver.config.SparkSettings;
import io.embertap.driver.text.Scrubber;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds the name that stays the same from one run of a job to the next. */
public final class Workloads {
    private static final String OPERATOR_LABEL = "spark.kubernetes.driver.label.sparkoperator.k8s.io/";
    private static final Pattern DATABRICKS_JOB = Pattern.compile("\"key\":\"RunName\",\"value\":\"([^\"]+)\"");
    private static final Pattern RUN_ID_OR_DATE = Pattern.compile("(?i)(?<![a-z0-9])(?:"
            + "[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"
            + "|\\d{4}[-/_.]?\\d{2}[-/_.]?\\d{2}(?:[T _-]?\\d{2}(?:[:_-]?\\d{2}){0,2}(?:\\.\\d+)?(?:Z|\\+\\d{2}:?\\d{2})?)?"
            + "|\\d{5,}|(?=[a-f]*\\d)[0-9a-f]{8,})(?![a-z0-9])");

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

    static String of(SparkSettings settings, Scrubber scrubber) {
        String named =
                settings.text(ListenerKeys.WORKLOAD.key, "spark.glue.JOB_NAME", OPERATOR_LABEL + "scheduled-app-name");
        if (named != null) {
            return scrubber.name(named);
        }
        Matcher job = DATABRICKS_JOB.matcher(settings.textOr("spark.databricks.clusterUsageTags.clusterAllTags", ""));
        String name = job.find() ? job.group(1) : settings.text(OPERATOR_LABEL + "app-name", "spark.app.name");
        if (name == null) {
            return "unnamed";
        }
        // Scrubbed first, since a secret that has lost its digits would no longer be known.
        String stable = RUN_ID_OR_DATE
                .matcher(scrubber.name(name))
                .replaceAll("")
                .replaceAll("\\(\\)|\\[]", "")
                .replaceAll("([-_. :/#])[-_. :/#]+", "$1")
                .replaceAll("^[-_. :/#]|[-_. :/#]$", "");
        return stable.isEmpty() ? "unnamed" : stable;
    }
}
