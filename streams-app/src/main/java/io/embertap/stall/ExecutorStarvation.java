package io.embertap.stall;

import io.embertap.capacity.Demand;
import io.embertap.finding.Confidence;
import io.embertap.finding.Evidence;
import io.embertap.finding.FindingTypes;
import io.embertap.finding.Member;
import io.embertap.finding.Severity;
import io.embertap.finding.Verdict;
import io.embertap.finding.Words;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** An app needs an executor, has had none for too long, and is not part of a deadlock. */
final class ExecutorStarvation implements ClusterRule {
    @Override
    public List<Verdict> judge(ClusterState cluster, List<Verdict> earlier) {
        Set<String> explained = earlier.stream()
                .flatMap(verdict -> verdict.members().stream())
                .map(Member::runId)
                .collect(Collectors.toSet());
        Set<String> justDeadlocked = cluster.firing(FindingTypes.SCHEDULING_DEADLOCK).stream()
                .flatMap(finding -> finding.runIds().stream())
                .collect(Collectors.toSet());
        Map<String, Severity> firing = new HashMap<>();
        cluster.firing(FindingTypes.EXECUTOR_STARVATION)
                .forEach(finding -> firing.put(finding.runIds().get(0), finding.severity()));

        List<Verdict> verdicts = new ArrayList<>();
        for (List<Demand> neighbours : cluster.appsBy(Demand::nodes).values()) {
            long starvedHolders = neighbours.stream()
                    .filter(app -> app.starved() && app.placement().driverInCluster)
                    .count();
            long working = neighbours.stream().filter(Demand::working).count();
            long movedAt = neighbours.stream().mapToLong(Demand::movedAt).max().orElse(0);
            for (Demand app : neighbours) {
                if (!app.starved() || explained.contains(app.runId()) || justDeadlocked.contains(app.runId())) {
                    continue;
                }
                if (firing.containsKey(app.runId()) || isDue(app, starvedHolders, cluster)) {
                    // Queueing behind working apps is no emergency, and nobody waits on an app that has no job.
                    boolean quiet = working == 0 && movedAt <= cluster.now() - app.stallAfterMs();
                    boolean critical = firing.get(app.runId()) == Severity.CRITICAL
                            || (quiet && app.pendingTasks() > 0 && app.provenStarved(Demand.ESCALATION_FACTOR));
                    verdicts.add(verdict(app, critical, working));
                }
            }
        }
        return verdicts;
    }

    private static boolean isDue(Demand app, long starvedHolders, ClusterState cluster) {
        // The survivor of a deadlock needs time for its executor to start.
        Long leftDeadlockAt = cluster.leftDeadlockAt().get(app.runId());
        if (leftDeadlockAt != null && cluster.now() - leftDeadlockAt < app.stallAfterMs()) {
            return false;
        }
        // The other driver may be about to pass its threshold, and one deadlock should be one finding.
        boolean deadlockMayBeForming = app.placement().driverInCluster && starvedHolders >= 2;
        return app.provenStarved(deadlockMayBeForming ? 2 : 1);
    }

    private static Verdict verdict(Demand app, boolean critical, long workingNeighbours) {
        return new Verdict(
                FindingTypes.EXECUTOR_STARVATION,
                critical ? Severity.CRITICAL : Severity.WARNING,
                Confidence.SUSPECTED,
                List.of(app.member()),
                app.name() + " has waited " + Words.duration(app.starvedMs()) + " for an executor"
                        + (workingNeighbours == 0
                                ? "."
                                : ", while " + Words.count(workingNeighbours, "other app") + " ran tasks."),
                new Evidence()
                        .with("manager", app.placement().manager)
                        .with("apps", Waiters.describe(List.of(app)))
                        .with("workingApps", workingNeighbours)
                        .build(),
                Remedies.starvation(app.placement(), app.member().appId()));
    }
}
