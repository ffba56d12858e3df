package io.embertap.analysis;

import static java.util.Objects.requireNonNull;

import io.embertap.analysis.aggregate.BatchAggregator;
import io.embertap.analysis.aggregate.RunTables;
import io.embertap.analysis.aggregate.StoredProfile;
import io.embertap.analysis.store.MemoryStore;
import io.embertap.analysis.store.Store;
import io.embertap.analysis.store.Transaction;
import io.embertap.driver.app.Platform;
import io.embertap.finding.Finding;
import io.embertap.profile.ClusterDescription;
import io.embertap.profile.RunProfile;
import io.embertap.protocol.Batch;
import io.embertap.protocol.Event;
import io.embertap.protocol.RunKey;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The service's analysis of one run, done in memory and judged once, as of the run's own end. */
public final class LogAnalysis {
    private final MemoryStore store = new MemoryStore();
    private final ClusterDescription cluster;
    private final Store workloads;
    private @Nullable RunProfile run;
    private long sequence;
    private @Nullable Outcome judged;

    /** A finished analysis. */
    public record Result(StoredProfile profile, List<Finding> findings, List<RuntimeException> faults) {}

    /** The analyses of one command share a store of workloads, so that each run is compared with those before it. */
    public LogAnalysis(ClusterDescription cluster, Store workloads) {
        this.cluster = cluster;
        this.workloads = workloads;
    }

    public void accept(RunKey key, List<Event> events) {
        Transaction rows = new Transaction(store);
        if (run == null) {
            // The first batch makes the run, and is left empty so that it can drop nothing.
            run = BatchAggregator.aggregate(rows, Batch.replayed(key, "log", sequence++, List.of()), 0)
                    .run();
            run.keepsAll = true;
        }
        BatchAggregator.aggregate(rows, Batch.replayed(key, "log", sequence++, events), 0);
        rows.commit();
    }

    /** The part of {@link #finish} that needs no other run, and so can be done ahead, on another thread. */
    public void judge() {
        RunProfile last = requireNonNull(run);
        last.heardAt = last.appTime;
        Transaction rows = new Transaction(store);
        rows.put(RunTables.CLUSTER, last.runId, cluster);
        // These are what a log shows when it does not show its platform.
        if (cluster.platform() != null
                && Set.of(Platform.ONPREM, Platform.KUBERNETES, Platform.DATABRICKS)
                        .contains(Platform.of(last.app))) {
            last.app.platform = cluster.platform().id();
        }
        Outcome outcome = new Outcome();
        new RunJudge(AnalysisSettings.DEFAULTS).judge(rows, last, last.appTime, outcome);
        rows.commit();
        judged = outcome;
    }

    public Result finish() {
        if (judged == null) {
            judge();
        }
        RunProfile last = requireNonNull(run);
        Outcome outcome = requireNonNull(judged);
        Consumer<Outcome> aboutThisRun = compared -> compared.findings.stream()
                .filter(finding -> finding.runIds().contains(last.runId))
                .forEach(outcome.findings::add);
        TransactionRunner steps = new TransactionRunner(workloads, aboutThisRun, fault -> {
            throw fault;
        });
        outcome.finishedRuns.forEach(costs ->
                new WorkloadMonitor(steps, AnalysisSettings.DEFAULTS).accept(costs.inheriting(null), last.appTime));
        Map<String, Finding> latest = new LinkedHashMap<>();
        outcome.findings.forEach(finding -> latest.put(finding.id(), finding));
        return new Result(new StoredProfile(store, last), List.copyOf(latest.values()), outcome.faults.all());
    }
}
