package io.embertap.listener;

import static org.assertj.core.api.Assertions.assertThat;

import io.embertap.protocol.Heartbeat;
import io.embertap.protocol.TaskOutcome;
import org.junit.jupiter.api.Test;

class SchedulerStateTest {
    private long now;
    private final SchedulerState eager = new SchedulerState(true, () -> now);
    private final SchedulerState lazy = new SchedulerState(false, () -> now);

    @Test
    void anAppIsStarvedFromItsStartUntilItsFirstExecutor() {
        assertThat(after(eager, 500).starvedMs).isEqualTo(500);

        eager.executorAdded("1", 2, 0);
        assertThat(after(eager, 500).starvedMs).isNull();
    }

    @Test
    void anAppThatScaledToZeroIsStarvedOnlyFromItsNextStage() {
        assertThat(after(lazy, 9000).starvedMs).isNull();

        lazy.stageSubmitted(0, 0, 4, 0, now);
        Heartbeat heartbeat = after(lazy, 500);
        assertThat(heartbeat.starvedMs).isEqualTo(500);
        assertThat(heartbeat.pendingTasks).isEqualTo(4);
    }

    @Test
    void losingTheLastExecutorRestartsTheClock() {
        eager.executorAdded("1", 1, 0);
        eager.stageSubmitted(0, 0, 2, 0, now);
        eager.taskStarted(0, 0, now);
        assertThat(after(eager, 9000).starvedMs).as("a long task").isNull();

        eager.taskEnded(0, 0, 0, TaskOutcome.FAILED, now);
        eager.executorRemoved("1");
        assertThat(after(eager, 500).starvedMs).isEqualTo(500);
    }

    @Test
    void executorsThatNeverStartAreNoProgress() {
        now = 400;
        eager.executorRemoved("1");

        assertThat(after(eager, 100).starvedMs).isEqualTo(500);
    }

    @Test
    void executorsOfAnotherResourceProfileDoNotServeAStage() {
        eager.executorAdded("1", 2, 0);
        eager.stageSubmitted(0, 0, 2, 1, now);

        assertThat(after(eager, 500).starvedMs).isEqualTo(500);
    }

    @Test
    void tasksThatWaitBesideAFreeExecutorAreUnscheduledAndNotStarved() {
        eager.executorAdded("1", 2, 0);
        assertThat(after(eager, 9000).unscheduledMs).isNull();
        eager.stageSubmitted(0, 0, 2, 0, now);
        assertThat(after(eager, 500)).extracting("unscheduledMs", "starvedMs").containsExactly(500L, null);

        eager.taskStarted(0, 0, now);
        assertThat(after(eager, 500).unscheduledMs).isNull();
    }

    @Test
    void afterALostEventAWaitingStageIsNoDemand() {
        lazy.stageSubmitted(0, 0, 4, 0, now);
        lazy.doubtDemand(now);

        assertThat(after(lazy, 500).starvedMs).isNull();
    }

    @Test
    void norIsOneWhoseStartWasStillQueuedAtTheLoss() {
        lazy.doubtDemand(2000);
        lazy.stageSubmitted(0, 0, 4, 0, 1900);
        assertThat(after(lazy, 500).starvedMs).isNull();

        lazy.stageSubmitted(1, 0, 4, 0, 2100);
        assertThat(after(lazy, 500).starvedMs).isEqualTo(500);
    }

    private Heartbeat after(SchedulerState state, long millis) {
        now += millis;
        Heartbeat heartbeat = new Heartbeat();
        state.describe(heartbeat);
        return heartbeat;
    }
}
