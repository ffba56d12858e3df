package io.embertap.stall;

import static java.util.Objects.requireNonNullElse;

import io.embertap.capacity.Demand;
import io.embertap.driver.app.FindingType;
import io.embertap.finding.Confidence;
import io.embertap.finding.Evidence;
import io.embertap.finding.Severity;
import io.embertap.finding.Verdict;
import io.embertap.finding.Words;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** A driver whose heartbeats stop with no end event is lost. Many that stop together are one lost route. */
final class SilentDrivers implements ClusterRule {
    private static final long TOGETHER_MS = 30_000;
    private static final int ALWAYS_MANY = 10;
    private static final int MAX_MEMBERS = 1000;

    @Override
    public List<FindingType> types() {
        return List.of(FindingType.DRIVER_LOST, FindingType.TELEMETRY_LOST);
    }

    @Override
    public List<Verdict> judge(ClusterState cluster, Diagnosis diagnosis, List<Verdict> earlier) {
        Map<String, Long> cutOff = cluster.memory().cutOff;
        List<Demand> lost = cluster.apps().stream()
                .filter(app -> app.presence() == Demand.Presence.LOST)
                .toList();
        Set<String> reported = cluster.firing(FindingType.DRIVER_LOST).stream()
                .flatMap(finding -> finding.runIds().stream())
                .collect(Collectors.toSet());
        Map<String, Long> heardAt = lost.stream()
                .collect(Collectors.toMap(Demand::runId, app -> app.signs().heardAt()));
        Set<String> leftBehind = cluster.memory().leftBehind;
        Set<String> back = cutOff.keySet().stream()
                .filter(runId -> !Objects.equals(cutOff.get(runId), heardAt.get(runId)))
                .collect(Collectors.toSet());
        boolean oneCameBack = !leftBehind.containsAll(back);
        cutOff.keySet().removeAll(back);
        leftBehind.removeAll(back);
        if (oneCameBack) {
            leftBehind.addAll(cutOff.keySet());
        }
        boolean routeIsDown =
                !oneCameBack && !cluster.firing(FindingType.TELEMETRY_LOST).isEmpty();

        Silence silence = new Silence(cluster);
        List<Verdict> verdicts = new ArrayList<>();
        for (Demand app : lost) {
            // The others' last heartbeats came up to an interval later, and their silence must have had time to show.
            if (cutOff.containsKey(app.runId()) || cluster.now() < app.signs().silenceKnownAt()) {
                continue;
            }
            if (!reported.contains(app.runId()) && silence.cameWithMany(app)) {
                cutOff.put(app.runId(), app.signs().heardAt());
                routeIsDown = true;
            } else {
                verdicts.add(driverLost(app, silence));
            }
        }
        // Those that stay away once the route is back have most likely ended meanwhile, and raise nothing.
        List<Demand> away = lost.stream()
                .filter(app -> cutOff.containsKey(app.runId()) && !leftBehind.contains(app.runId()))
                .toList();
        if (routeIsDown && !away.isEmpty()) {
            verdicts.add(telemetryLost(away, cluster, silence));
        }
        return verdicts;
    }

    private static Verdict driverLost(Demand app, Silence silence) {
        String excuse = null;
        if (silence.isReplaced(app)) {
            excuse = "Its next attempt has started.";
        } else if (app.signs().lostInOutage()) {
            excuse = "Kafka or Embertap was away at the time, so it may have ended normally.";
        } else if (silence.wasSharedByMostOthers(app)) {
            excuse = "Its cluster could not reach Kafka at the time, so it may have ended normally.";
        } else if (!app.signs().busy()) {
            excuse = "It was idle, so it may have ended without saying so.";
        }
        return new Verdict(
                FindingType.DRIVER_LOST,
                excuse == null ? Severity.CRITICAL : Severity.INFO,
                Confidence.SUSPECTED,
                List.of(app.member()),
                "The driver of " + app.name() + " fell silent without ending. "
                        + requireNonNullElse(excuse, "It had work in progress."),
                new Evidence()
                        .with("lastHeardAt", app.signs().heardAt())
                        .with("busy", app.signs().busy())
                        .with("executors", app.executors())
                        .with("driver", app.placement().driverId)
                        .build(),
                "Check whether the driver still runs. If not, look for an out-of-memory kill or a lost node, and run the app"
                        + " again. If it does, look for a long garbage collection, and for Embertap's warning in its log.");
    }

    private static Verdict telemetryLost(List<Demand> apps, ClusterState cluster, Silence silence) {
        // A route that is down comes back. Drivers that died with work in progress do not, and somebody must hear of
        // it.
        long overdueMs = Demand.ESCALATION_FACTOR * cluster.stallAfterMs();
        List<Demand> busy = apps.stream()
                .filter(app -> app.signs().busy() && !app.signs().lostInOutage())
                .toList();
        // Once it has paged, a later app does not take that back.
        boolean paged = cluster.firing(FindingType.TELEMETRY_LOST).stream()
                .anyMatch(finding -> finding.severity() == Severity.CRITICAL);
        boolean lasts = busy.stream()
                .map(app -> app.signs().heardAt())
                .anyMatch(at -> cluster.now() - at >= overdueMs && (paged || !silence.mayHaveBeenACut(at)));
        return new Verdict(
                FindingType.TELEMETRY_LOST,
                lasts ? Severity.CRITICAL : Severity.WARNING,
                Confidence.SUSPECTED,
                apps.stream().limit(MAX_MEMBERS).map(Demand::member).toList(),
                Words.count(apps.size(), "app") + " of cluster " + cluster.name()
                        + " fell silent together with others. Their stalls cannot be seen."
                        + (busy.isEmpty() ? "" : " " + busy.size() + " had work in progress, and may have died."),
                new Evidence()
                        .with("apps", apps.size())
                        .with("busyApps", busy.size())
                        .with(
                                "lastHeardAt",
                                apps.stream()
                                        .mapToLong(app -> app.signs().heardAt())
                                        .max()
                                        .orElseThrow())
                        .build(),
                "Check that the cluster is up, and that its drivers can reach Kafka: each logs why it cannot publish.");
    }

    /** When the cluster's runs were last heard. It goes by the broker's time, as drivers' clocks need not agree. */
    private static final class Silence {
        private final NavigableMap<Long, Integer> silentByTime = new TreeMap<>();
        private final Map<String, Long> lastHeardByAppId = new HashMap<>();

        /** For each run's start, when any run that had begun by then was last heard. */
        private final NavigableMap<Long, Long> lastHeardByStart = new TreeMap<>();

        private final long fleetSilentAt;
        private final List<Demand> apps;
        private int heard;

        Silence(ClusterState cluster) {
            fleetSilentAt = cluster.fleetSilentAt();
            apps = cluster.apps();
            for (Demand app : cluster.apps()) {
                long at = app.signs().heardAt();
                if (app.presence() == Demand.Presence.LOST || app.signs().silent()) {
                    silentByTime.merge(at, 1, Integer::sum);
                } else if (app.presence() != Demand.Presence.GONE) {
                    heard++;
                }
                // The report of a run that goes on can be a minute old.
                long lastHeard = app.left() ? at : Long.MAX_VALUE;
                lastHeardByAppId.merge(app.member().appId(), lastHeard, Math::max);
                lastHeardByStart.merge(app.signs().beganAt(), lastHeard, Math::max);
            }
            long latest = Long.MIN_VALUE;
            for (Map.Entry<Long, Long> start : lastHeardByStart.entrySet()) {
                latest = Math.max(latest, start.getValue());
                start.setValue(latest);
            }
        }

        boolean cameWithMany(Demand app) {
            long at = app.signs().heardAt();
            int silent = 0;
            for (int runs : silentByTime
                    .subMap(at - TOGETHER_MS, true, at + TOGETHER_MS, true)
                    .values()) {
                silent += runs;
                if (silent >= ALWAYS_MANY) {
                    return true;
                }
            }
            return (silent >= 2 && silent > heard) || fleetSilentAt >= at;
        }

        /** Whether the route was away too briefly for the others to be lost as well. */
        boolean wasSharedByMostOthers(Demand app) {
            long at = app.signs().heardAt();
            int returned = 0;
            int undisturbed = 0;
            for (Demand other : apps) {
                Demand.Signs signs = other.signs();
                if (other.runId().equals(app.runId())) {
                    continue;
                }
                if (Math.abs(signs.lastSilenceAt() - at) <= TOGETHER_MS) {
                    returned++;
                } else if (signs.beganAt() < at && (!other.left() || signs.heardAt() > at + TOGETHER_MS)) {
                    undisturbed++;
                }
            }
            return returned > undisturbed;
        }

        /** Whether no run was heard through a silence, and a later one has been since. Then all may have ended unheard. */
        boolean mayHaveBeenACut(long at) {
            Map.Entry<Long, Long> begunBefore = lastHeardByStart.lowerEntry(at);
            return (begunBefore == null || begunBefore.getValue() <= at + TOGETHER_MS)
                    && lastHeardByStart.higherKey(at + TOGETHER_MS) != null;
        }

        /** Whether another attempt of its app has outlived it. */
        boolean isReplaced(Demand app) {
            return lastHeardByAppId.getOrDefault(app.member().appId(), 0L)
                    > app.signs().heardAt();
        }
    }
}
