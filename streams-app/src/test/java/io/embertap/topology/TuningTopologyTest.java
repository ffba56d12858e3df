package io.embertap.topology;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import io.embertap.api.TuningDetail;
import io.embertap.protocol.Batch;
import io.embertap.protocol.BatchCodec;
import io.embertap.testing.ScriptedRun;
import io.embertap.tuning.loop.Step;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The loop from a driver's events to the fleet. */
class TuningTopologyTest {
    private static final String HEAP = "spark.executor.memory";
    private static final String OOM = "java.lang.OutOfMemoryError";

    @RegisterExtension
    final Simulation cluster = new Simulation();

    private int day;

    @Test
    void aFailureIsCuredAndTheRecordExpires() {
        send(next().work().taskFails(OOM, "Java heap space").exits(OOM + ": Java heap space\n\tmost recent failure"));
        assertThat(tuning().settings()).containsExactly(entry(HEAP, "16g"));
        assertThat(tuning().keptSettings()).isEmpty();

        send(next().set(HEAP, "16g", "spark.embertap.tuning", "executor.memory=16g")
                .work()
                .exits(null));
        assertThat(tuning().keptSettings()).containsExactly(entry(HEAP, "16g"));

        cluster.jump(Duration.ofDays(500));
        cluster.pass(5);
        assertThat(cluster.fleet().tunings().find(any -> true)).isEmpty();
    }

    @Test
    void soIsOneThatTheProgramCatchesButNotOneThatARetryCured() {
        send(next().work().taskFails(OOM, "Java heap space").exits(null));
        assertThat(cluster.fleet().tunings().find(any -> true))
                .flatExtracting(TuningDetail::steps)
                .noneMatch(step -> step.purpose() == Step.Purpose.CURE);

        send(next().work()
                .taskFails(OOM, "Java heap space")
                .jobFails(
                        "Job aborted due to stage failure: Task 0 in stage 0.0 failed 4 times, most recent failure: Lost task 0.3 in stage 0.0 (TID 3) (host executor 0): "
                                + OOM + ": Java heap space")
                .exits(null));

        assertThat(tuning().steps()).extracting(Step::purpose).containsExactly(Step.Purpose.CURE);
    }

    @Test
    void forgedEventsCannotPassTheBounds() {
        send(next().set(HEAP, "31g", "spark.embertap.tuning", "jars=evil.jar,driver.memory=900g")
                .work()
                .taskFails(OOM, "Java heap space")
                .exits(OOM + ": Java heap space\n\tmost recent failure"));

        assertThat(tuning().settings()).containsExactly(entry(HEAP, "32g"));
    }

    @Test
    void aWellTunedWorkloadAndAShellHaveNoRecord() {
        send(next().work().exits(null));
        send(next().set("spark.app.name", "Spark shell")
                .work()
                .taskFails(OOM, "Java heap space")
                .exits(OOM));

        assertThat(cluster.fleet().tunings().find(any -> true)).isEmpty();
    }

    private ScriptedRun next() {
        return new ScriptedRun().onDay(day++);
    }

    private void send(ScriptedRun run) {
        cluster.send(run.key().runId(), BatchCodec.encode(Batch.of(run.key(), "producer", 0, run.events())));
        cluster.pass(5);
    }

    private TuningDetail tuning() {
        return cluster.fleet().tunings().find(any -> true).get(0);
    }
}
