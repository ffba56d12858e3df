package io.embertap.topology;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.embertap.finding.Finding;
import io.embertap.finding.Severity;
import io.embertap.protocol.Heartbeat;
import io.embertap.protocol.ThreadSample;
import io.embertap.testing.FakeDriver;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JobStallTest {
    @RegisterExtension
    final Simulation cluster = new Simulation();

    @Test
    void tasksThatStandStillOrNeverStartWarnUntilTheyMove() {
        FakeDriver hung = cluster.driver("hung").work();
        FakeDriver unscheduled = cluster.driver("unscheduled");
        hung.state.stalledMs = 119_000L;
        cluster.pass(5);
        assertThat(cluster.findingRecords).isEmpty();

        hung.state.stalledMs = 9_000_000L;
        unscheduled.state.unscheduledMs = 120_000L;
        cluster.pass(5);
        assertThat(cluster.firing())
                .extracting(Finding::type, Finding::severity)
                .containsExactly(tuple("job_stalled", Severity.WARNING), tuple("job_stalled", Severity.WARNING));

        hung.state.stalledMs = null;
        unscheduled.jamBus();
        cluster.pass(5);
        assertThat(cluster.firing()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"true,0,0,CRITICAL", "false,130000,130000,CRITICAL", "false,130000,1000,WARNING", "false,10000,10000,"})
    void aThreadDeadlockPagesUnlessTheJobGoesOn(
            boolean inTask, long deadlockedMs, long sinceProgressMs, Severity severity) {
        Heartbeat state = cluster.driver("etl").state;
        ThreadSample thread = new ThreadSample();
        thread.taskId = inTask ? 7L : null;
        state.deadlockedThreads = List.of(thread);
        state.deadlockedMs = deadlockedMs;
        state.sinceProgressMs = sinceProgressMs;
        cluster.pass(5);

        assertThat(cluster.firing().stream().map(Finding::severity).findFirst())
                .isEqualTo(Optional.ofNullable(severity));
    }
}
