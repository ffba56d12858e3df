package io.embertap.stall;

import static java.util.Objects.requireNonNull;

import io.embertap.capacity.Capacity;
import io.embertap.capacity.Demand;
import io.embertap.capacity.WatchedApp;
import io.embertap.driver.app.FindingType;
import io.embertap.finding.Confidence;
import io.embertap.finding.Evidence;
import io.embertap.finding.Severity;
import io.embertap.finding.Verdict;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/** Apps whose drivers do not start, and so have no listener yet. Those of one queue and cause are one finding. */
final class UnstartedApps implements ClusterRule {
    private static final int MAX_MEMBERS = 200;
    private static final int MAX_DESCRIBED = 20;

    /** A large image can take many minutes to pull. */
    private static final Set<String> SLOW_STARTS = Set.of("ContainerCreating", "PodInitializing");

    @Override
    public List<FindingType> types() {
        return List.of(FindingType.APP_NOT_STARTED);
    }

    @Override
    public List<Verdict> judge(ClusterState cluster, Diagnosis diagnosis, List<Verdict> earlier) {
        if (!diagnosis.isKnown()) {
            return cluster.unchanged(FindingType.APP_NOT_STARTED);
        }
        Map<String, StartDiagnosis.Obstructed> obstructed = obstructed(cluster, diagnosis);
        Map<String, Long> since = cluster.memory().unstartedSince;
        ClusterMemory.track(since, obstructed.keySet(), cluster.capacityAt());
        Map<String, List<JoinedApp>> groups = new TreeMap<>();
        for (JoinedApp app : diagnosis.apps) {
            StartDiagnosis.Obstructed why = obstructed.get(app.id());
            if (why != null
                    && cluster.capacityAt() - since.getOrDefault(app.id(), cluster.capacityAt())
                            >= threshold(app, cluster)) {
                // The oldest comes first.
                groups.computeIfAbsent(app.watched().namespace() + " " + why.obstacle(), none -> new ArrayList<>())
                        .add(0, app);
            }
        }
        return groups.values().stream()
                .map(apps ->
                        verdict(apps, requireNonNull(obstructed.get(apps.get(0).id())), cluster, diagnosis.capacity))
                .toList();
    }

    private static Map<String, StartDiagnosis.Obstructed> obstructed(ClusterState cluster, Diagnosis diagnosis) {
        StartDiagnosis starts = new StartDiagnosis(diagnosis, cluster.history());
        // A long queue is mostly of apps that are alike.
        Map<List<?>, Optional<StartDiagnosis.Obstructed>> byKind = new HashMap<>();
        Map<String, StartDiagnosis.Obstructed> obstructed = new HashMap<>();
        for (int index = 0; index < diagnosis.apps.size(); index++) {
            JoinedApp app = diagnosis.apps.get(index);
            WatchedApp.Yarn yarn = app.watched().yarn();
            if (app.waitsForDriver() && (yarn == null || yarn.spark())) {
                int first = index;
                byKind.computeIfAbsent(
                                Arrays.asList(app.watched().namespace(), yarn, app.request()), kind -> starts.of(first))
                        .ifPresent(why -> obstructed.put(app.id(), why));
            }
        }
        return obstructed;
    }

    private static long threshold(JoinedApp app, ClusterState cluster) {
        String message = app.request().message();
        return cluster.stallAfterMs()
                * (message != null && SLOW_STARTS.contains(message) ? Demand.ESCALATION_FACTOR : 1);
    }

    private static Verdict verdict(
            List<JoinedApp> apps, StartDiagnosis.Obstructed why, ClusterState cluster, Capacity capacity) {
        WatchedApp oldest = apps.get(0).watched();
        return new Verdict(
                FindingType.APP_NOT_STARTED,
                Severity.WARNING,
                Confidence.CONFIRMED,
                apps.stream()
                        .limit(MAX_MEMBERS)
                        .map(app -> Waiters.unheard(app.watched(), cluster.name()))
                        .toList(),
                (apps.size() == 1 ? oldest.id() + " has" : apps.size() + " apps have") + " not started"
                        + (oldest.namespace().isEmpty() ? "" : " in " + oldest.namespace()) + ": "
                        + why.obstacle().because + ".",
                new Evidence()
                        .with("manager", capacity.manager().id())
                        .with("cause", why.obstacle().name().toLowerCase(Locale.ROOT))
                        .with(
                                "apps",
                                apps.stream()
                                        .limit(MAX_DESCRIBED)
                                        .map(Waiters::describe)
                                        .toList())
                        .with(
                                "holders",
                                why.holders().stream().map(Waiters::describe).toList())
                        .build(),
                why.remedy() + Remedies.stopEach(why.holders(), capacity));
    }
}
