package io.embertap.stall;

import static java.util.Objects.requireNonNull;

import io.embertap.capacity.AppShape;
import io.embertap.capacity.WatchedApp;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * The apps of one shape in one namespace or queue. It is stored.
 *
 * @param appId the latest of them
 * @param inCluster the most apps of this shape or larger that ran at once
 * @param inQueue the same within its namespace or queue
 */
record Sighting(String queue, AppShape shape, String appId, long seenAt, Peak inCluster, Peak inQueue) {
    /** Long enough for a daily batch to keep it. */
    static final long KEPT_MS = 48 * 3_600_000L;

    record Peak(int apps, long at) {
        Peak orLater(Peak later) {
            return later.apps >= apps || later.at - at > KEPT_MS ? later : this;
        }
    }

    String key() {
        return keyOf(queue, shape);
    }

    Sighting after(Sighting earlier) {
        return new Sighting(
                queue, shape, appId, seenAt, earlier.inCluster.orLater(inCluster), earlier.inQueue.orLater(inQueue));
    }

    /** One for each shape that runs now. */
    static List<Sighting> of(List<WatchedApp> apps, long now) {
        Map<String, List<WatchedApp>> alike = new TreeMap<>();
        apps.stream()
                .filter(app -> app.shape() != null)
                .sorted(Comparator.comparingLong(WatchedApp::createdAt).reversed())
                .forEach(app -> alike.computeIfAbsent(keyOf(app.namespace(), shapeOf(app)), key -> new ArrayList<>())
                        .add(app));
        List<Sighting> sightings = new ArrayList<>();
        for (List<WatchedApp> kind : alike.values()) {
            WatchedApp latest = kind.get(0);
            int inCluster = 0;
            int inQueue = 0;
            for (List<WatchedApp> other : alike.values()) {
                if (shapeOf(other.get(0)).covers(shapeOf(latest))) {
                    inCluster += other.size();
                    inQueue += other.get(0).namespace().equals(latest.namespace()) ? other.size() : 0;
                }
            }
            sightings.add(new Sighting(
                    latest.namespace(),
                    shapeOf(latest),
                    latest.id(),
                    now,
                    new Peak(inCluster, now),
                    new Peak(inQueue, now)));
        }
        return sightings;
    }

    private static AppShape shapeOf(WatchedApp app) {
        return requireNonNull(app.shape());
    }

    /** Sizes alone, so that an app that is given a gang or nodes of its own replaces what it was. */
    private static String keyOf(String queue, AppShape shape) {
        return queue + " " + shape.driver().quantities() + shape.executor().quantities();
    }
}
