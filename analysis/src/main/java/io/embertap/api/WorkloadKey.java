package io.embertap.api;

import io.embertap.cost.Account;
import io.embertap.finding.AffectedApp;
import io.embertap.protocol.Strings;
import io.embertap.tuning.loop.WorkloadTuning;

/**
 * What the runs of one workload share.
 *
 * @param scope the namespace or queue, or nothing
 */
public record WorkloadKey(String cluster, String scope, String name) {
    private static final int MAX_SLUG = 40;

    public static WorkloadKey of(AppSummary run) {
        return new WorkloadKey(run.cluster(), AffectedApp.scopeOf(run.labels()), run.workload());
    }

    public static WorkloadKey of(Account account) {
        return new WorkloadKey(account.cluster(), AffectedApp.scopeOf(account.labels()), account.workload());
    }

    public static WorkloadKey of(WorkloadTuning tuning) {
        return new WorkloadKey(tuning.cluster(), AffectedApp.scopeOf(tuning.labels()), tuning.name());
    }

    public boolean covers(AppSummary run) {
        return name.equals(run.workload()) && equals(of(run));
    }

    /** Safe in an address. */
    public String id() {
        String digest = Account.digest(cluster + "\n" + scope + "\n" + name).substring(4);
        return (Strings.clip(name, MAX_SLUG) + "-" + digest)
                .replaceAll("[^A-Za-z0-9]+", "-")
                .replaceFirst("^-", "");
    }
}
