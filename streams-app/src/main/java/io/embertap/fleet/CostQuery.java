package io.embertap.fleet;

import io.embertap.cost.Account;
import io.embertap.cost.DayUsage;
import io.embertap.profile.HeldByDay;
import java.util.List;
import java.util.Map;

/**
 * Which costs to sum, and by what.
 *
 * @param by {@code workload}, {@code cluster} or {@code label.NAME}
 * @param firstDay since 1970, and included, as the last is
 * @param cluster empty for all
 * @param labels each as {@code name=value}
 */
public record CostQuery(String by, int firstDay, int lastDay, String cluster, List<String> labels) {
    public static final String WORKLOAD = "workload";
    public static final String CLUSTER = "cluster";
    public static final String LABEL = "label.";

    public static boolean isGrouping(String by) {
        return by.equals(WORKLOAD) || by.equals(CLUSTER) || (by.startsWith(LABEL) && by.length() > LABEL.length());
    }

    /** So many days, today included. */
    public static CostQuery recent(String by, int days, long now) {
        int today = HeldByDay.dayOf(now);
        return new CostQuery(by, today - days + 1, today, "", List.of());
    }

    String keyOf(Account account) {
        return switch (by) {
            case WORKLOAD -> account.workload();
            case CLUSTER -> account.cluster();
            default -> account.labels().getOrDefault(by.substring(LABEL.length()), "");
        };
    }

    boolean admits(Account account) {
        return admits(account.cluster(), account.labels());
    }

    boolean admits(String itsCluster, Map<String, String> itsLabels) {
        return (cluster.isEmpty() || cluster.equals(itsCluster)) && Owners.hasAll(itsLabels, labels);
    }

    boolean covers(DayUsage day) {
        return day.day() >= firstDay && day.day() <= lastDay;
    }
}
