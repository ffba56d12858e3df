package io.embertap.topology;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.embertap.analysis.AnalysisSettings;
import io.embertap.analysis.RunMonitor;
import io.embertap.analysis.aggregate.StoredProfile;
import io.embertap.api.AppDetail;
import io.embertap.api.AppSummary;
import io.embertap.api.Json;
import io.embertap.capacity.Capacity;
import io.embertap.capacity.CapacityPart;
import io.embertap.capacity.ClusterSummary;
import io.embertap.config.RawSettings;
import io.embertap.config.ServiceSettings;
import io.embertap.cost.Account;
import io.embertap.cost.Prices;
import io.embertap.finding.Finding;
import io.embertap.finding.Severity;
import io.embertap.fleet.Fleet;
import io.embertap.page.ClusterPage;
import io.embertap.page.FindingPage;
import io.embertap.page.Frame;
import io.embertap.page.Pages;
import io.embertap.page.Runbooks;
import io.embertap.protocol.RunKey;
import io.embertap.protocol.RunOutcome;
import io.embertap.testing.FakeDriver;
import io.embertap.testing.Scrape;
import io.embertap.tuning.loop.WorkloadTuning;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.common.utils.Utils;
import org.apache.kafka.streams.TestInputTopic;
import org.apache.kafka.streams.TestOutputTopic;
import org.apache.kafka.streams.TopologyTestDriver;
import org.apache.kafka.streams.state.KeyValueIterator;
import org.apache.kafka.streams.state.KeyValueStore;
import org.apache.kafka.streams.test.TestRecord;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** The real topology under a clock that the test advances, with drivers that heartbeat and a service that ticks. */
public final class Simulation implements BeforeEachCallback, AfterEachCallback {
    static final AnalysisSettings SETTINGS =
            ServiceSettings.from(new RawSettings(), false).analysis();

    private static final long START = Instant.parse("2030-01-01T00:00:00Z").toEpochMilli();

    /** Every record of the findings topic, in order. */
    final List<Finding> findingRecords = new ArrayList<>();

    final PrometheusMeterRegistry meters = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);

    private final Fleet fleet =
            new Fleet(50_000, new Prices("EUR", new Prices.Rates(0.5, 0.25, 2), Map.of()), SETTINGS.tuning());
    private final Topics topics = new Topics("embertap");
    private final Set<FakeDriver> beating = new LinkedHashSet<>();
    private final Map<String, TestOutputTopic<String, byte[]>> outputs = new HashMap<>();
    private TopologyTestDriver driver;
    private TestInputTopic<String, byte[]> events;
    private long now = START;
    private double expectedErrors;
    private boolean serviceClockHeld;
    private Supplier<Capacity> watched;

    @Override
    public void beforeEach(ExtensionContext context) throws IOException {
        Replica replica = new Replica("test", false, "localhost", 1, Files.createTempDirectory("embertap-state-"));
        KafkaAccess access = new KafkaAccess(Map.of("bootstrap.servers", "localhost:1"), topics, 1, null);
        driver = new TopologyTestDriver(
                MonitorTopology.build(topics, 1, SETTINGS, new WatchAssignment(), fleet, new PipelineMeters(meters)),
                Pipeline.streamsSettings(access, replica, ""),
                Instant.ofEpochMilli(START));
        events = driver.createInputTopic(topics.events(), new StringSerializer(), new ByteArraySerializer());
        fleet.markLoaded();
        context.getStore(ExtensionContext.Namespace.create(this)).put("state", (AutoCloseable)
                () -> Utils.delete(replica.stateDirectory().toFile()));
    }

    @Override
    public void afterEach(ExtensionContext context) {
        driver.close();
        assertThat(Scrape.samples(meters.scrape())).containsEntry("embertap_errors_total", expectedErrors);
        // So every detector's test also shows that its findings have a page, and a runbook if they can alert.
        for (Finding finding : findingRecords) {
            assertThat(Pages.finding(new Frame("../", now, null, Map.of()), new FindingPage(finding, fleet, List.of())))
                    .contains(finding.id());
            assertThat(finding.severity() == Severity.INFO || Runbooks.covers(finding.type()))
                    .as("a runbook for " + finding.type())
                    .isTrue();
        }
    }

    void expectErrors(int count) {
        expectedErrors = count;
    }

    public long now() {
        return now;
    }

    public Fleet fleet() {
        return fleet;
    }

    /** A driver that heartbeats from now on. */
    public FakeDriver driver(String appId) {
        return driver(RunKey.of("prod", appId, null, now));
    }

    FakeDriver driver(RunKey run) {
        FakeDriver fake = new FakeDriver(run, () -> now, this::send);
        beating.add(fake);
        return fake;
    }

    public void silence(FakeDriver... fakes) {
        List.of(fakes).forEach(beating::remove);
    }

    void resume(FakeDriver... fakes) {
        beating.addAll(List.of(fakes));
    }

    public void end(FakeDriver fake) {
        fake.end();
        silence(fake);
        pass(5);
    }

    /** Stops its context and exits: with success, unless it has an error to die of. */
    public void exit(FakeDriver fake, String error) {
        fake.stop();
        fake.exit(error == null ? RunOutcome.SUCCEEDED : RunOutcome.FAILED, error);
        silence(fake);
        pass(5);
    }

    /** Lets hours pass with ticks alone, as far apart as they may be. */
    void passQuietly(Duration time) {
        for (long left = time.toMillis(); left > 0; left -= RunMonitor.MAX_TICK_GAP_MS) {
            jump(Duration.ofMillis(RunMonitor.MAX_TICK_GAP_MS));
            send(Ticker.KEY, new byte[0]);
        }
    }

    /** Lets time pass in steps of 5 s, with heartbeats and ticks. */
    public void pass(long seconds) {
        for (long left = seconds * 1000; left > 0; left -= FakeDriver.HEARTBEAT_MS) {
            Duration half = Duration.ofMillis(FakeDriver.HEARTBEAT_MS / 2);
            jump(half);
            send(Ticker.KEY, new byte[0]);
            jump(half);
            beating.forEach(FakeDriver::heartbeat);
            if (watched != null) {
                snapshot(watched.get());
            }
            send(Ticker.KEY, new byte[0]);
        }
    }

    /** Has a snapshot of cluster "prod" sent with each heartbeat, or none. */
    void watch(Supplier<Capacity> source) {
        watched = source;
    }

    private void snapshot(Capacity capacity) {
        List<Capacity> parts = capacity.parts();
        for (int index = 0; index < parts.size(); index++) {
            CapacityPart part = new CapacityPart("prod", "at" + now, index, parts.size(), parts.get(index));
            driver.createInputTopic(topics.demand(), new StringSerializer(), new ByteArraySerializer())
                    .pipeInput("prod", RowCodec.encode(new ClusterMessage(-1, 0, null, null, part, null)), now);
        }
    }

    /** Lets time pass in which no record is written. */
    void jump(Duration duration) {
        now += duration.toMillis();
        if (!serviceClockHeld) {
            driver.advanceWallClockTime(duration);
        }
    }

    /** Processes what the steps write only once the delay is over, as a service that was down would. */
    void processLate(Duration delay, Runnable steps) {
        long back = now + delay.toMillis();
        driver.advanceWallClockTime(delay);
        serviceClockHeld = true;
        steps.run();
        jump(Duration.ofMillis(back - now));
        serviceClockHeld = false;
    }

    void send(String key, byte[] value) {
        events.pipeInput(key, value, now);
        for (TestRecord<String, byte[]> record : read(topics.profiles())) {
            fleet.published(record.key(), parse(record, AppSummary.class));
        }
        for (TestRecord<String, byte[]> record : read(topics.tuning())) {
            fleet.tunings().set(record.key(), parse(record, WorkloadTuning.class));
        }
        for (TestRecord<String, byte[]> record : read(topics.costs())) {
            fleet.accounts().set(record.key(), parse(record, Account.class));
        }
        for (TestRecord<String, byte[]> record : read(topics.findings())) {
            Finding finding = parse(record, Finding.class);
            fleet.findings().set(record.key(), finding);
            if (finding != null) {
                findingRecords.add(finding);
            }
        }
    }

    /** The records of a topic since it was last read. */
    List<TestRecord<String, byte[]>> read(String topic) {
        return outputs.computeIfAbsent(
                        topic,
                        name -> driver.createOutputTopic(name, new StringDeserializer(), new ByteArrayDeserializer()))
                .readRecordsToList();
    }

    /** The page of cluster "prod", from the summaries published so far. */
    String clusterPage() {
        read(topics.watches()).forEach(record -> fleet.watches().set(parse(record, ClusterSummary.class)));
        fleet.watches().expect(Set.of("prod"));
        return Pages.cluster(
                new Frame("../", now, null, Map.of()),
                new ClusterPage(fleet.watches().get("prod").orElseThrow(), fleet));
    }

    List<Finding> firing() {
        return fleet.findings().all(finding -> finding.state() == Finding.State.FIRING);
    }

    public AppSummary summary(FakeDriver fake) {
        return fleet.apps().get(fake.runId()).orElseThrow();
    }

    JsonNode detail(FakeDriver fake) {
        return Json.object(app(fake));
    }

    public AppDetail app(FakeDriver fake) {
        StoredProfile profile = StoredProfile.load(
                        new KeyValueRows(driver.getKeyValueStore(Topics.RUN_STORE)), fake.runId())
                .orElseThrow();
        return AppDetail.of(profile, fleet.findingsOf(fake.runId()), null);
    }

    KeyValueStore<String, byte[]> store(String name) {
        return driver.getKeyValueStore(name);
    }

    List<String> storedKeys() {
        List<String> keys = new ArrayList<>();
        for (String store : List.of(Topics.RUN_STORE, Topics.CLUSTER_STORE)) {
            try (KeyValueIterator<String, byte[]> rows =
                    driver.<String, byte[]>getKeyValueStore(store).all()) {
                rows.forEachRemaining(row -> keys.add(row.key));
            }
        }
        return keys;
    }

    double counter(String series) {
        return Scrape.samples(meters.scrape()).get(series);
    }

    private static <T> T parse(TestRecord<String, byte[]> record, Class<T> type) {
        try {
            return record.value() == null ? null : Json.readRecord(record.value(), type);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
