package io.embertap.launch;

import static java.util.Objects.requireNonNull;

import io.embertap.api.WorkloadKey;
import io.embertap.driver.app.AppDescriber;
import io.embertap.driver.app.LaunchFile;
import io.embertap.driver.app.Workloads;
import io.embertap.driver.cause.FailureCause;
import io.embertap.driver.config.ClientFile;
import io.embertap.driver.config.KafkaFaults;
import io.embertap.driver.config.ListenerKeys;
import io.embertap.driver.config.ListenerSettings;
import io.embertap.driver.config.ProducerSettings;
import io.embertap.driver.config.SparkSettings;
import io.embertap.driver.text.Credentials;
import io.embertap.driver.text.EventScrubber;
import io.embertap.driver.text.Scrubber;
import io.embertap.driver.text.TextMode;
import io.embertap.finding.AffectedApp;
import io.embertap.protocol.AppInfo;
import io.embertap.protocol.ApplicationEnd;
import io.embertap.protocol.ApplicationStart;
import io.embertap.protocol.Batch;
import io.embertap.protocol.BatchCodec;
import io.embertap.protocol.Event;
import io.embertap.protocol.KafkaNames;
import io.embertap.protocol.ProgramExit;
import io.embertap.protocol.RunKey;
import io.embertap.protocol.RunOutcome;
import io.embertap.tuning.loop.LaunchIds;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;

/** One submission: how it is recognised, and the record of its exit code, which goes to Kafka as its listener's events do. */
public final class Launch implements AutoCloseable {
    private static final Duration KAFKA_LIMIT = Duration.ofSeconds(3);

    public final String id;
    private final ListenerSettings settings;
    private final Path directory;
    private final AppInfo app;
    private final long startTime = System.currentTimeMillis();
    private @Nullable Tuning tuning;

    /** Takes all the job's settings, with its name or else the one that Spark would give it. */
    public Launch(Map<String, String> jobs, String program) throws IOException {
        Map<String, String> all = new HashMap<>(jobs);
        all.putIfAbsent("spark.app.name", program);
        app = AppDescriber.describe(new SparkSettings(all), null, scrubber(all));
        id = LaunchIds.of(program + "\n" + app.workload, jobs, UUID.randomUUID().toString());
        all.put(ListenerKeys.LAUNCH_ID.key, id);
        settings = new ListenerSettings(all);
        directory = Files.createTempDirectory("embertap-run-");
    }

    /** As far as it can be known before the program runs, which may give itself another name. */
    WorkloadKey workload() {
        return new WorkloadKey(settings.cluster, AffectedApp.scopeOf(app.labels), Workloads.of(app));
    }

    /** Whether the service can tell which workload this launch was of. */
    public boolean teachesTuning() {
        return runId().isPresent() || (tuning != null && tuning.workload() != null);
    }

    public void tuneWith(Tuning given) {
        tuning = given;
    }

    public Map<String, String> variables() {
        return Map.of(LaunchFile.VARIABLE, directory.toString());
    }

    /** The run of the latest context that the program has made on this machine. */
    public Optional<String> runId() {
        return LaunchFile.read(directory, id).map(batch -> batch.run.runId());
    }

    /** Makes up a run if the program never had a context. */
    public Batch exit(int code) {
        long now = System.currentTimeMillis();
        ProgramExit exit = ProgramExit.withCode(ProgramExit.LAUNCHER, now, code);
        Optional<Batch> started = LaunchFile.read(directory, id);
        if (started.isPresent()) {
            started.get().events.add(exit);
            return started.get();
        }
        exit.failureCause = exit.outcome == RunOutcome.FAILED ? FailureCause.NEVER_STARTED.id() : null;
        Scrubber scrubber = scrubber(settings.all);
        ApplicationStart start = new ApplicationStart();
        start.app = AppDescriber.describe(settings.spark, null, scrubber);
        // The cluster may have refused the tuned size, and the workload that it was for must hear of that.
        if (tuning != null && tuning.workload() != null) {
            start.app.workload = requireNonNull(tuning.workload());
            start.app.workloadGiven = true;
            start.app.tuning = tuning.settings();
        }
        ApplicationEnd end = new ApplicationEnd();
        end.time = now;
        List<Event> events = List.of(start, end, exit);
        EventScrubber.scrub(events, scrubber);
        return Batch.of(
                RunKey.of(settings.cluster, "submit-" + id.substring(id.length() - 12), null, startTime),
                id,
                0,
                events);
    }

    /** Returns why it could not be sent, if it could not. */
    public Optional<String> publish(Batch batch) throws InterruptedException {
        FutureTask<RecordMetadata> sending = new FutureTask<>(() -> send(batch));
        Thread thread = new Thread(sending, "embertap-exit-code");
        thread.setDaemon(true);
        thread.start();
        try {
            sending.get(KAFKA_LIMIT.toMillis(), TimeUnit.MILLISECONDS);
            return Optional.empty();
        } catch (TimeoutException e) {
            return Optional.of("Kafka does not answer");
        } catch (ExecutionException e) {
            return Optional.of(Credentials.in(settings.all).removeFrom(KafkaFaults.describe(e, settings.kafka)));
        }
    }

    @Override
    public void close() {
        try {
            Utils.delete(directory.toFile());
        } catch (IOException left) {
            // It must not change the job's exit code.
        }
    }

    private RecordMetadata send(Batch batch) throws IOException, ExecutionException, InterruptedException {
        Map<String, Object> producerSettings = ProducerSettings.merge(ClientFile.merge(settings.kafka), "embertap-run");
        producerSettings.put("compression.type", "none");
        try (Producer<String, byte[]> producer =
                new KafkaProducer<>(producerSettings, new StringSerializer(), new ByteArraySerializer())) {
            return producer.send(new ProducerRecord<>(
                            KafkaNames.eventsTopic(settings.topicPrefix), batch.run.runId(), BatchCodec.encode(batch)))
                    .get();
        }
    }

    private static Scrubber scrubber(Map<String, String> all) {
        Credentials credentials = Credentials.in(all);
        System.getenv().forEach(credentials::learn);
        return new Scrubber(TextMode.of(new SparkSettings(all)), credentials);
    }
}
