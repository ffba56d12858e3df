package io.embertap.topology;

import static org.assertj.core.api.Assertions.assertThat;

import io.embertap.finding.Confidence;
import io.embertap.finding.Finding;
import io.embertap.finding.Severity;
import io.embertap.protocol.AppInfo;
import io.embertap.protocol.StreamEnd;
import io.embertap.protocol.StreamProgress;
import io.embertap.protocol.StreamStart;
import io.embertap.testing.FakeDriver;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Who hears of failed and late runs, how often, and until when. */
class FailedRunsTest {
    private static final String OUTAGE = "org.apache.thrift.transport.TTransportException: closed";

    @RegisterExtension
    final Simulation cluster = new Simulation();

    private Consumer<AppInfo> settings = app -> {};
    private int runs;

    @BeforeEach
    void settle() {
        cluster.pass(35);
    }

    @Test
    void failuresInARowAreOneWarningThatOnlyTheWorkloadsSuccessClears() {
        run("nightly", OutcomeTest.BUG);
        Finding first = only();
        assertThat(first.type()).isEqualTo("run_failed");
        assertThat(first.severity()).isEqualTo(Severity.WARNING);
        assertThat(first.evidence()).containsEntry("code", "Job.java:41, in com.shop.Job.price");

        run("other", null);
        cluster.end(start("nightly"));
        run("nightly", OutcomeTest.BUG);
        assertThat(only().id()).isEqualTo(first.id());
        assertThat(only().summary()).contains("2 times in a row");

        run("nightly", null);
        assertThat(cluster.firing()).isEmpty();
        assertThat(last().resolution()).isEqualTo(Finding.Resolution.CLEARED);
    }

    @Test
    void aRunThatBeganBeforeTheFailedOneClearsNothing() {
        FakeDriver earlier = start("nightly");
        run("nightly", OutcomeTest.BUG);
        cluster.exit(earlier, null);

        assertThat(cluster.firing()).hasSize(1);
    }

    @Test
    void itPagesWhereTheAppAsksAndExpiresIfNoRunFollows() {
        settings = app -> app.page = List.of("run_failed");
        run("nightly", OutcomeTest.BUG);
        assertThat(only().severity()).isEqualTo(Severity.CRITICAL);

        cluster.jump(Duration.ofDays(3));
        cluster.pass(45);
        assertThat(last().resolution()).isEqualTo(Finding.Resolution.EXPIRED);
    }

    @Test
    void appsThatFailOfOneOutsideCauseTogetherAreOneFindingUntilAllRecover() {
        List<String> workloads = List.of("a", "b", "c", "d", "e");
        workloads.forEach(workload -> run(workload, OUTAGE));
        cluster.pass(120);
        assertThat(only().summary()).startsWith("5 workloads");

        workloads.subList(0, 4).forEach(workload -> run(workload, null));
        assertThat(only().runIds()).hasSize(1);
        run("e", null);

        assertThat(cluster.firing()).isEmpty();
        assertThat(cluster.findingRecords.stream().map(Finding::id).distinct()).hasSize(1);
    }

    @Test
    void anOutsideCauseAloneIsToldAfterAMinuteAndBugsAreNeverGrouped() {
        run("lonely", OUTAGE);
        List.of("a", "b", "c").forEach(workload -> run(workload, OutcomeTest.BUG));
        assertThat(cluster.firing()).hasSize(3);

        cluster.pass(40);
        assertThat(cluster.firing()).hasSize(4);
    }

    @Test
    void aStreamThatTookItsDriverDownPagesIfItStaysDownAndClearsOnceItRunsAgain() {
        FakeDriver app = streaming();
        cluster.pass(600);
        StreamEnd end = new StreamEnd();
        end.queryId = "q";
        end.failed = true;
        end.error = OutcomeTest.BUG;
        app.sendMasked(end);
        cluster.exit(app, OutcomeTest.BUG);
        assertThat(cluster.firing())
                .extracting(Finding::type)
                .containsExactlyInAnyOrder("run_failed", "streaming_query_failed");
        assertThat(cluster.firing()).extracting(Finding::severity).containsOnly(Severity.WARNING);

        cluster.pass(610);
        assertThat(last().type() + " " + last().severity()).isEqualTo("streaming_query_failed CRITICAL");

        streaming();
        cluster.pass(60);
        assertThat(cluster.firing()).hasSize(2);
        cluster.pass(70);
        assertThat(cluster.firing()).isEmpty();
    }

    @Test
    void aWorkloadThatKeepsItsTimeRaisesNothingAndOneThatNeverStartsIsLate() {
        settings = app -> {
            app.due = "*:15";
            app.page = List.of("run_late");
        };
        run("hourly", null);
        cluster.passQuietly(Duration.ofHours(1));
        run("hourly", null);
        cluster.passQuietly(Duration.ofMinutes(72));
        assertThat(cluster.findingRecords).isEmpty();

        cluster.passQuietly(Duration.ofMinutes(3));
        assertThat(only().type() + " " + only().severity()).isEqualTo("run_late CRITICAL");
        assertThat(only().summary()).contains("No run has started");

        FakeDriver late = start("hourly");
        assertThat(only().summary()).contains("still going");
        cluster.exit(late, null);
        assertThat(last().resolution()).isEqualTo(Finding.Resolution.CLEARED);

        // The late run was for the hour before.
        cluster.passQuietly(Duration.ofHours(1));
        assertThat(only().type()).isEqualTo("run_late");
        assertThat(cluster.findingRecords.stream().map(Finding::id).distinct()).hasSize(2);
    }

    @Test
    void aRunThatIsStillGoingAtItsTimeIsLate() {
        settings = app -> app.due = "00:05";
        start("nightly");
        cluster.pass(300);

        assertThat(only().evidence()).containsEntry("cause", "not_finished");
    }

    @Test
    void aStartThatAnOutageMayHaveSwallowedNeverPages() {
        settings = app -> {
            app.due = "06:00";
            app.page = List.of("run_late");
        };
        run("nightly", null);
        cluster.jump(Duration.ofHours(31));
        cluster.pass(45);

        assertThat(only().severity()).isEqualTo(Severity.WARNING);
        assertThat(only().confidence()).isEqualTo(Confidence.SUSPECTED);
    }

    @Test
    void aRunWithoutTheSettingEndsTheDeadline() {
        settings = app -> app.due = "06:00";
        run("nightly", null);
        settings = app -> {};
        run("nightly", null);
        cluster.jump(Duration.ofHours(31));
        cluster.pass(45);

        assertThat(cluster.findingRecords).isEmpty();
    }

    private FakeDriver streaming() {
        FakeDriver app = start("clicks");
        StreamStart start = new StreamStart();
        start.queryId = "q";
        StreamProgress progress = new StreamProgress();
        progress.queryId = "q";
        app.send(start, progress);
        return app;
    }

    private FakeDriver start(String workload) {
        FakeDriver app = cluster.driver(workload + "-" + ++runs);
        app.app.workload = workload;
        settings.accept(app.app);
        app.start(Map.of());
        cluster.pass(5);
        return app;
    }

    private void run(String workload, String error) {
        cluster.exit(start(workload), error);
    }

    private Finding only() {
        assertThat(cluster.firing()).hasSize(1);
        return cluster.firing().get(0);
    }

    private Finding last() {
        return cluster.findingRecords.get(cluster.findingRecords.size() - 1);
    }
}
