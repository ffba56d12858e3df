package io.embertap.stall;

import io.embertap.capacity.Amounts;
import io.embertap.capacity.Capacity;
import io.embertap.capacity.Demand;
import io.embertap.capacity.WatchedApp;
import io.embertap.driver.app.FindingType;
import io.embertap.finding.AffectedApp;
import io.embertap.finding.Confidence;
import io.embertap.finding.DeadlockEvidence;
import io.embertap.finding.Evidence;
import io.embertap.finding.Severity;
import io.embertap.finding.Verdict;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** The cluster's own figures show that some apps hold the room that each other's executors need. */
final class CapacityDeadlock implements ClusterRule {
    private static final int MAX_DESCRIBED = 50;

    @Override
    public List<FindingType> types() {
        return List.of(FindingType.SCHEDULING_DEADLOCK);
    }

    @Override
    public List<Verdict> judge(ClusterState cluster, Diagnosis diagnosis, List<Verdict> earlier) {
        List<Verdict> verdicts = new ArrayList<>();
        for (List<Integer> group : diagnosis.deadlocks.groups()) {
            List<JoinedApp> members = group.stream().map(diagnosis.apps::get).toList();
            if (hasLasted(members, 1, cluster)) {
                verdicts.add(verdict(group, members, cluster, diagnosis));
            }
        }
        return verdicts;
    }

    /** It must hold over two snapshots, and two of its apps must be overdue, or one for as long again. */
    private static boolean hasLasted(List<JoinedApp> members, int thresholds, ClusterState cluster) {
        int overdue = 0;
        for (JoinedApp app : members) {
            long threshold = thresholds
                    * (app.demand() == null
                            ? cluster.stallAfterMs()
                            : app.demand().stallAfterMs());
            long deadlockedMs = age(cluster.memory().deadlockedSince, app, cluster);
            boolean waited = app.demand() == null
                    ? age(cluster.memory().withoutExecutorSince, app, cluster) >= threshold
                    : app.demand().provenStarved(thresholds);
            if (waited && deadlockedMs > 0) {
                overdue += deadlockedMs >= 2 * threshold ? 2 : 1;
            }
        }
        return overdue >= 2;
    }

    private static long age(Map<String, Long> since, JoinedApp app, ClusterState cluster) {
        return cluster.capacityAt() - since.getOrDefault(app.id(), cluster.capacityAt());
    }

    private static Verdict verdict(
            List<Integer> group, List<JoinedApp> members, ClusterState cluster, Diagnosis diagnosis) {
        Optional<String> doubt = group.stream()
                .map(app -> diagnosis.isRefused(app)
                        ? diagnosis.apps.get(app).request().doubt()
                        : "the scheduler has not refused an executor")
                .filter(Objects::nonNull)
                .findFirst();
        DeadlockRemedy remedy = DeadlockRemedy.of(group, diagnosis);
        List<Capacity.Quota> full = group.stream()
                .flatMap(app -> diagnosis.fullQuotas(diagnosis.graph.app(app).need(), diagnosis.currentRoom).stream())
                .distinct()
                .toList();
        boolean byQuota = !full.isEmpty();
        boolean mayGrow = cluster.mayGrow(members.stream()
                .mapToLong(app -> age(cluster.memory().deadlockedSince, app, cluster))
                .max()
                .orElseThrow());
        Set<String> nodes = members.stream()
                .flatMap(app -> app.watched().holdings().stream())
                .map(WatchedApp.Holding::node)
                .filter(Objects::nonNull)
                .collect(Collectors.toSet());
        DeadlockEvidence evidence = new DeadlockEvidence(
                diagnosis.capacity.manager(),
                byQuota ? "quota" : "nodes",
                members.stream().limit(MAX_DESCRIBED).map(Waiters::describe).toList(),
                diagnosis.capacity.nodes().stream()
                        .filter(node -> nodes.contains(node.name()))
                        .limit(MAX_DESCRIBED)
                        .map(node -> place(node.name(), node.usable(), node.free()))
                        .toList(),
                full.stream()
                        .limit(MAX_DESCRIBED)
                        .map(quota -> place(quota.namespace() + "/" + quota.name(), quota.hard(), quota.free()))
                        .toList(),
                diagnosis.deadlocks.behind().stream()
                        .limit(MAX_DESCRIBED)
                        .map(app -> diagnosis.apps.get(app).id())
                        .toList(),
                remedy.smallest(),
                remedy.commands(),
                doubt.orElse(null));
        return new Verdict(
                FindingType.SCHEDULING_DEADLOCK,
                !mayGrow && (doubt.isEmpty() || hasLasted(members, Demand.ESCALATION_FACTOR, cluster))
                        ? Severity.CRITICAL
                        : Severity.WARNING,
                doubt.isEmpty() ? Confidence.CONFIRMED : Confidence.SUSPECTED,
                members.stream()
                        .map(app -> app.run() == null
                                ? Waiters.unheard(app.watched(), cluster.name())
                                : app.run().member())
                        .sorted(Comparator.comparing(AffectedApp::appId))
                        .toList(),
                members.size() + " apps in cluster " + cluster.name() + " hold the " + (byQuota ? "quota" : "room")
                        + " that each other's executors need. None can run until "
                        + remedy.victims().size()
                        + (remedy.victims().size() == 1 ? " is" : " are") + " stopped"
                        + (mayGrow ? ", or an autoscaler adds a node." : "."),
                Evidence.of(evidence),
                remedy.steps() + "\n\n" + LastingFixes.of(members, diagnosis.capacity),
                doubt.isEmpty() ? remedy.victims() : null);
    }

    private static DeadlockEvidence.Place place(String name, Amounts size, Amounts free) {
        return new DeadlockEvidence.Place(name, size.quantities(), free.quantities());
    }
}
