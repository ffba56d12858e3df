package io.embertap.analysis;

import io.embertap.analysis.store.Table;
import io.embertap.analysis.store.Transaction;
import io.embertap.capacity.Demand;
import io.embertap.finding.Finding;
import io.embertap.finding.FindingTypes;
import io.embertap.finding.Verdict;
import io.embertap.stall.ClusterRule;
import io.embertap.stall.ClusterState;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Keeps the demand of some clusters' apps, and judges each cluster once every partition has reported. */
public final class ClusterMonitor {
    /** After an outage, drivers reconnect one by one. Judging before they all have would judge a part for the whole. */
    private static final long MAX_SETTLE_MS = 30_000;

    /** How long a run that left still counts as movement, at the least. */
    private static final long MIN_DEPARTURE_MEMORY_MS = 3_600_000;

    private static final Table<Demand> DEMAND = new Table<>("demand", Demand.class);

    /** The clusters that have a starved app or a firing finding. The others need no judging. */
    private static final Table<Trouble> TROUBLE = new Table<>("trouble", Trouble.class);

    private final Steps steps;
    private final AnalysisSettings settings;
    private final int eventPartitions;
    private final Map<Integer, Flow> flows = new HashMap<>();
    private long judgedUpTo;

    public ClusterMonitor(Steps steps, AnalysisSettings settings, int eventPartitions) {
        this.steps = steps;
        this.settings = settings;
        this.eventPartitions = eventPartitions;
    }

    public void accept(Demand demand, long receivedAt) {
        String cluster = Table.segment(demand.member().cluster());
        String key = cluster + "/" + demand.runId();
        steps.attempt((rows, outcome) -> {
            rows.put(DEMAND, key, demand);
            if (demand.starved() && rows.get(TROUBLE, cluster) == null) {
                rows.put(TROUBLE, cluster, new Trouble(cluster, Map.of()));
            } else if (demand.presence() == Demand.Presence.GONE) {
                new Timer(
                                receivedAt + Math.max(MIN_DEPARTURE_MEMORY_MS, settings.stallAfterMs()),
                                Timer.Kind.FORGET_DEMAND,
                                key)
                        .set(rows);
            }
        });
    }

    /** Takes word that one partition of the events topic has sent all its reports up to some time. */
    public void advance(int eventPartition, Flow flow) {
        flows.put(eventPartition, flow);
        if (flows.size() < eventPartitions) {
            return;
        }
        long now = flows.values().stream().mapToLong(Flow::time).min().orElseThrow();
        long since = flows.values().stream().mapToLong(Flow::since).max().orElseThrow();
        if (now == judgedUpTo || now - since < Math.min(MAX_SETTLE_MS, settings.stallAfterMs())) {
            return;
        }
        judgedUpTo = now;
        for (Trouble trouble : steps.store().list(TROUBLE, "")) {
            steps.attempt((rows, outcome) -> judge(trouble, rows, now, outcome));
        }
        for (Timer timer : Timer.takeDue(steps.store(), now)) {
            steps.attempt((rows, outcome) -> fire(timer, rows, outcome));
        }
    }

    private void judge(Trouble trouble, Transaction rows, long now, Outcome outcome) {
        FindingLedger ledger = new FindingLedger(rows, trouble.cluster, settings.findingRetentionMs());
        ClusterState cluster = new ClusterState(
                now, rows.list(DEMAND, trouble.cluster + "/"), ledger.firing(), trouble.leftDeadlockAt);
        List<Verdict> verdicts = new ArrayList<>();
        for (ClusterRule rule : ClusterRule.ALL) {
            verdicts.addAll(rule.judge(cluster, List.copyOf(verdicts)));
        }
        ledger.reconcile(verdicts, now, outcome);

        Set<String> starved = cluster.apps().stream()
                .filter(Demand::starved)
                .map(Demand::runId)
                .collect(Collectors.toSet());
        Set<String> released = deadlocked(cluster.firing());
        released.removeAll(deadlocked(ledger.firing()));
        Map<String, Long> leftDeadlockAt = new TreeMap<>(trouble.leftDeadlockAt);
        released.forEach(runId -> leftDeadlockAt.put(runId, now));
        leftDeadlockAt.keySet().retainAll(starved);
        if (starved.isEmpty() && verdicts.isEmpty()) {
            rows.delete(TROUBLE, trouble.cluster);
        } else if (!leftDeadlockAt.equals(trouble.leftDeadlockAt)) {
            rows.put(TROUBLE, trouble.cluster, new Trouble(trouble.cluster, leftDeadlockAt));
        }
    }

    private static Set<String> deadlocked(List<Finding> findings) {
        return findings.stream()
                .filter(finding -> finding.type().equals(FindingTypes.SCHEDULING_DEADLOCK))
                .flatMap(finding -> finding.runIds().stream())
                .collect(Collectors.toCollection(HashSet::new));
    }

    private static void fire(Timer timer, Transaction rows, Outcome outcome) {
        if (timer.kind() == Timer.Kind.EXPIRE_FINDING) {
            outcome.expiredFindingIds.add(timer.subject());
            return;
        }
        Demand demand = rows.get(DEMAND, timer.subject());
        if (demand != null && demand.presence() == Demand.Presence.GONE) {
            rows.delete(DEMAND, timer.subject());
        }
    }

    record Trouble(String cluster, Map<String, Long> leftDeadlockAt) {}
}
