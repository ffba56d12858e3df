package io.embertap.benchmarks.soak;

import io.embertap.protocol.Batch;
import java.util.Random;

/** The broker between the drivers and the service. Each of the two goes down now and then. */
final class Kafka {
    private static final int STEPS_BETWEEN_OUTAGES = 1500;

    int brokerOutages;
    int serviceOutages;

    private final Monitor monitor;
    private final Random random;
    private long brokerBackAt;
    private long serviceBackAt;

    Kafka(Monitor monitor, Random random) {
        this.monitor = monitor;
        this.random = random;
    }

    void step(long now) {
        if (random.nextInt(STEPS_BETWEEN_OUTAGES) == 0) {
            brokerOutages++;
            brokerBackAt = Math.max(brokerBackAt, now + outageMs());
        } else if (random.nextInt(STEPS_BETWEEN_OUTAGES) == 0) {
            serviceOutages++;
            serviceBackAt = Math.max(serviceBackAt, now + outageMs());
        }
        monitor.setRunning(now >= Math.max(brokerBackAt, serviceBackAt));
    }

    /** A driver finds the broker again a while after it is back. */
    boolean isReachable(long now, long reconnectMs) {
        return now >= brokerBackAt + reconnectMs;
    }

    void send(Batch batch, long now) {
        monitor.send(batch, now);
    }

    /** From 5 seconds to 15 minutes. */
    private long outageMs() {
        return Math.round(5000 * Math.pow(180, random.nextDouble()));
    }
}
