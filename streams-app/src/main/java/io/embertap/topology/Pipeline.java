package io.embertap.topology;

import io.embertap.analysis.AnalysisSettings;
import io.embertap.analysis.aggregate.StoredProfile;
import io.embertap.cluster.WatchedCluster;
import io.embertap.fleet.Fleet;
import io.embertap.fleet.Processing;
import io.embertap.startup.SetupException;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.streams.CloseOptions;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.KeyQueryMetadata;
import org.apache.kafka.streams.StoreQueryParameters;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.errors.InvalidStateStoreException;
import org.apache.kafka.streams.errors.StreamsUncaughtExceptionHandler;
import org.apache.kafka.streams.processor.LogAndSkipOnInvalidTimestamp;
import org.apache.kafka.streams.state.HostInfo;
import org.apache.kafka.streams.state.QueryableStoreTypes;
import org.apache.kafka.streams.state.ReadOnlyKeyValueStore;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One replica's work on Kafka: the Streams instance, its ticks, and its copy of the fleet. */
public final class Pipeline implements Processing, AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Pipeline.class);
    private static final Duration CLOSE_TIMEOUT = Duration.ofSeconds(20);
    private static final Duration RESTART_PAUSE = Duration.ofSeconds(5);

    private final KafkaStreams streams;
    private final Ticker ticker;
    private final FleetReader fleetReader;
    private final CapacityWatches watches;
    private final Replica replica;
    private final Supplier<Share> share;

    private Pipeline(
            KafkaStreams streams,
            Ticker ticker,
            FleetReader fleetReader,
            CapacityWatches watches,
            Replica replica,
            Supplier<Share> share) {
        this.share = share;
        this.watches = watches;
        this.streams = streams;
        this.ticker = ticker;
        this.fleetReader = fleetReader;
        this.replica = replica;
    }

    public static Pipeline start(
            KafkaAccess access,
            Replica replica,
            AnalysisSettings settings,
            Map<String, WatchedCluster> clusters,
            Fleet fleet,
            MeterRegistry registry)
            throws InterruptedException {
        TopicProvisioner.Layout layout = TopicProvisioner.provision(access);
        PipelineMeters meters = new PipelineMeters(registry);
        WatchAssignment duty = new WatchAssignment();
        try {
            KafkaStreams streams = new KafkaStreams(
                    MonitorTopology.build(access.topics(), layout.eventPartitions(), settings, duty, fleet, meters),
                    streamsSettings(access, replica, layout.stateId()));
            streams.setUncaughtExceptionHandler(failure -> restartThread(failure, meters));
            Gauge.builder(
                            "embertap.standby.tasks",
                            () -> streams.state().isRunningOrRebalancing()
                                    ? streams.metadataForLocalThreads().stream()
                                            .mapToInt(thread ->
                                                    thread.standbyTasks().size())
                                            .sum()
                                    : 0)
                    .description("Other replicas' tasks of whose state this one keeps a copy")
                    .register(registry);
            FleetReader reader = new FleetReader(access, fleet, meters);
            // A watch sees apps that have no listener.
            BooleanSupplier idle = () -> clusters.isEmpty() && reader.seesNoActivity();
            Supplier<Share> share =
                    () -> Share.of(streams, replica, access.topics().events(), layout.eventPartitions());
            Pipeline pipeline = new Pipeline(
                    streams,
                    new Ticker(access, share, idle, meters),
                    reader,
                    new CapacityWatches(access, duty, settings),
                    replica,
                    share);
            fleet.watches().expect(clusters.keySet());
            pipeline.watches.start(clusters, layout.eventPartitions(), registry);
            streams.start();
            pipeline.ticker.start();
            pipeline.fleetReader.start();
            return pipeline;
        } catch (KafkaException e) {
            throw new SetupException("Kafka Streams cannot start: " + SetupException.rootMessage(e), e);
        }
    }

    static Properties streamsSettings(KafkaAccess access, Replica replica, String stateId) {
        Properties settings = new Properties();
        settings.put(StreamsConfig.COMMIT_INTERVAL_MS_CONFIG, 200);
        settings.put(StreamsConfig.NUM_STANDBY_REPLICAS_CONFIG, 1);
        settings.put(StreamsConfig.ROCKSDB_CONFIG_SETTER_CLASS_CONFIG, RocksMemory.class);
        // A poll is unpacked whole, and after an outage every batch is a large one.
        settings.put(StreamsConfig.mainConsumerPrefix(ConsumerConfig.MAX_POLL_RECORDS_CONFIG), 100);
        settings.put(
                StreamsConfig.mainConsumerPrefix(ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG), KafkaAccess.FETCH_WAIT_MS);
        // Events and comparisons share a task, and neither need wait for the other.
        settings.put(StreamsConfig.MAX_TASK_IDLE_MS_CONFIG, StreamsConfig.MAX_TASK_IDLE_MS_DISABLED);
        settings.put(ProducerConfig.COMPRESSION_TYPE_CONFIG, "lz4");
        // A new partition can refuse its first request and take the second, which puts them out of order (KAFKA-15591).
        settings.put(ProducerConfig.MAX_IN_FLIGHT_REQUESTS_PER_CONNECTION, 1);
        settings.put(ProducerConfig.BATCH_SIZE_CONFIG, 128 * 1024);
        settings.put(StreamsConfig.mainConsumerPrefix(ConsumerConfig.GROUP_INSTANCE_ID_CONFIG), replica.id());
        settings.putAll(access.clientSettings("streams"));
        settings.put(StreamsConfig.APPLICATION_ID_CONFIG, access.topics().applicationId());
        settings.put(StreamsConfig.APPLICATION_SERVER_CONFIG, replica.host() + ":" + replica.port());
        settings.put(StreamsConfig.PROCESSING_GUARANTEE_CONFIG, StreamsConfig.EXACTLY_ONCE_V2);
        settings.put(
                StreamsConfig.STATE_DIR_CONFIG,
                replica.stateDirectory().resolve(stateId).toString());
        settings.put(StreamsConfig.DEFAULT_KEY_SERDE_CLASS_CONFIG, Serdes.ByteArraySerde.class);
        settings.put(StreamsConfig.DEFAULT_VALUE_SERDE_CLASS_CONFIG, Serdes.ByteArraySerde.class);
        settings.put(StreamsConfig.DEFAULT_TIMESTAMP_EXTRACTOR_CLASS_CONFIG, LogAndSkipOnInvalidTimestamp.class);
        return settings;
    }

    /** A long outage of Kafka ends a Streams thread. Nothing was committed, so a new one can take over. */
    private static StreamsUncaughtExceptionHandler.StreamThreadExceptionResponse restartThread(
            Throwable failure, PipelineMeters meters) {
        meters.errors.increment();
        if (ExceptionUtils.indexOfType(failure, VirtualMachineError.class) >= 0) {
            LOG.error("Processing stopped for good", failure);
            return StreamsUncaughtExceptionHandler.StreamThreadExceptionResponse.SHUTDOWN_CLIENT;
        }
        LOG.warn("Processing stopped and will start again: {}", SetupException.rootMessage(failure));
        LOG.debug("The failure in full", failure);
        try {
            Thread.sleep(RESTART_PAUSE.toMillis());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        return StreamsUncaughtExceptionHandler.StreamThreadExceptionResponse.REPLACE_THREAD;
    }

    @Override
    public Optional<String> trouble() {
        KafkaStreams.State state = streams.state();
        if (!alive()) {
            return Optional.of("processing has stopped");
        }
        return ticker.trouble()
                .or(fleetReader::trouble)
                .or(() -> state == KafkaStreams.State.RUNNING
                        ? Optional.empty()
                        : Optional.of("Kafka Streams is in the state " + state));
    }

    @Override
    public boolean alive() {
        return !streams.state().hasStartedOrFinishedShuttingDown()
                && ticker.alive()
                && fleetReader.alive()
                && watches.alive();
    }

    @Override
    public Predicate<String> ownRuns() {
        return share.get()::hasRun;
    }

    @Override
    public <T> Lookup<T> lookUp(String runId, Function<StoredProfile, T> view) {
        try {
            KeyQueryMetadata owner = streams.queryMetadataForKey(Topics.RUN_STORE, runId, new StringSerializer());
            if (owner == null || owner.activeHost().equals(HostInfo.unavailable())) {
                return new Lookup.Moving<>();
            }
            if (!owner.activeHost().equals(replica.address())) {
                return new Lookup.Elsewhere<>(
                        owner.activeHost().host(), owner.activeHost().port());
            }
            ReadOnlyKeyValueStore<String, byte[]> store = streams.store(StoreQueryParameters.fromNameAndType(
                            Topics.RUN_STORE, QueryableStoreTypes.<String, byte[]>keyValueStore())
                    .withPartition(owner.partition()));
            return StoredProfile.load(new KeyValueRows(store), runId)
                    .<Lookup<T>>map(profile -> new Lookup.Here<>(view.apply(profile)))
                    .orElseGet(Lookup.Unknown::new);
        } catch (InvalidStateStoreException | IllegalStateException moving) {
            return new Lookup.Moving<>();
        }
    }

    @Override
    public void close() {
        watches.close();
        ticker.close();
        fleetReader.close();
        streams.close(CloseOptions.timeout(CLOSE_TIMEOUT)
                .withGroupMembershipOperation(
                        replica.returns()
                                ? CloseOptions.GroupMembershipOperation.REMAIN_IN_GROUP
                                : CloseOptions.GroupMembershipOperation.LEAVE_GROUP));
    }
}
