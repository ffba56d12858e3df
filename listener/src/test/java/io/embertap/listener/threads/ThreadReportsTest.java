package io.embertap.listener.threads;

import static org.assertj.core.api.Assertions.assertThat;

import io.embertap.protocol.Heartbeat;
import io.embertap.protocol.ThreadSample;
import java.util.List;
import org.junit.jupiter.api.Test;

class ThreadReportsTest {
    private static final int EXECUTORS = 50;

    private long nowMs;
    private final ThreadReports reports = new ThreadReports(() -> nowMs);

    @Test
    void aDeadlockInEveryExecutorAges() {
        reportFromAll(true);
        nowMs += 5000;
        reportFromAll(true);

        assertThat(heartbeat().deadlockedMs).isEqualTo(5000);
    }

    @Test
    void stuckTasksElsewhereDoNotHideADeadlock() {
        report("driver", true);
        reportFromAll(false);

        assertThat(heartbeat().deadlockedThreads).hasSize(1);
    }

    @Test
    void deadlocksThatAreOverMakeRoom() {
        reportFromAll(true);
        nowMs += 30_000;
        assertThat(heartbeat().deadlockedMs).isNull();

        report("driver", true);

        assertThat(heartbeat().deadlockedThreads)
                .extracting(thread -> thread.executorId)
                .containsExactly("driver");
    }

    private void reportFromAll(boolean deadlocked) {
        for (int executor = 0; executor < EXECUTORS; executor++) {
            report(String.valueOf(executor), deadlocked);
        }
    }

    private void report(String executorId, boolean deadlocked) {
        ThreadSample sample = new ThreadSample();
        sample.executorId = executorId;
        sample.deadlocked = deadlocked;
        reports.receive(List.of(sample));
    }

    private Heartbeat heartbeat() {
        Heartbeat heartbeat = new Heartbeat();
        heartbeat.intervalMs = 5000;
        reports.describe(heartbeat);
        return heartbeat;
    }
}
