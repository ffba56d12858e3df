package io.embertap.topology;

import static org.assertj.core.api.Assertions.assertThat;

import io.embertap.finding.Finding;
import io.embertap.finding.Severity;
import io.embertap.protocol.JobEnd;
import io.embertap.protocol.ShuffleOrigin;
import io.embertap.protocol.ShuffleRead;
import io.embertap.protocol.ShuffleWrite;
import io.embertap.protocol.StageEnd;
import io.embertap.testing.Digests;
import io.embertap.testing.FakeDriver;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** One map task and two reducers. Its first attempt is task 10, and its second task 30. */
class NondeterminismTest {
    private static final long[] TWO_EACH = {2, 2};
    private static final long[] FIRST = {100, 200};

    @RegisterExtension
    final Simulation cluster = new Simulation();

    private FakeDriver driver;

    @BeforeEach
    void theFirstAttemptWritesAndOneReducerReadsIt() {
        startWith("app", write(10, TWO_EACH, FIRST));
    }

    private void startWith(ShuffleWrite first) {
        startWith("other", first);
    }

    private void startWith(String app, ShuffleWrite first) {
        driver = cluster.driver(app).start(Map.of());
        driver.send(first, read(first, 0, 20));
    }

    @Test
    void aMixOfAttemptsThatMovedRowsPagesForAnHour() {
        finishOn(write(30, new long[] {3, 1}, new long[] {150, 150}));

        assertThat(only().severity()).isEqualTo(Severity.CRITICAL);
        assertThat(cluster.summary(driver).shuffleChecks().verified())
                .as("each read got what its attempt wrote")
                .isEqualTo(2);
        cluster.end(driver);
        cluster.jump(Duration.ofHours(1));
        cluster.pass(5);
        assertThat(cluster.findingRecords)
                .extracting(Finding::state)
                .containsExactly(Finding.State.FIRING, Finding.State.RESOLVED);
    }

    @Test
    void rowsThatSwapPartitionsAreMovedThoughTheCountsStay() {
        finishOn(write(30, TWO_EACH, new long[] {200, 100}));

        assertThat(only().severity()).isEqualTo(Severity.CRITICAL);
    }

    @Test
    void anEqualAttemptRaisesNothing() {
        finishOn(write(30, TWO_EACH, FIRST));

        assertThat(cluster.findingRecords).isEmpty();
    }

    @Test
    void batchesThatCannotBeReadMayBeCutDifferently() {
        ShuffleWrite second = write(30, new long[] {3, 1}, new long[] {1, 2});
        second.batched = true;
        finishOn(second);

        assertThat(cluster.findingRecords).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"2,100,200,", "2,101,201,WARNING", "2,200,100,CRITICAL", "3,100,200,CRITICAL"})
    void theRowsInsideBatchesDecide(long rows, long sum, long otherSum, @Nullable Severity severity) {
        startWith(batches(10, TWO_EACH, FIRST));
        finishOn(batches(30, new long[] {rows, 4 - rows}, new long[] {sum, otherSum}));

        if (severity == null) {
            assertThat(cluster.findingRecords).isEmpty();
        } else {
            assertThat(only().severity()).isEqualTo(severity);
        }
        assertThat(cluster.summary(driver).shuffleChecks().verified()).isEqualTo(2);
    }

    @Test
    void batchesThatSparkHadAllReadersReadAgainRaiseNothing() {
        startWith(batches(10, TWO_EACH, FIRST));
        ShuffleWrite second = batches(30, new long[] {3, 1}, new long[] {150, 150});
        driver.send(second, read(second, 0, 41));
        finishOn(second);

        assertThat(cluster.findingRecords).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"50,CRITICAL", "2,WARNING"})
    void changedRowsShiftARoundRobinUnlessTheyAreFew(long each, Severity severity) {
        ShuffleWrite first = write(10, new long[] {each, each}, FIRST);
        ShuffleWrite second = write(30, new long[] {each, each}, new long[] {101, 201});
        first.dealt = true;
        second.dealt = true;
        startWith(first);
        finishOn(second);

        assertThat(only().severity()).isEqualTo(severity);
        assertThat(only().summary()).contains("round-robin repartition");
    }

    @Test
    void aStageThatSparkRanAgainWholeMixedNothing() {
        ShuffleWrite second = write(30, new long[] {3, 1}, new long[] {150, 150});
        driver.send(second, read(second, 0, 41));
        finishOn(second);

        assertThat(only().severity()).isEqualTo(Severity.WARNING);
    }

    @Test
    void norDidOneWhoseEarlyReaderGotWhatBothAttemptsWrote() {
        finishOn(write(30, new long[] {2, 5}, new long[] {100, 999}));

        assertThat(only().severity()).isEqualTo(Severity.WARNING);
    }

    @Test
    void lostEventsKeepAMixFromPaging() {
        driver.loseBatch();
        finishOn(write(30, new long[] {3, 1}, new long[] {150, 150}));

        assertThat(only().severity()).isEqualTo(Severity.WARNING);
    }

    @ParameterizedTest
    @CsvSource({
        ",,sum(),,INFO",
        "rand(),,sum(),,CRITICAL",
        ",UDF f,sum(),,WARNING",
        ",,,sum(),WARNING",
        ",row_number(),,,CRITICAL"
    })
    void thePlanDecidesWhatChangedValuesMean(
            String random, String suspect, String partial, String earlier, Severity severity) {
        ShuffleOrigin origin = new ShuffleOrigin();
        origin.nondeterministic = Stream.ofNullable(random).toList();
        origin.suspects = Stream.ofNullable(suspect).toList();
        origin.partialAggregates = Stream.ofNullable(partial).toList();
        origin.earlierAggregates = Stream.ofNullable(earlier).toList();
        finishOn(write(30, TWO_EACH, new long[] {101, 201}));
        assertThat(only().severity()).as("while the plan is unknown").isEqualTo(Severity.WARNING);

        driver.send(origin);
        cluster.pass(5);

        assertThat(only().severity()).isEqualTo(severity);
        assertThat(only().summary())
                .contains(Stream.of(random, suspect, partial, earlier)
                        .filter(Objects::nonNull)
                        .findFirst()
                        .orElseThrow());
    }

    @Test
    void sparksAbortIsExplainedAndOtherFailuresAreNot() {
        JobEnd end = new JobEnd();
        end.fail("Job aborted due to stage failure: Task 3 failed 4 times");
        driver.send(end);
        cluster.pass(5);
        assertThat(cluster.findingRecords).isEmpty();

        end.fail(
                "Job aborted due to stage failure: A shuffle map stage with indeterminate output was failed and retried.");
        driver.send(end);
        cluster.pass(5);
        assertThat(only().severity()).isEqualTo(Severity.WARNING);
        assertThat(only().remedy()).contains("sortBeforeRepartition");
    }

    private void finishOn(ShuffleWrite second) {
        StageEnd end = driver.stageEnd(0, 1);
        end.attemptId = 1;
        driver.send(second, read(second, 1, 40), end);
        cluster.pass(10);
    }

    private Finding only() {
        assertThat(cluster.firing()).extracting(Finding::type).containsExactly("shuffle_nondeterminism");
        return cluster.firing().get(0);
    }

    private static ShuffleWrite write(long mapId, long[] rows, long[] sums) {
        ShuffleWrite write = Digests.write(0, 0, mapId, 0, 0);
        write.rows = rows;
        write.sums = sums;
        return write;
    }

    /** Each attempt cuts its batches in its own way. */
    private static ShuffleWrite batches(long mapId, long[] rows, long[] sums) {
        ShuffleWrite write = write(mapId, new long[] {mapId, 1}, new long[] {mapId, -mapId});
        write.batched = true;
        write.innerRows = rows;
        write.innerSums = sums;
        return write;
    }

    private static ShuffleRead read(ShuffleWrite from, int partition, long taskId) {
        ShuffleRead read = Digests.read(0, 1, from.rows[partition], from.sums[partition], from.mapId, from.mapId + 1);
        read.taskId = taskId;
        read.taskPartition = partition;
        read.startPartition = partition;
        read.endPartition = partition + 1;
        return read;
    }
}
