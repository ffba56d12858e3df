package io.embertap.system;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.embertap.benchmarks.load.BrokerProcess;
import io.embertap.benchmarks.load.SyntheticApp;
import io.embertap.startup.Ports;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.function.IntToLongFunction;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.utils.Utils;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * After each fault under load, the totals, outcomes, costs, tuning and findings are those of an undisturbed run. The seed gives the load and the
 * moment of the fault; {@code -Dembertap.seed} tries another.
 */
class FaultsIT {
    private static final long SEED = Long.getLong("embertap.seed", 9);
    private static final long YEAR_MS = Duration.ofDays(365).toMillis();
    private static final List<String> PLANTED = List.of(
            "result_divergence critical firing [worker-2, worker-3]",
            "run_failed warning firing [worker-4]",
            "run_failed warning firing [worker-5]",
            "scheduling_deadlock critical firing " + SeededFleet.STUCK,
            "shuffle_corruption critical firing [worker-1]");

    private static FleetOutcome undisturbed;

    @RegisterExtension
    final Bench bench = new Bench();

    private final Random random = new Random(SEED);
    private SeededFleet fleet;

    @BeforeEach
    void runUndisturbedOnce() throws Exception {
        if (undisturbed != null) {
            return;
        }
        RunningService service = start(serve("undisturbed", null));
        startFleet(service.kafka, worker -> 0);
        // Its first result must have been compared before the second comes.
        awaitFirstResult(service);
        List<SyntheticApp> workers = List.copyOf(fleet.workers);
        fleet.finish();
        workers.forEach(app -> await().atMost(RunningService.PATIENCE)
                .ignoreExceptions()
                .until(() -> service.ended(app.run.appId)
                                .at("/totals/numCompleteTasks")
                                .asLong()
                        == app.tasks()));
        await().atMost(RunningService.PATIENCE).untilAsserted(() -> {
            FleetOutcome outcome = FleetOutcome.of(service);
            assertThat(outcome.findings()).isEqualTo(PLANTED);
            assertThat(outcome.apps().values())
                    .filteredOn(app -> app.path("outcome").asText().equals("succeeded"))
                    .hasSize(workers.size() - 2);
            assertThat(outcome.costs().values())
                    .hasSameSizeAs(workers)
                    .allMatch(line -> line.path("runs").asInt() == 1
                            && line.path("coreHours").asDouble() > 0);
            assertThat(List.of("worker-4", "worker-5")).allSatisfy(failed -> {
                assertThat(outcome.apps().get(failed).path("cause").asText()).isEqualTo("executor_heap");
                assertThat(outcome.tunings()
                                .get(failed)
                                .at("/settings/spark.executor.memory")
                                .asText())
                        .isEqualTo("16g");
            });
        });
        undisturbed = FleetOutcome.of(service);
        fleet.close();
        service.child.kill();
    }

    @AfterEach
    void stopFleet() {
        if (fleet != null) {
            fleet.close();
        }
    }

    @Tag("full")
    @Test
    void repeatsGarbageAndClocksAYearOff() throws Exception {
        RunningService service = start(serve("a", null));
        startFleet(service.kafka, worker -> (worker % 3 - 1) * YEAR_MS);
        List<Map.Entry<String, byte[]>> sent = new ArrayList<>();
        fleet.echo = (key, batch) -> {
            sent.add(Map.entry(key, batch));
            // The latest batch again, as after a lost answer, or any earlier one.
            Map.Entry<String, byte[]> again =
                    sent.get(random.nextBoolean() ? sent.size() - 1 : random.nextInt(sent.size()));
            fleet.publisher.send(again.getKey(), again.getValue());
        };
        awaitFirstResult(service);
        fleet.release(SeededFleet.STEPS, 1);
        List<byte[]> junk = junk();
        for (SyntheticApp victim : fleet.workers.subList(0, SeededFleet.PARTITIONS)) {
            junk.forEach(record -> fleet.publisher.send(victim.runId, record));
        }

        assertUndisturbed(service);
        String metrics = service.text("/metrics");
        assertThat(metrics)
                .contains("embertap_dead_letters_total{reason=\"unreadable\"} " + SeededFleet.PARTITIONS * junk.size()
                        + ".0")
                .contains("embertap_errors_total 0.0")
                .containsPattern("embertap_batches_repeated_total [1-9]\\d{3}");
    }

    @Test
    void theEmbeddedServiceIsKilled() throws Exception {
        ProcessBuilder serve = serve("a", null);
        RunningService service = start(serve);
        runUntilTheFault(service);

        service.child.kill();

        assertUndisturbed(start(serve));
    }

    @Tag("full")
    @Test
    void theStateDirectoryIsDeleted() throws Exception {
        ProcessBuilder serve = serve("a", null);
        RunningService service = start(serve);
        runUntilTheFault(service);

        stop(service);
        assertThat(bench.directory.resolve("a/state")).isNotEmptyDirectory();
        Utils.delete(bench.directory.resolve("a/state").toFile());

        assertUndisturbed(start(serve));
    }

    /** Both outlast the time after which a silent app is lost, and the longer one Streams' own time-outs. */
    @Tag("full")
    @ParameterizedTest
    @ValueSource(ints = {15, 100})
    void theBrokerIsKilled(int secondsAway) throws Exception {
        BrokerProcess broker = broker();
        RunningService service = start(serve("a", broker));
        runUntilTheFault(service);

        broker.kill();
        Thread.sleep(secondsAway * 1000L);
        broker.restart();

        assertUndisturbed(service);
    }

    @Tag("full")
    @Test
    void oneOfThreeReplicasIsKilled() throws Exception {
        BrokerProcess broker = broker();
        List<RunningService> replicas = new ArrayList<>();
        for (String name : List.of("a", "b", "c")) {
            replicas.add(start(serve(name, broker)));
        }
        awaitSpread(broker, replicas);
        runUntilTheFault(replicas.get(0));

        replicas.remove(random.nextInt(replicas.size())).child.kill();

        assertUndisturbed(replicas.get(0));
        assertThat(FleetOutcome.of(replicas.get(1))).isEqualTo(undisturbed);
    }

    @Tag("full")
    @Tag("ci")
    @Test
    void aRollingRestartPagesOnceForEachFinding() throws Exception {
        BrokerProcess broker = broker();
        List<ProcessBuilder> commands =
                Stream.of("a", "b", "c").map(name -> serve(name, broker)).toList();
        List<RunningService> replicas = new ArrayList<>();
        for (ProcessBuilder command : commands) {
            replicas.add(start(command));
        }
        awaitSpread(broker, replicas);
        try (Webhook pager = new Webhook();
                Webhook chat = new Webhook()) {
            Monitoring monitoring = new Monitoring(
                    bench, replicas.stream().map(replica -> replica.url).toArray(String[]::new));
            monitoring.page(pager, chat);
            startFleet(broker.address(), worker -> 0);
            awaitFirstResult(replicas.get(0));
            fleet.release(SeededFleet.STEPS / 3, 1);
            await().atMost(RunningService.PATIENCE).until(() -> pager.posts.size() >= 2);

            fleet.release(SeededFleet.STEPS - 1, 6);
            for (int replica = 0; replica < replicas.size(); replica++) {
                stop(replicas.get(replica));
                replicas.set(replica, start(commands.get(replica)));
            }

            assertUndisturbed(replicas.get(0));
            for (RunningService replica : replicas) {
                await().atMost(RunningService.PATIENCE)
                        .untilAsserted(
                                () -> assertThat(FleetOutcome.of(replica)).isEqualTo(undisturbed));
                assertThat(replica.text("/metrics").lines().map(line -> line.replaceFirst(" [-\\d.E]+$", "")))
                        .doesNotHaveDuplicates();
            }
            await().atMost(RunningService.PATIENCE)
                    .during(Duration.ofSeconds(30))
                    .untilAsserted(() -> assertThat(pager.posts)
                            .extracting(post -> post.path("event_action").asText())
                            .containsExactly("trigger", "trigger", "trigger"));
            assertThat(chat.posts).hasSize(2).allMatch(post -> post.toString().contains("A Spark run failed"));
            long tasks = undisturbed.apps().values().stream()
                    .mapToLong(app -> app.at("/totals/numCompleteTasks").asLong())
                    .sum();
            assertThat(monitoring.query("count(embertap_ready == 1)")).isEqualTo(3);
            // Each app's series come from its own replica alone.
            await().atMost(RunningService.PATIENCE)
                    .untilAsserted(() -> assertThat(monitoring.query("sum(embertap_app_tasks_total)"))
                            .isEqualTo((double) tasks));
        }
    }

    private List<byte[]> junk() {
        byte[] noise = new byte[5000];
        new Random(SEED).nextBytes(noise);
        String head = "{\"version\":1,\"run\":{\"cluster\":\"prod\",\"appId\":\"x\"},\"producer\":\"p\",\"events\":[";
        return Arrays.asList(
                null,
                noise,
                head.getBytes(UTF_8),
                (head + " ".repeat(1_000_000) + "]}").getBytes(UTF_8),
                (head + "{\"kind\":\"tasks\",\"count\":9999,\"columns\":{\"stageId\":1}},".repeat(10_000) + "{}]}")
                        .getBytes(UTF_8),
                "{\"version\":2,\"run\":7,\"events\":{\"tasks\":\"AAAA\"}}".getBytes(UTF_8));
    }

    private BrokerProcess broker() throws IOException, InterruptedException {
        return new BrokerProcess(bench.project, bench.children, bench.directory.resolve("kafka"));
    }

    /** The thresholds are short, so that a false alarm has time to come. */
    private ProcessBuilder serve(String name, BrokerProcess broker) {
        return RunningService.command(
                "serve",
                "--data-dir=" + bench.directory.resolve(name),
                "--http-port=" + Ports.free(),
                broker == null ? "--kafka-port=" + Ports.free() : "--bootstrap-servers=" + broker.address(),
                "--set=topic.partitions=" + SeededFleet.PARTITIONS,
                "--set=stall.after=5s");
    }

    private RunningService start(ProcessBuilder serve) throws IOException {
        return RunningService.start(bench.children, serve);
    }

    private static void stop(RunningService service) throws InterruptedException {
        service.child.process().destroy();
        assertThat(service.child.process().waitFor(1, TimeUnit.MINUTES)).isTrue();
    }

    private void startFleet(String kafka, IntToLongFunction skewMs) {
        fleet = new SeededFleet(kafka, SEED, skewMs);
    }

    private void awaitFirstResult(RunningService service) {
        fleet.release(5, 1);
        await().atMost(RunningService.PATIENCE)
                .untilAsserted(
                        () -> assertThat(service.json("/api/v1/apps/worker-2").at("/resultChecks/unchecked"))
                                .isNotEmpty());
    }

    /** Returns in mid-flow, with the deadlock firing. */
    private void runUntilTheFault(RunningService service) {
        startFleet(service.kafka, worker -> 0);
        awaitFirstResult(service);
        service.awaitFinding("small", "scheduling_deadlock", "severity", "critical");
        fleet.release(SeededFleet.STEPS - 5, 1);
        fleet.awaitStep(14 + random.nextInt(16));
    }

    /** Waits until each replica owns a partition of the events, and each partition has a standby. */
    private void awaitSpread(BrokerProcess broker, List<RunningService> replicas) {
        try (Admin admin = Admin.create(Map.of("bootstrap.servers", broker.address()))) {
            await().atMost(RunningService.PATIENCE)
                    .untilAsserted(() -> assertThat(admin.describeConsumerGroups(List.of("embertap.service"))
                                    .all()
                                    .get()
                                    .get("embertap.service")
                                    .members())
                            .filteredOn(member -> member.assignment().topicPartitions().stream()
                                    .anyMatch(partition -> partition.topic().equals("embertap.events")))
                            .hasSize(replicas.size()));
        }
        await().atMost(RunningService.PATIENCE).untilAsserted(() -> {
            double standbys = 0;
            for (RunningService replica : replicas) {
                standbys += replica.metric("embertap_standby_tasks");
            }
            assertThat(standbys).isGreaterThanOrEqualTo(SeededFleet.PARTITIONS);
        });
    }

    private void assertUndisturbed(RunningService service) throws ExecutionException, InterruptedException {
        // The workers run on for a while after the recovery, in which a false alarm could come.
        await().atMost(Bench.JOB_LIMIT)
                .ignoreExceptions()
                .during(Duration.ofSeconds(8))
                .until(() -> service.metric("embertap_ready") == 1 && service.metric("embertap_lag_seconds") < 5);
        fleet.finish();
        await().atMost(RunningService.PATIENCE)
                .pollInterval(Duration.ofSeconds(1))
                .untilAsserted(() -> {
                    FleetOutcome outcome = FleetOutcome.of(service);
                    assertThat(outcome.findings()).isEqualTo(undisturbed.findings());
                    assertThat(outcome.apps()).containsExactlyEntriesOf(undisturbed.apps());
                    assertThat(outcome.costs()).containsExactlyEntriesOf(undisturbed.costs());
                    assertThat(outcome.tunings()).containsExactlyEntriesOf(undisturbed.tunings());
                });
    }
}
