package io.embertap.topology;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.embertap.analysis.RunMonitor;
import io.embertap.startup.SetupException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Sends the service's own ticks through the partitions of the events topic, to prove that each is flowing. */
final class Ticker implements AutoCloseable {
    /** No run id has an exclamation mark. */
    static final String KEY = "!tick";

    /** A verdict across apps waits for the next round. */
    static final long INTERVAL_MS = 500;

    private static final byte[] KEY_BYTES = KEY.getBytes(UTF_8);
    private static final byte[] VALUE = "{\"version\":1}".getBytes(UTF_8);
    private static final Logger LOG = LoggerFactory.getLogger(Ticker.class);

    private final Producer<byte[], byte[]> producer;
    private final ScheduledExecutorService timer =
            Executors.newSingleThreadScheduledExecutor(task -> new Thread(task, "embertap-ticker"));
    private final String topic;
    private final Supplier<Share> share;
    private final BooleanSupplier idle;
    private final PipelineMeters meters;
    private long tickedAtNanos = System.nanoTime();
    private volatile @Nullable String trouble;
    private volatile @Nullable Future<?> rounds;

    Ticker(KafkaAccess access, Supplier<Share> share, BooleanSupplier idle, PipelineMeters meters) {
        this.idle = idle;
        this.meters = meters;
        topic = access.topics().events();
        this.share = share;
        Map<String, Object> settings = access.clientSettings("ticker");
        // A tick that cannot be sent soon is not worth sending later.
        settings.put(ProducerConfig.ENABLE_IDEMPOTENCE_CONFIG, false);
        settings.put(ProducerConfig.LINGER_MS_CONFIG, 0);
        settings.put(ProducerConfig.MAX_BLOCK_MS_CONFIG, 5000);
        settings.put(ProducerConfig.REQUEST_TIMEOUT_MS_CONFIG, 5000);
        settings.put(ProducerConfig.DELIVERY_TIMEOUT_MS_CONFIG, 8000);
        producer = new KafkaProducer<>(settings, new ByteArraySerializer(), new ByteArraySerializer());
    }

    static boolean isTick(byte @Nullable [] key) {
        return Arrays.equals(key, KEY_BYTES);
    }

    void start() {
        rounds = timer.scheduleWithFixedDelay(this::tickIfDue, 0, INTERVAL_MS, TimeUnit.MILLISECONDS);
    }

    /** A round catches its own failures, but an {@link Error} ends them all. */
    boolean alive() {
        Future<?> started = rounds;
        return started != null && !started.isDone();
    }

    /** Why the latest round of ticks did not arrive, if it did not. */
    Optional<String> trouble() {
        return Optional.ofNullable(trouble);
    }

    private void tickIfDue() {
        boolean resting = trouble == null && idle.getAsBoolean();
        if (!resting || System.nanoTime() - tickedAtNanos >= TimeUnit.MILLISECONDS.toNanos(RunMonitor.IDLE_TICK_MS)) {
            tickedAtNanos = System.nanoTime();
            tick();
        }
        meters.ticksAreApart(resting ? RunMonitor.IDLE_TICK_MS : 0);
    }

    private void tick() {
        try {
            List<Future<?>> sends = new ArrayList<>();
            for (int partition : share.get().partitionsToTick()) {
                sends.add(producer.send(new ProducerRecord<>(topic, partition, KEY_BYTES, VALUE)));
            }
            for (Future<?> send : sends) {
                send.get();
            }
            if (trouble != null) {
                LOG.info("Writing to {} again", topic);
            }
            trouble = null;
        } catch (InterruptedException | InterruptException closing) {
            Thread.currentThread().interrupt();
        } catch (ExecutionException | RuntimeException e) {
            String cause = "cannot write to " + topic + ": " + SetupException.rootMessage(e);
            if (trouble == null) {
                LOG.warn("Stall verdicts are on hold: {}", cause);
            }
            trouble = cause;
        }
    }

    @Override
    public void close() {
        timer.shutdownNow();
        producer.close(Duration.ZERO);
    }
}
