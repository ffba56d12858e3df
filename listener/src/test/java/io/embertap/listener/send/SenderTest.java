package io.embertap.listener.send;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.embertap.driver.config.Sizes;
import io.embertap.protocol.Batch;
import io.embertap.protocol.BatchCodec;
import io.embertap.protocol.Heartbeat;
import io.embertap.protocol.InvalidBatchException;
import io.embertap.protocol.RunKey;
import io.embertap.protocol.TaskColumn;
import io.embertap.protocol.TaskEnds;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class SenderTest {
    private static final long LONG_ENOUGH = TimeUnit.SECONDS.toNanos(60);

    private final EventBuffer buffer = new EventBuffer(32 * Sizes.MIB);
    private final FakeTransport transport = new FakeTransport();
    private final Sender sender = new Sender(buffer, transport, events -> {}, Heartbeat::new, 100);

    @BeforeEach
    void start() {
        sender.identify(RunKey.of("prod", "app", null, 1));
        sender.start();
    }

    @AfterEach
    void finish() {
        sender.finish();
    }

    @Test
    void whatWaitedThroughAnOutageArrivesOnceAndInOrder() {
        transport.down = true;
        IntStream.range(0, 30_000).forEach(task -> buffer.addTask("1", EventBufferTest.busyTask(task)));
        assertThat(sender.flush(TimeUnit.MILLISECONDS.toNanos(300))).isFalse();

        transport.down = false;

        assertThat(sender.flush(LONG_ENOUGH)).isTrue();
        assertEveryTaskArrived(30_000);
    }

    @Test
    void aBrokerWithASmallLimitGetsSmallerBatches() {
        transport.limit = 200_000;
        IntStream.range(0, 5000).forEach(task -> buffer.addTask("1", EventBufferTest.busyTask(task)));

        assertThat(sender.flush(LONG_ENOUGH)).isTrue();
        assertEveryTaskArrived(5000);
    }

    @Test
    void anIdleAppStillSendsHeartbeats() {
        await().until(() -> transport.received.stream()
                        .flatMap(batch -> batch.events.stream())
                        .filter(Heartbeat.class::isInstance)
                        .count()
                >= 3);
    }

    @Test
    void onceTheAppHasEndedEachBatchOfABacklogSaysSo() {
        transport.down = true;
        IntStream.range(0, 30_000).forEach(task -> buffer.addTask("1", EventBufferTest.busyTask(task)));
        sender.finish();
        transport.down = false;

        assertThat(sender.flush(LONG_ENOUGH)).isTrue();
        // The first two may have been put together before the end.
        assertThat(transport.received.stream().skip(2))
                .isNotEmpty()
                .allSatisfy(batch -> assertThat(batch.events).last().hasFieldOrPropertyWithValue("ended", true));
    }

    @Test
    void ofManyContextsThatStopDuringAnOutageOnlyTheLatestKeepTrying() {
        List<FakeTransport> transports =
                IntStream.range(0, 20).mapToObj(context -> new FakeTransport()).toList();
        for (FakeTransport own : transports) {
            own.down = true;
            EventBuffer events = new EventBuffer(Sizes.MIB);
            events.addTask("1", EventBufferTest.busyTask(0));
            Sender ofContext = new Sender(events, own, batch -> {}, Heartbeat::new, 100);
            ofContext.identify(RunKey.of("prod", "app", null, 1));
            ofContext.start();
            ofContext.finish();
        }

        await().until(() -> transports.subList(0, 12).stream().allMatch(own -> own.closed));
        transports.forEach(own -> own.down = false);
        await().until(() -> transports.subList(12, 20).stream().noneMatch(own -> own.received.isEmpty()));
    }

    private void assertEveryTaskArrived(int tasks) {
        List<Batch> batches = List.copyOf(transport.received);
        assertThat(batches.stream().mapToLong(batch -> batch.sequence).toArray())
                .isEqualTo(LongStream.range(0, batches.size()).toArray());
        assertThat(batches.stream()
                        .flatMap(batch -> batch.events.stream())
                        .filter(TaskEnds.class::isInstance)
                        .flatMapToLong(event -> Arrays.stream(((TaskEnds) event).column(TaskColumn.TASK_ID)))
                        .toArray())
                .isEqualTo(LongStream.range(0, tasks).toArray());
    }

    private static final class FakeTransport implements Transport {
        final List<Batch> received = new CopyOnWriteArrayList<>();
        volatile boolean down;
        volatile boolean closed;
        volatile int limit = Integer.MAX_VALUE;

        @Override
        public Outcome send(String key, byte[] batch) {
            if (down) {
                return Outcome.FAILED;
            } else if (batch.length > limit) {
                return Outcome.TOO_LARGE;
            }
            try {
                received.add(BatchCodec.decode(batch));
                return Outcome.DELIVERED;
            } catch (InvalidBatchException e) {
                throw new UncheckedIOException(e);
            }
        }

        @Override
        public void open() {}

        @Override
        public String destination() {
            return "a list";
        }

        @Override
        public String trouble() {
            return "it is down";
        }

        @Override
        public void close() {
            closed = true;
        }
    }
}
