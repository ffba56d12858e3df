package io.embertap.benchmarks;

import io.embertap.api.AppSummary;
import io.embertap.benchmarks.load.BrokerProcess;
import io.embertap.benchmarks.load.Publisher;
import io.embertap.benchmarks.load.SyntheticApp;
import io.embertap.config.RawSettings;
import io.embertap.config.ServiceKeys;
import io.embertap.config.ServiceSettings;
import io.embertap.profile.RunProfile;
import io.embertap.protocol.RunKey;
import io.embertap.service.Service;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** The whole service in this process, with its default settings, and a backlog of synthetic apps to give it. */
final class FullTopology implements AutoCloseable {
    static final int PARTITIONS = 4;

    private static final long START = Instant.parse("2030-01-01T00:00:00Z").toEpochMilli();

    /** A group of like apps, whose batches each hold so many tasks and cover so much of the driver's time. */
    record Work(int apps, int stages, int tasksPerStage, int tasksPerBatch, long batchMs) {
        static final int EXECUTORS = 20;

        long tasksPerApp() {
            return (long) stages * tasksPerStage;
        }

        long tasks() {
            return apps * tasksPerApp();
        }

        List<SyntheticApp> start(String name) {
            return IntStream.range(0, apps)
                    .mapToObj(app -> new SyntheticApp(
                            RunKey.of("prod", name + "-" + app, null, START), app, EXECUTORS, tasksPerStage))
                    .toList();
        }
    }

    private final Service service;
    private final Backlog backlog;
    private int groups;

    FullTopology(Workbench bench, BrokerProcess broker) throws InterruptedException {
        RawSettings raw = new RawSettings();
        Map.of(
                        ServiceKeys.SERVERS.key,
                        broker.address(),
                        "topic.partitions",
                        String.valueOf(PARTITIONS),
                        "http.port",
                        "0",
                        "data.dir",
                        bench.directory.resolve("service").toString())
                .forEach((key, value) -> raw.set(key, value, "the benchmark"));
        service = Service.start(ServiceSettings.from(raw, true));
        service.awaitReady();
        backlog = new Backlog(broker, "embertap.events");
    }

    /** The CPU time from the first batch until every app is shown as ended, with all its tasks. */
    double cpuSeconds(Work work) throws InterruptedException {
        List<SyntheticApp> apps = work.start(groupName(++groups));
        return backlog.cpuSeconds(
                publisher -> publish(work, apps, publisher),
                () -> apps.stream()
                        .allMatch(app -> service.fleet()
                                .apps()
                                .get(app.runId)
                                .filter(shown -> shown.state() == RunProfile.State.ENDED
                                        && shown.totals().succeeded() == work.tasksPerApp())
                                .isPresent()));
    }

    AppSummary anySummary() {
        return service.fleet().apps().all(any -> true).get(0);
    }

    /** What the ids of the latest group's runs start with. */
    String latestGroup() {
        return groupName(groups) + "-";
    }

    private static String groupName(int group) {
        return "group" + group;
    }

    private static void publish(Work work, List<SyntheticApp> apps, Publisher publisher) {
        long batchesPerHeartbeat = Math.max(1, SyntheticApp.HEARTBEAT_MS / work.batchMs);
        for (long batch = 0; batch * work.tasksPerBatch < work.tasksPerApp(); batch++) {
            for (SyntheticApp app : apps) {
                app.pass(work.batchMs).work((int) Math.min(work.tasksPerBatch, work.tasksPerApp() - app.tasks()));
                publisher.send(batch % batchesPerHeartbeat == 0 ? app.beat() : app);
            }
        }
        apps.forEach(app -> publisher.send(app.end()));
    }

    @Override
    public void close() {
        backlog.close();
        service.close();
    }
}
