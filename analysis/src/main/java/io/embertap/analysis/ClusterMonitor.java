package io.embertap.analysis;

import io.embertap.analysis.store.Table;
import io.embertap.analysis.store.Transaction;
import io.embertap.capacity.Capacity;
import io.embertap.capacity.CapacityPart;
import io.embertap.capacity.Demand;
import io.embertap.driver.app.FindingType;
import io.embertap.failure.RunReport;
import io.embertap.finding.Finding;
import io.embertap.finding.Verdict;
import io.embertap.stall.ClusterMemory;
import io.embertap.stall.ClusterRule;
import io.embertap.stall.ClusterState;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Keeps the demand of some clusters' apps, and judges each cluster once every partition has reported. */
public final class ClusterMonitor {
    /** After an outage, drivers reconnect one by one. Judging before they all have would judge a part for the whole. */
    private static final long MAX_SETTLE_MS = 30_000;

    /** How long a run that left still counts as movement, at the least. */
    private static final long MIN_DEPARTURE_MEMORY_MS = 3_600_000;

    /** One round of ticks moves the slowest partition's time once for each partition, by a moment each. */
    private static final long JUDGE_INTERVAL_MS = 250;

    /** Where each app has a cluster to itself, a lost route shows only across clusters. */
    private static final int MIN_SILENT_FLEET = 5;

    private static final Table<Demand> DEMAND = new Table<>("demand", Demand.class);

    /** The clusters that have a waiting or lost app, a risk of deadlock or a firing finding. The others need no judging. */
    private static final Table<Trouble> TROUBLE = new Table<>("trouble", Trouble.class);

    private final TransactionRunner steps;
    private final AnalysisSettings settings;
    private final int eventPartitions;
    private final OutcomeMonitor outcomes;
    private final Map<Integer, PartitionWatermark> flows = new HashMap<>();
    private long judgedUpTo;
    private long fleetSilentAt = Long.MIN_VALUE;

    public ClusterMonitor(TransactionRunner steps, AnalysisSettings settings, int eventPartitions) {
        this.steps = steps;
        this.settings = settings;
        this.eventPartitions = eventPartitions;
        outcomes = new OutcomeMonitor(steps, settings);
    }

    public void accept(Demand demand, long receivedAt) {
        String cluster = Table.segment(demand.member().cluster());
        String key = cluster + "/" + demand.runId();
        steps.attempt((rows, outcome) -> {
            rows.put(DEMAND, key, demand);
            if (needsJudging(demand)) {
                markTrouble(rows, demand.member().cluster());
            }
            if (demand.left()) {
                new Timer(receivedAt + departureMemoryMs(), Timer.Kind.FORGET_DEMAND, key).set(rows);
            }
        });
    }

    public void accept(CapacityPart part, long receivedAt) {
        String cluster = part.cluster();
        steps.attempt((rows, outcome) -> Snapshots.add(rows, part, receivedAt).ifPresent(capacity -> {
            Supplier<List<Demand>> demands = () -> rows.list(DEMAND, Table.segment(cluster) + "/");
            if (WatchHistories.observe(rows, cluster, capacity, demands, receivedAt, outcome)
                            .atRisk()
                    || hasWaiters(capacity)) {
                markTrouble(rows, cluster);
            }
        }));
    }

    public void accept(RunReport report) {
        outcomes.accept(report);
    }

    public List<Demand> demands() {
        return steps.store().list(DEMAND, "");
    }

    private static boolean needsJudging(Demand demand) {
        return demand.starved() || demand.presence() == Demand.Presence.LOST;
    }

    private static boolean hasWaiters(Capacity capacity) {
        return capacity.watchedApps().stream()
                .anyMatch(watched -> watched.request() != null && watched.executors() == 0);
    }

    private static void markTrouble(Transaction rows, String cluster) {
        if (rows.get(TROUBLE, Table.segment(cluster)) == null) {
            rows.put(TROUBLE, Table.segment(cluster), new Trouble(cluster, new ClusterMemory()));
        }
    }

    private long departureMemoryMs() {
        // Long enough for a lasting silence to page.
        return Math.max(MIN_DEPARTURE_MEMORY_MS, 2L * Demand.ESCALATION_FACTOR * settings.stallAfterMs());
    }

    /** Takes word that one partition of the events topic has sent all its reports up to some time. */
    public void advance(int eventPartition, PartitionWatermark flow) {
        flows.put(eventPartition, flow);
        if (flows.size() < eventPartitions) {
            return;
        }
        long now = flows.values().stream()
                .mapToLong(PartitionWatermark::time)
                .min()
                .orElseThrow();
        long since = flows.values().stream()
                .mapToLong(PartitionWatermark::since)
                .max()
                .orElseThrow();
        int silent =
                flows.values().stream().mapToInt(PartitionWatermark::silentRuns).sum();
        if (silent >= MIN_SILENT_FLEET
                && silent
                        > flows.values().stream()
                                .mapToInt(PartitionWatermark::heardRuns)
                                .sum()) {
            fleetSilentAt = now;
        }
        if (Math.abs(now - judgedUpTo) < JUDGE_INTERVAL_MS
                || now - since < Math.min(MAX_SETTLE_MS, settings.stallAfterMs())) {
            return;
        }
        judgedUpTo = now;
        for (Trouble trouble : steps.store().list(TROUBLE, "")) {
            steps.attempt((rows, outcome) -> judge(trouble, rows, now, outcome));
        }
        outcomes.advance(now);
        for (Timer timer : Timer.takeDue(steps.store(), now)) {
            steps.attempt((rows, outcome) -> fire(timer, rows, now, since, outcome));
        }
    }

    private void judge(Trouble trouble, Transaction rows, long now, Outcome outcome) {
        String key = Table.segment(trouble.cluster);
        FindingLedger ledger = new FindingLedger(rows, key, settings.findingRetentionMs());
        Optional<Snapshots.Snapshot> snapshot = Snapshots.fresh(rows, trouble.cluster, now);
        ClusterState cluster = new ClusterState(
                trouble.cluster,
                now,
                settings.stallAfterMs(),
                rows.list(DEMAND, key + "/"),
                ledger.firing(),
                trouble.memory,
                snapshot.map(Snapshots.Snapshot::capacity).orElse(null),
                snapshot.map(Snapshots.Snapshot::at).orElse(now),
                fleetSilentAt,
                WatchHistories.of(rows, trouble.cluster));
        List<Verdict> verdicts = ClusterRule.judgeAll(cluster, outcome.faults);
        Map<String, Demand> byRunId = cluster.apps().stream().collect(Collectors.toMap(Demand::runId, app -> app));
        ledger.reconcile(
                verdicts,
                over -> outcome.faults.leftUnjudged(over) ? null : resolution(over, cluster, byRunId),
                now,
                outcome);

        Set<String> released = deadlocked(cluster.firing());
        released.removeAll(deadlocked(ledger.firing()));
        released.forEach(runId -> trouble.memory.leftDeadlockAt.put(runId, now));
        trouble.memory
                .leftDeadlockAt
                .keySet()
                .retainAll(cluster.apps().stream()
                        .filter(Demand::starved)
                        .map(Demand::runId)
                        .collect(Collectors.toSet()));

        boolean watched = snapshot.filter(fresh ->
                        hasWaiters(fresh.capacity()) || cluster.history().atRisk())
                .isPresent();
        if (ledger.firing().isEmpty() && !watched && cluster.apps().stream().noneMatch(ClusterMonitor::needsJudging)) {
            rows.delete(TROUBLE, key);
        } else {
            rows.put(TROUBLE, key, trouble);
        }
    }

    private static Finding.Resolution resolution(Finding over, ClusterState cluster, Map<String, Demand> byRunId) {
        List<Demand> apps = over.runIds().stream()
                .distinct()
                .flatMap(runId -> Stream.ofNullable(byRunId.get(runId)))
                .toList();
        if ((over.is(FindingType.DEADLOCK_RISK) || over.is(FindingType.APP_NOT_STARTED))
                && cluster.capacity() == null) {
            return Finding.Resolution.EXPIRED;
        } else if (over.is(FindingType.DRIVER_LOST) || over.is(FindingType.TELEMETRY_LOST)) {
            // A run that stays away is forgotten in the end.
            return apps.stream().allMatch(app -> app.presence() == Demand.Presence.LOST)
                    ? Finding.Resolution.EXPIRED
                    : Finding.Resolution.CLEARED;
        }
        return apps.size() == over.appIds().size() && apps.stream().allMatch(Demand::left)
                ? Finding.Resolution.APP_ENDED
                : Finding.Resolution.CLEARED;
    }

    private static Set<String> deadlocked(List<Finding> findings) {
        return findings.stream()
                .filter(finding -> finding.is(FindingType.SCHEDULING_DEADLOCK))
                .flatMap(finding -> finding.runIds().stream())
                .collect(Collectors.toCollection(HashSet::new));
    }

    private void fire(Timer timer, Transaction rows, long now, long flowingSince, Outcome outcome) {
        if (timer.kind() == Timer.Kind.CHECK_DUE) {
            outcomes.checkDue(timer.subject(), rows, now, flowingSince, outcome);
            return;
        }
        if (timer.kind() == Timer.Kind.EXPIRE_FINDING) {
            outcome.expiredFindingIds.add(timer.subject());
            return;
        }
        Demand demand = rows.get(DEMAND, timer.subject());
        if (demand != null && demand.left() && now - demand.signs().heardAt() >= departureMemoryMs()) {
            rows.delete(DEMAND, timer.subject());
        }
    }

    record Trouble(String cluster, ClusterMemory memory) {}
}
