package io.embertap.stall;

import io.embertap.capacity.Capacity;
import io.embertap.capacity.Demand;
import io.embertap.driver.app.FindingType;
import io.embertap.finding.AffectedApp;
import io.embertap.finding.Confidence;
import io.embertap.finding.Evidence;
import io.embertap.finding.Severity;
import io.embertap.finding.Verdict;
import io.embertap.finding.Words;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** An app needs an executor, has had none for too long, and is not part of a deadlock. */
final class ExecutorStarvation implements ClusterRule {
    @Override
    public List<FindingType> types() {
        return List.of(FindingType.EXECUTOR_STARVATION);
    }

    @Override
    public List<Verdict> judge(ClusterState cluster, Diagnosis diagnosis, List<Verdict> earlier) {
        Set<String> deadlocked = Stream.concat(
                        earlier.stream()
                                .flatMap(verdict -> verdict.members().stream())
                                .map(AffectedApp::runId),
                        cluster.firing(FindingType.SCHEDULING_DEADLOCK).stream()
                                .flatMap(finding -> finding.runIds().stream()))
                .collect(Collectors.toSet());
        Map<String, Severity> firing = new HashMap<>();
        cluster.firing(FindingType.EXECUTOR_STARVATION)
                .forEach(finding -> firing.put(finding.runIds().get(0), finding.severity()));

        Map<String, Long> queuedAt = cluster.memory().queuedAt;
        queuedAt.keySet()
                .retainAll(cluster.apps().stream()
                        .filter(Demand::starved)
                        .map(Demand::runId)
                        .collect(Collectors.toSet()));
        List<Verdict> verdicts = new ArrayList<>();
        for (List<Demand> neighbours : cluster.appsBy(Demand::nodes).values()) {
            long starvedHolders = neighbours.stream()
                    .filter(app -> app.starved() && app.holdsRoom())
                    .count();
            long working = neighbours.stream().filter(Demand::working).count();
            long movedAt = neighbours.stream().mapToLong(Demand::movedAt).max().orElse(0);
            long workedAt =
                    neighbours.stream().mapToLong(Demand::workedAt).max().orElse(0);
            for (Demand app : neighbours) {
                boolean fired = firing.containsKey(app.runId());
                if (!app.starved() || deadlocked.contains(app.runId()) || !(fired || isDue(app, cluster))) {
                    continue;
                }
                // One deadlock is one finding, also for the apps behind it and while it is being confirmed.
                Diagnosis.Explanation explanation = diagnosis.explain(app).orElse(null);
                boolean deadlockMayBeForming = explanation == null && app.holdsRoom() && starvedHolders >= 2;
                if (diagnosis.isHeldByDeadlock(app)
                        && (!earlier.isEmpty() || !app.provenStarved(Demand.ESCALATION_FACTOR))) {
                    continue;
                } else if (!fired && deadlockMayBeForming && !app.provenStarved(2)) {
                    continue;
                }
                // Queueing behind working apps is no emergency, and nobody waits on an app that has no job.
                long overdueSince = cluster.now() - Demand.ESCALATION_FACTOR * app.stallAfterMs();
                boolean quiet = workedAt <= overdueSince && movedAt <= cluster.now() - app.stallAfterMs();
                Cause.Paging paging = explanation == null ? Cause.Paging.WHEN_QUIET : explanation.cause().paging;
                // Executors that crash as they start can each wait their turn for a moment.
                if (paging == Cause.Paging.NEVER
                        && !cluster.memory().startingAt.containsKey(app.member().appId())) {
                    queuedAt.put(app.runId(), cluster.now());
                }
                // After a long queue, an executor that needs a moment to start has not failed to.
                boolean overdue = app.pendingTasks() > 0
                        && app.provenStarved(Demand.ESCALATION_FACTOR)
                        && queuedAt.getOrDefault(app.runId(), 0L) <= overdueSince;
                boolean critical = paging != Cause.Paging.NEVER
                        && !cluster.mayGrow(app.starvedMs())
                        && (firing.get(app.runId()) == Severity.CRITICAL
                                || (overdue && (quiet || paging == Cause.Paging.IN_TIME)));
                Severity severity = critical ? Severity.CRITICAL : Severity.WARNING;
                verdicts.add(
                        explanation == null
                                ? suspected(app, severity, working)
                                : explained(app, severity, explanation, diagnosis.capacity));
            }
        }
        return verdicts;
    }

    private static boolean isDue(Demand app, ClusterState cluster) {
        // The survivor of a deadlock needs time for its executor to start.
        Long leftDeadlockAt = cluster.memory().leftDeadlockAt.get(app.runId());
        return app.provenStarved(1) && (leftDeadlockAt == null || cluster.now() - leftDeadlockAt >= app.stallAfterMs());
    }

    private static Verdict suspected(Demand app, Severity severity, long workingNeighbours) {
        return new Verdict(
                FindingType.EXECUTOR_STARVATION,
                severity,
                Confidence.SUSPECTED,
                List.of(app.member()),
                waited(app)
                        + (workingNeighbours == 0
                                ? "."
                                : ", while " + Words.count(workingNeighbours, "other app") + " ran tasks."),
                new Evidence()
                        .with("manager", app.placement().manager.id())
                        .with("apps", Waiters.describe(List.of(app)))
                        .with("workingApps", workingNeighbours)
                        .build(),
                Remedies.starvation(app.placement(), app.member().appId()));
    }

    private static Verdict explained(
            Demand app, Severity severity, Diagnosis.Explanation explanation, Capacity capacity) {
        List<JoinedApp> holders = explanation.holders();
        return new Verdict(
                FindingType.EXECUTOR_STARVATION,
                severity,
                Confidence.CONFIRMED,
                List.of(app.member()),
                waited(app) + ": " + explanation.cause().because
                        + (holders.isEmpty()
                                ? "."
                                : holders.stream().map(JoinedApp::id).collect(Collectors.joining(", ", " (", ")."))),
                new Evidence()
                        .with("manager", app.placement().manager.id())
                        .with("cause", explanation.cause().name().toLowerCase(Locale.ROOT))
                        .with("apps", List.of(Waiters.describe(explanation.app())))
                        .with("holders", holders.stream().map(Waiters::describe).toList())
                        .build(),
                remedy(explanation, capacity) + Remedies.stopEach(holders, capacity));
    }

    private static String remedy(Diagnosis.Explanation explanation, Capacity capacity) {
        return explanation.cause() == Cause.QUOTA && capacity.yarn() != null
                ? YarnFixes.widen(explanation.app().watched(), explanation.full(), capacity)
                        + " Or lower spark.executor.memory."
                : explanation.cause().remedy;
    }

    private static String waited(Demand app) {
        return app.name() + " has waited " + Words.duration(app.starvedMs()) + " for an executor";
    }
}
