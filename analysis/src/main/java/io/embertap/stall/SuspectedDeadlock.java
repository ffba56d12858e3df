package io.embertap.stall;

import io.embertap.capacity.Demand;
import io.embertap.driver.app.FindingType;
import io.embertap.finding.Confidence;
import io.embertap.finding.DeadlockEvidence;
import io.embertap.finding.Evidence;
import io.embertap.finding.Finding;
import io.embertap.finding.Severity;
import io.embertap.finding.Verdict;
import io.embertap.finding.Words;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * Several drivers hold room in a cluster, each waits for an executor, and nothing around them moves. Heartbeats alone
 * cannot prove it: two apps with a broken image look the same.
 */
final class SuspectedDeadlock implements ClusterRule {
    @Override
    public List<FindingType> types() {
        return List.of(FindingType.SCHEDULING_DEADLOCK);
    }

    @Override
    public List<Verdict> judge(ClusterState cluster, Diagnosis diagnosis, List<Verdict> earlier) {
        // Where capacity says why an app waits, there is no need to guess.
        Set<String> explained = cluster.apps().stream()
                .filter(app -> app.starved() && diagnosis.explains(app))
                .map(Demand::runId)
                .collect(Collectors.toSet());
        List<Group> groups = new ArrayList<>();
        // Namespaces share nodes, so those are looked at whole. A quota can still deadlock one namespace of a busy
        // cluster.
        for (List<Demand> neighbours : cluster.appsBy(Demand::nodes).values()) {
            Machines machines = new Machines(neighbours);
            addIfStuck(groups, neighbours, machines, explained, cluster.now());
            for (List<Demand> pool : neighbours.stream()
                    .collect(Collectors.groupingBy(Demand::pool, TreeMap::new, Collectors.toList()))
                    .values()) {
                addIfStuck(groups, pool, machines, explained, cluster.now());
            }
        }
        // Once it fires, only its members' own progress ends it. Else each bystander's job would make it flap.
        for (Finding finding : cluster.firing(FindingType.SCHEDULING_DEADLOCK)) {
            if (finding.confidence() == Confidence.CONFIRMED && diagnosis.isKnown()) {
                continue;
            }
            Set<String> members = new HashSet<>(finding.runIds());
            earlier.forEach(verdict -> verdict.members().forEach(member -> members.remove(member.runId())));
            List<Demand> waiting = cluster.apps().stream()
                    .filter(app -> app.starved() && members.contains(app.runId()))
                    // It goes on through the first snapshot that shows the deadlock, and is confirmed by the second.
                    .filter(app -> !explained.contains(app.runId()) || diagnosis.isHeldByDeadlock(app))
                    .toList();
            if (waiting.size() >= 2) {
                merge(groups, new Group(waiting, finding.severity() == Severity.CRITICAL));
            }
        }
        return groups.stream().map(group -> verdict(group, cluster)).toList();
    }

    private static void addIfStuck(
            List<Group> groups, List<Demand> neighbours, Machines machines, Set<String> explained, long now) {
        List<Demand> waiting = neighbours.stream()
                .filter(app -> app.holdsRoom() && app.provenStarved(1) && !explained.contains(app.runId()))
                .toList();
        long stallAfterMs =
                waiting.stream().mapToLong(Demand::stallAfterMs).min().orElse(0);
        if (waiting.size() < 2 || neighbours.stream().anyMatch(app -> app.movedSince(now - stallAfterMs))) {
            return;
        }
        // Time behind working apps was a queue, and so does not count towards a page.
        long overdueSince = now - Demand.ESCALATION_FACTOR * stallAfterMs;
        boolean overdue = waiting.stream()
                                .filter(app -> app.provenStarved(Demand.ESCALATION_FACTOR))
                                .count()
                        >= 2
                && (machines.workedAt <= overdueSince || machines.latestServedBeganAt > overdueSince);
        merge(groups, new Group(waiting, overdue && waiting.stream().anyMatch(app -> app.pendingTasks() > 0)));
    }

    /** Where others work, a wait is only known not to be a queue once an app that came later has been served. */
    private record Machines(long workedAt, long latestServedBeganAt) {
        Machines(List<Demand> apps) {
            this(
                    apps.stream().mapToLong(Demand::workedAt).max().orElse(0),
                    apps.stream()
                            .filter(Demand::wasServed)
                            .mapToLong(app -> app.signs().beganAt())
                            .max()
                            .orElse(0));
        }
    }

    /** Groups that share an app are one deadlock. */
    private static void merge(List<Group> groups, Group added) {
        Map<String, Demand> members = new TreeMap<>();
        added.apps.forEach(app -> members.put(app.runId(), app));
        boolean critical = added.critical;
        for (Iterator<Group> each = groups.iterator(); each.hasNext(); ) {
            Group group = each.next();
            if (group.apps.stream().anyMatch(app -> members.containsKey(app.runId()))) {
                group.apps.forEach(app -> members.put(app.runId(), app));
                critical |= group.critical;
                each.remove();
            }
        }
        groups.add(new Group(List.copyOf(members.values()), critical));
    }

    private static Verdict verdict(Group group, ClusterState cluster) {
        Demand first = group.apps.get(0);
        long shortestWait =
                group.apps.stream().mapToLong(Demand::starvedMs).min().orElseThrow();
        return new Verdict(
                FindingType.SCHEDULING_DEADLOCK,
                group.critical && !cluster.mayGrow(shortestWait) ? Severity.CRITICAL : Severity.WARNING,
                Confidence.SUSPECTED,
                group.apps.stream().map(Demand::member).toList(),
                group.apps.size() + " drivers hold room in cluster "
                        + first.member().cluster() + ", and none has had an executor for "
                        + Words.duration(shortestWait) + ".",
                Evidence.of(DeadlockEvidence.suspected(first.placement().manager, Waiters.describe(group.apps))),
                Remedies.deadlock(group.apps));
    }

    private record Group(List<Demand> apps, boolean critical) {}
}
