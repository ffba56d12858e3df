package io.embertap.tuning.loop;

import static io.embertap.driver.config.Sizes.GIB;
import static io.embertap.tuning.loop.ModelWorkload.HEAP;
import static io.embertap.tuning.loop.ModelWorkload.PARTITIONS;
import static io.embertap.tuning.loop.ModelWorkload.advice;
import static io.embertap.tuning.loop.Step.Verdict.KEPT;
import static io.embertap.tuning.loop.Step.Verdict.ON_TRIAL;
import static io.embertap.tuning.loop.Step.Verdict.OVERRULED;
import static io.embertap.tuning.loop.Step.Verdict.PROPOSED;
import static io.embertap.tuning.loop.Step.Verdict.ROLLED_BACK;
import static io.embertap.tuning.loop.Step.Verdict.WITHDRAWN;
import static org.assertj.core.api.Assertions.assertThat;

import io.embertap.driver.cause.FailureCause;
import io.embertap.protocol.RunOutcome;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class TunerTest {
    private static final Map<String, String> FEWER = Map.of(PARTITIONS, "20");

    private final ModelWorkload job = new ModelWorkload();

    @Test
    void aGainIsKeptAndItsSavingCounted() {
        advising(50).run(3);

        assertThat(job.verdicts()).containsExactly(KEPT);
        assertThat(job.next()).isEqualTo(FEWER);
        assertThat(job.history.savedCoreMs.values())
                .hasSize(2)
                .allSatisfy(saved -> assertThat(saved).isBetween(199_000L, 201_000L));
    }

    @Test
    void aHarmfulChangeGoesAfterOneRunAndNeverComesBack() {
        advising(125).run(2);

        assertThat(job.verdicts()).containsExactly(ROLLED_BACK);
        assertThat(job.history.steps.get(0).detail()).contains("rose by 25%");
        assertThat(job.history.savedCoreMs.values())
                .singleElement()
                .satisfies(saved -> assertThat(saved).isNegative());
        assertThat(job.run(40).verdicts()).containsExactly(ROLLED_BACK);
        assertThat(job.next()).isEmpty();
    }

    @Test
    void aChangeThatShowsNoGainGoesToo() {
        assertThat(advising(100).run(4).verdicts()).containsExactly(ON_TRIAL);
        assertThat(job.run(1).verdicts()).containsExactly(ROLLED_BACK);
    }

    @Test
    void aLargerInputIsNoRegression() {
        advising(70).run(1).input = 1.8;

        assertThat(job.run(1).verdicts()).containsExactly(KEPT);
    }

    @Test
    void aFarSmallerInputDecidesNothing() {
        advising(900).run(1).input = 0.1;

        assertThat(job.run(1).verdicts()).containsExactly(ON_TRIAL);
    }

    @Test
    void adviceOnASmallRunIsNotGivenToTheLargeOnes() {
        job.input = 3;
        job.run(1).input = 0.3;

        assertThat(advising(50).run(5).verdicts()).isEmpty();
    }

    @Test
    void aFailureRollsBackUnlessNoSettingHasAPartInIt() {
        advising(50).run(1).run(FEWER, FailureCause.NODE_LOST);
        assertThat(job.next()).isEqualTo(FEWER);

        job.run(FEWER, FailureCause.DISK_FULL);
        assertThat(job.run(3).verdicts()).containsExactly(ROLLED_BACK);
    }

    @Test
    void soDoesAnotherResult() {
        advising(50).run(1).wrong = true;

        assertThat(job.run(1).verdicts()).containsExactly(ROLLED_BACK);
    }

    @Test
    void aJobThatOnceSampledKeepsItsPartitionsAndStillGetsMemory() {
        advising(50).samples = true;
        job.run(1).samples = false;
        assertThat(job.run(5).verdicts()).isEmpty();

        job.heapNeeded = 5 * GIB;
        assertThat(job.run(3).next()).isEqualTo(Map.of(HEAP, "8g"));
    }

    @Test
    void aTunedJobThatBeginsToSampleGetsItsOwnPartitionsBack() {
        advising(50).run(3).samples = true;

        assertThat(job.run(3).verdicts()).containsExactly(Step.Verdict.WITHDRAWN);
        assertThat(job.next()).isEmpty();
    }

    @Test
    void anotherResultAlsoRollsBackAStepThatWasKept() {
        advising(50).run(3).wrong = true;

        assertThat(job.run(1).verdicts()).containsExactly(ROLLED_BACK);
    }

    @Test
    void aKeptStepGoesWhenALargerInputIsKilledForOverrunning() {
        advising(50).run(3).input = 10;

        job.run(job.next(), FailureCause.STOPPED);

        assertThat(job.verdicts()).containsExactly(ROLLED_BACK);
    }

    @Test
    void aKeptSizeGoesWhenItsRunsAreKilledWhileTheyWaitForExecutors() {
        job.heapNeeded = 5 * GIB;
        job.run(2).stoppedAtWork = false;

        job.run(job.next(), FailureCause.STOPPED);
        job.run(job.next(), FailureCause.STOPPED);

        assertThat(job.verdicts()).containsExactly(WITHDRAWN);
    }

    @Test
    void aTrialThatRunsOutOfMemoryIsUndoneAndNotCured() {
        advising(50).run(1).run(FEWER, FailureCause.EXECUTOR_HEAP);
        Tuner.accept(job.history, job.bounds, job.last, 0);

        assertThat(job.next()).isEmpty();
    }

    @Test
    void aCureWhoseRunNeverStartedIsTriedAgainIfTheJobGoesOnDying() {
        job.heapNeeded = 5 * GIB;
        job.run(1).run(job.next(), FailureCause.NEVER_STARTED);

        assertThat(job.run(4).verdicts()).containsExactly(ROLLED_BACK, KEPT);
    }

    @Test
    void withoutTuneItOnlyProposes() {
        advising(50);
        IntStream.range(0, 9).forEach(night -> job.run(Map.of(), null));

        assertThat(job.verdicts()).containsExactly(PROPOSED);
        assertThat(job.history.savedCoreMs).isEmpty();
    }

    @Test
    void aRunThatIsToldOfTwiceCountsOnce() {
        advising(100).run(2);
        IntStream.range(0, 9).forEach(repeat -> Tuner.accept(job.history, job.bounds, job.last, 0));

        assertThat(job.verdicts()).containsExactly(ON_TRIAL);
    }

    @Test
    void aCureComesAtOnceAndGrowsUntilItHelps() {
        job.heapNeeded = 10 * GIB;

        assertThat(job.run(1).next()).containsEntry(HEAP, "8g");
        assertThat(job.run(1).next()).containsEntry(HEAP, "16g");
        assertThat(job.run(1).verdicts()).containsExactly(ROLLED_BACK, KEPT);
    }

    @Test
    void aCureThatReachesItsBoundIsGivenUp() {
        job.heapNeeded = 900 * GIB;

        assertThat(job.run(3).next()).isEmpty();
        assertThat(job.run(9).verdicts()).containsExactly(ROLLED_BACK, ROLLED_BACK);
    }

    @ParameterizedTest
    @EnumSource(names = {"NEVER_STARTED", "IMPOSSIBLE_REQUEST", "STOPPED"})
    void aCureThatTheClusterRefusesOrNeverSchedulesIsTakenBack(FailureCause refusal) {
        job.heapNeeded = 5 * GIB;
        job.stoppedAtWork = false;
        job.run(1).run(job.next(), refusal);

        assertThat(job.run(2).verdicts()).containsExactly(ROLLED_BACK);
    }

    @Test
    void aCureOutlastsAFailureOfAnotherKindAndAQuickStop() {
        job.heapNeeded = 5 * GIB;
        job.run(1).run(job.next(), FailureCause.SHUFFLE_FETCH);
        job.seconds = settings -> 5;
        job.run(job.next(), FailureCause.STOPPED);

        assertThat(job.run(1).verdicts()).containsExactly(KEPT);
    }

    @Test
    void aKeptSizeThatNoLongerStartsIsDropped() {
        job.heapNeeded = 5 * GIB;
        job.run(2).run(job.next(), FailureCause.NEVER_STARTED);
        assertThat(job.next()).isNotEmpty();

        job.run(job.next(), FailureCause.NEVER_STARTED);
        assertThat(job.next()).isEmpty();
    }

    @Test
    void aHeapShrinksInStepsAndStillHoldsTenTimesTheInput() {
        job.own.put(HEAP, "32g");
        job.rules = settings -> List.of(advice("unused_heap", HEAP, "2g"));

        assertThat(job.run(2).next()).isEmpty();
        assertThat(job.run(1).next()).containsEntry(HEAP, "24g");
        assertThat(job.run(50).next()).containsEntry(HEAP, "10g");
        job.input = 10;
        assertThat(job.run(1).last.outcome()).isEqualTo(RunOutcome.SUCCEEDED);
    }

    @Test
    void aFailureUndoesEveryShrinking() {
        job.own.put(HEAP, "32g");
        job.rules = settings -> List.of(advice("unused_heap", HEAP, "2g"));
        job.run(50).input = 30;

        assertThat(job.run(1).next()).isEmpty();
        job.input = 1;
        assertThat(job.run(40).next()).isEmpty();
    }

    @Test
    void theOwnersChangeIsANewStart() {
        advising(50).run(2).own.put("spark.executor.cores", "8");

        assertThat(job.run(1).verdicts()).containsExactly(WITHDRAWN);
        assertThat(job.run(2).verdicts()).containsExactly(WITHDRAWN, KEPT);
    }

    @Test
    void whatTheCodeOverrulesIsLeftToIt() {
        job.inCode.put(PARTITIONS, "200");

        assertThat(advising(50).run(9).verdicts()).containsExactly(OVERRULED);
    }

    @Test
    void narrowerBoundsHoldAtOnce() {
        advising(50).run(2).bounds = new Bounds(Set.of(HEAP), GIB, GIB, 1, 2, 1);

        assertThat(job.next()).isEmpty();
        assertThat(job.run(2).verdicts()).containsExactly(WITHDRAWN);
    }

    @Test
    void aPlatformsOwnSizingIsLeftAlone() {
        job.own.put(PARTITIONS, "auto");

        assertThat(advising(50).run(3).verdicts()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            spark.serializer                 | org.apache.spark.serializer.KryoSerializer
            spark.executor.extraJavaOptions  | -javaagent:x
            spark.sql.ansi.enabled           | false
            spark.executor.memory            | 2g --jars x
            spark.executor.memory            | 512m
            spark.executor.memory            | 17g
            spark.executor.memory            | 99t
            spark.executor.instances         | 9
            spark.executor.instances         | 1
            spark.sql.shuffle.partitions     | 20001
            spark.sql.shuffle.partitions     | +20
            spark.sql.adaptive.enabled       | false
            spark.dynamicAllocation.enabled  | true
            spark.task.cpus                  | NaN
            """)
    void boundsRefuse(String property, String value) {
        Map<String, String> own = Map.of(HEAP, "4g", "spark.executor.instances", "8");

        assertThat(job.bounds.admit(Map.of(HEAP, "16g", "spark.executor.instances", "2"), own))
                .isTrue();
        assertThat(job.bounds.admit(Map.of(property, value), own)).isFalse();
    }

    /** The rules advise 20 partitions, under which a run takes so long in place of 100 s. */
    private ModelWorkload advising(double seconds) {
        job.seconds = settings -> settings.get(PARTITIONS).equals("20") ? seconds : 100;
        job.rules = settings ->
                settings.get(PARTITIONS).equals("20") ? List.of() : List.of(advice("tiny_tasks", PARTITIONS, 20));
        return job;
    }
}
