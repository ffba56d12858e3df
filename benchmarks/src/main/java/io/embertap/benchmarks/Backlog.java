package io.embertap.benchmarks;

import com.sun.management.OperatingSystemMXBean;
import io.embertap.benchmarks.load.BrokerProcess;
import io.embertap.benchmarks.load.Publisher;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.apache.kafka.clients.producer.ProducerConfig;

/**
 * Measures this process's CPU time while a topology in it works off a backlog. The backlog is written in one
 * transaction, so that the topology sees none of it until the writing is over.
 */
final class Backlog implements AutoCloseable {
    private static final OperatingSystemMXBean SYSTEM =
            (OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean();
    private static final Duration PATIENCE = Duration.ofMinutes(10);

    private final Publisher publisher;

    Backlog(BrokerProcess broker, String topic) {
        publisher = new Publisher(
                broker.address(),
                topic,
                Map.of(ProducerConfig.TRANSACTIONAL_ID_CONFIG, topic, ProducerConfig.TRANSACTION_TIMEOUT_CONFIG, (int)
                        PATIENCE.toMillis()));
        publisher.transactions().initTransactions();
    }

    double cpuSeconds(Consumer<Publisher> writer, BooleanSupplier done) throws InterruptedException {
        publisher.transactions().beginTransaction();
        writer.accept(publisher);
        publisher.flush();
        long before = SYSTEM.getProcessCpuTime();
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        publisher.transactions().commitTransaction();
        while (!done.getAsBoolean()) {
            if (System.nanoTime() - deadline > 0) {
                throw new IllegalStateException("the backlog was not worked off");
            }
            Thread.sleep(50);
        }
        return (SYSTEM.getProcessCpuTime() - before) / 1e9;
    }

    @Override
    public void close() {
        publisher.close();
    }
}
