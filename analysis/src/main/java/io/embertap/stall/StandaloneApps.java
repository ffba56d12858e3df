package io.embertap.stall;

import io.embertap.capacity.Amounts;
import io.embertap.capacity.AppShape;
import io.embertap.capacity.Capacity;
import io.embertap.capacity.Demand;
import io.embertap.capacity.WatchedApp;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A standalone master lists apps and drivers apart, and not how many cores an executor wants. Listeners know both. */
final class StandaloneApps {
    private StandaloneApps() {}

    static List<WatchedApp> link(Capacity capacity, Map<String, Demand> heard) {
        Map<String, WatchedApp> drivers = new LinkedHashMap<>();
        List<WatchedApp> unlinked = new ArrayList<>();
        List<WatchedApp> linked = new ArrayList<>();
        capacity.watchedApps().stream()
                .filter(watched -> watched.driver() != null)
                .forEach(driver -> drivers.put(driver.id(), driver));
        for (WatchedApp app : capacity.watchedApps()) {
            Demand demand = heard.get(app.id());
            if (demand != null) {
                linked.add(merge(app, drivers.remove(demand.placement().driverId), demand.executorAmounts(), true));
            } else if (app.driver() == null) {
                unlinked.add(app);
            }
        }

        List<WatchedApp> running = drivers.values().stream()
                .filter(driver -> driver.request() == null)
                .toList();
        if (unlinked.stream().anyMatch(app -> app.executors() > 0)) {
            // Any of these drivers may be that of an app at work, and so may end.
            running.forEach(driver -> drivers.put(driver.id(), withExecutor(driver)));
            linked.addAll(unlinked);
        } else if (running.size() == unlinked.size() && unlinked.stream().allMatch(app -> app.request() != null)) {
            // As many drivers as waiting apps: each driver waits. Both lists are in order of submission.
            for (int app = 0; app < running.size(); app++) {
                linked.add(merge(
                        unlinked.get(app),
                        drivers.remove(running.get(app).id()),
                        leastRefused(unlinked.get(app), capacity),
                        false));
            }
        }
        linked.addAll(drivers.values());
        return linked;
    }

    /** The master would have placed an executor that fitted, so it wants more cores than any worker could give it. */
    private static Amounts leastRefused(WatchedApp app, Capacity capacity) {
        Amounts known = app.request() == null ? Amounts.NONE : app.request().amounts();
        long mostFree = capacity.nodes().stream()
                .filter(node -> node.free().get(Amounts.MEMORY) >= known.get(Amounts.MEMORY))
                .mapToLong(node -> node.free().get(Amounts.CPU))
                .max()
                .orElse(0);
        return known.with(Amounts.CPU, mostFree + 1000);
    }

    private static WatchedApp merge(
            WatchedApp app, @Nullable WatchedApp driver, Amounts executor, boolean sizeIsKnown) {
        WatchedApp.Request request = app.executors() > 0
                ? null
                : new WatchedApp.Request(false, executor, Capacity.ANY_NODE, WatchedApp.Wait.REFUSED, null, null);
        return new WatchedApp(
                app.id(),
                "",
                driver == null ? null : driver.id(),
                null,
                app.createdAt(),
                0,
                driver == null ? List.of() : driver.holdings(),
                app.executors(),
                request,
                null,
                driver == null || !sizeIsKnown ? null : AppShape.of(driver.held(WatchedApp.Holding::driver), executor),
                null);
    }

    private static WatchedApp withExecutor(WatchedApp driver) {
        return new WatchedApp(
                driver.id(), "", driver.id(), null, driver.createdAt(), 0, driver.holdings(), 1, null, null);
    }
}
