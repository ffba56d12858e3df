package io.embertap.analysis;

import static org.assertj.core.api.Assertions.assertThat;

import io.embertap.analysis.aggregate.RunTables;
import io.embertap.analysis.aggregate.StoredProfile;
import io.embertap.analysis.store.MemoryStore;
import io.embertap.analysis.store.Store;
import io.embertap.api.AppSummary;
import io.embertap.profile.RunProfile;
import io.embertap.protocol.Batch;
import io.embertap.protocol.Heartbeat;
import io.embertap.protocol.JobStart;
import io.embertap.protocol.RunKey;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class RunMonitorTest {
    private static final long START = 1_900_000_000_000L;

    private final Store store = new MemoryStore();
    private final RunKey key = RunKey.of("prod", "etl", null, START);
    private RunMonitor monitor = start();
    private long now = START;

    @BeforeEach
    void hearOneHeartbeat() {
        pass(5);
        Heartbeat beat = new Heartbeat();
        beat.time = now;
        beat.intervalMs = 5000;
        monitor.accept(Batch.of(key, "listener", 0, List.of(beat)), now);
    }

    @Test
    void aRestartDoesNotExcuseASilenceThatBeganBeforeIt() {
        pass(60);
        restart();
        pass(150);

        assertThat(run().state).isEqualTo(RunProfile.State.LOST);
        assertThat(run().lostInOutage).isFalse();
    }

    @Test
    void aSecondRestartDoesNotTakeAwayTheExcuseOfTheFirst() {
        restart();
        pass(60);
        restart();
        pass(150);

        assertThat(run().state).isEqualTo(RunProfile.State.LOST);
        assertThat(run().lostInOutage).isTrue();
    }

    @Test
    void aSummaryDoesNotChangeWithItsRun() {
        AppSummary summary =
                AppSummary.of(StoredProfile.load(store, key.runId()).orElseThrow());

        monitor.accept(Batch.of(key, "listener", 2, List.of(new JobStart())), now);

        assertThat(List.of(run().jobs.started, run().losses.batches)).containsOnly(1L);
        assertThat(List.of(summary.jobCounts().started, summary.missing().batches))
                .containsOnly(0L);
    }

    private RunProfile run() {
        return store.get(RunTables.RUN, key.runId());
    }

    private RunMonitor start() {
        return new RunMonitor(
                new TransactionRunner(store, outcome -> {}, fault -> {
                    throw fault;
                }),
                AnalysisSettings.DEFAULTS);
    }

    private void restart() {
        now += 20_000;
        monitor = start();
    }

    private void pass(int seconds) {
        for (int second = 0; second < seconds; second++) {
            now += 1000;
            monitor.tick(now);
            monitor.judgeChanged(now);
        }
    }
}
