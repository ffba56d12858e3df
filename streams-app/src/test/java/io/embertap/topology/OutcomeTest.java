package io.embertap.topology;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.embertap.cluster.DriverExit;
import io.embertap.finding.Severity;
import io.embertap.profile.RunProfile;
import io.embertap.protocol.ClusterManager;
import io.embertap.protocol.DriverHang;
import io.embertap.protocol.ExecutorRemoved;
import io.embertap.protocol.ProgramExit;
import io.embertap.protocol.RunOutcome;
import io.embertap.protocol.SqlEnd;
import io.embertap.protocol.TaskFailure;
import io.embertap.testing.FakeDriver;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** How a run ended and why, from each kind of evidence. */
class OutcomeTest {
    static final String BUG = "java.lang.IllegalStateException: Mary\n\tat com.shop.Job.price(Job.java:41)";
    private static final String ABORT = "Job aborted due to stage failure: ";
    private static final String LOST = ABORT
            + "Task 0 in stage 0.0 failed 4 times, most recent failure: Lost task 0.3 in stage 0.0 (TID 5) (node-a executor 2): ";
    private static final String FETCH = "org.apache.spark.shuffle.FetchFailedException: Failed to connect";

    @RegisterExtension
    final Simulation cluster = new Simulation();

    private FakeDriver app;

    @BeforeEach
    void start() {
        app = cluster.driver("etl").start(Map.of());
        cluster.pass(35);
    }

    @Test
    void aStopAloneIsNeverSuccessAndALateExitStillCounts() {
        app.stop();
        cluster.silence(app);
        cluster.pass(10);
        assertThat(cluster.summary(app).state()).isEqualTo(RunProfile.State.ENDED);
        assertThat(cluster.summary(app).outcome()).isNull();

        cluster.pass(20);
        assertThat(cluster.summary(app).outcome()).isEqualTo(RunOutcome.UNKNOWN);
        assertThat(cluster.findingRecords).isEmpty();

        app.exit(RunOutcome.FAILED, BUG);
        cluster.pass(5);
        assertThat(cluster.summary(app).outcome()).isEqualTo(RunOutcome.FAILED);
        assertThat(cluster.summary(app).durationMs()).isEqualTo(35_000);
        assertThat(cluster.detail(app).at("/failure/location").toString())
                .isEqualTo("{\"file\":\"Job.java\",\"line\":41,\"function\":\"com.shop.Job.price\"}");
    }

    @ParameterizedTest
    @CsvSource({
        "java.util.concurrent.RejectedExecutionException: Task org.apache.spark.executor.Executor$TaskRunner@5b rejected, 1, executor_heap",
        "java.lang.IllegalStateException: Shutdown in progress, 1, executor_heap",
        "java.lang.IllegalStateException: Shutdown in progress, 2, unknown"
    })
    void whatAnExecutorThrowsAsItDiesIsASymptom(String error, String executorId, String cause) {
        app.sendMasked(failedTask("1", "java.lang.OutOfMemoryError: Java heap space"), failedTask(executorId, error));
        app.job(0, LOST + error);
        cluster.exit(app, "org.apache.spark.SparkException: " + LOST + error);

        assertThat(cluster.summary(app).cause()).isEqualTo(cause);
    }

    private static TaskFailure failedTask(String executorId, String error) {
        TaskFailure failure = new TaskFailure();
        failure.executorId = executorId;
        failure.cause = error.substring(0, error.indexOf(':'));
        failure.message = error;
        return failure;
    }

    @Test
    void anErrorThatTheProgramCaughtIsNotItsOutcome() {
        app.job(0, LOST + BUG);
        cluster.exit(app, null);

        assertThat(cluster.summary(app).outcome()).isEqualTo(RunOutcome.SUCCEEDED);
        assertThat(cluster.detail(app).has("failure")).isFalse();
        assertThat(cluster.detail(app).at("/otherErrors/0/cause").asText()).isEqualTo("user_code");
        assertThat(cluster.findingRecords).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"false, user_code", "true, unknown"})
    void aBareExitCodeIsBlamedOnTheLastErrorOnlyIfNoWorkSucceededSince(boolean wentOn, String cause) {
        app.job(0, LOST + BUG);
        cluster.pass(5);
        if (wentOn) {
            app.job(1, null);
        }
        app.stop();
        app.witness(ProgramExit.withCode(ProgramExit.LAUNCHER, cluster.now(), 2));
        cluster.pass(5);

        assertThat(cluster.summary(app).cause()).isEqualTo(cause);
        assertThat(cluster.summary(app).exitCode()).isEqualTo(2);
    }

    @ParameterizedTest
    @CsvSource({
        "0, SUCCEEDED,",
        "143, KILLED, stopped",
        "124, KILLED, time_limit",
        "11, FAILED, executors_cannot_start",
        "139, FAILED, native_crash"
    })
    void aLaunchersExitCodeSettlesWhatTheListenerCouldNotSee(int code, RunOutcome outcome, String cause) {
        app.stop();
        app.exit(RunOutcome.UNKNOWN, null);
        app.witness(ProgramExit.withCode(ProgramExit.LAUNCHER, cluster.now(), code));
        cluster.pass(5);

        assertThat(cluster.summary(app).outcome()).isEqualTo(outcome);
        assertThat(cluster.summary(app).cause()).isEqualTo(cause);
        assertThat(cluster.summary(app).complete()).isTrue();
    }

    @Test
    void aDriverThatSaysItExitsIsNotLostThoughItsContextNeverStops() {
        app.work().heartbeat();
        app.exit(RunOutcome.KILLED, null);
        cluster.silence(app);
        cluster.pass(200);

        assertThat(cluster.summary(app).outcome()).isEqualTo(RunOutcome.KILLED);
        assertThat(cluster.findingRecords).isEmpty();
    }

    @Test
    void aDriverThatItsClusterSawKilledForMemoryIsLostAndFailed() {
        ProgramExit killed = ProgramExit.withCode(ProgramExit.CLUSTER, cluster.now(), 137);
        killed.failureCause = "container_memory";
        cluster.silence(app);
        app.witness(killed);
        cluster.pass(5);

        assertThat(cluster.summary(app).state()).isEqualTo(RunProfile.State.LOST);
        assertThat(cluster.summary(app).cause()).isEqualTo("container_memory");
    }

    @ParameterizedTest
    @CsvSource({
        "org.apache.spark.SparkException: Job 0 cancelled because SparkContext was shut down, true, KILLED, 0",
        "java.lang.IllegalStateException: Cannot call methods on a stopped SparkContext., true, KILLED, 0",
        "java.lang.IllegalStateException: Cannot call methods on a stopped SparkContext., false, FAILED, 1"
    })
    void aClientThatYarnStoppedWaitsForTheWatchsWord(String error, boolean watched, RunOutcome outcome, int findings) {
        app.app.placement.driverInCluster = false;
        app.app.placement.manager = ClusterManager.YARN;
        cluster.pass(5);
        cluster.exit(app, error);
        if (watched) {
            app.witness(new DriverExit("", RunOutcome.KILLED, null, null, "1").event(cluster.now()));
        }
        cluster.pass(30);

        assertThat(cluster.summary(app).outcome()).isEqualTo(outcome);
        assertThat(cluster.findingRecords).hasSize(findings);
    }

    @Test
    void aSignalThatYarnSentForMemoryIsAFailure() {
        ProgramExit killed = ProgramExit.withCode(ProgramExit.CLUSTER, cluster.now(), -104);
        killed.failureCause = "container_memory";
        app.exit(RunOutcome.KILLED, null);
        cluster.silence(app);
        cluster.pass(5);
        assertThat(cluster.findingRecords).isEmpty();

        app.witness(killed);
        cluster.pass(5);

        assertThat(cluster.summary(app).outcome()).isEqualTo(RunOutcome.FAILED);
        assertThat(cluster.firing())
                .singleElement()
                .satisfies(finding -> assertThat(finding.evidence()).containsEntry("cause", "container_memory"));
    }

    @ParameterizedTest
    @CsvSource({"3, 5, container_memory", "2, 5, stopped", "3, 100, stopped"})
    void aContextThatStopsAsExecutorsKeepDyingIsBlamedOnTheirDeaths(int deaths, int seconds, String cause) {
        String stopped = "Job 0 cancelled because SparkContext was shut down";
        for (int executor = 1; executor <= deaths; executor++) {
            app.sendMasked(removal("" + executor, "Container killed by YARN for exceeding physical memory limits."));
        }
        cluster.pass(seconds);
        app.job(0, stopped);
        cluster.exit(app, "org.apache.spark.SparkException: " + stopped);

        assertThat(cluster.summary(app).cause()).isEqualTo(cause);
    }

    @Test
    void fetchFailuresLeadToAReasonThatComesAfterThem() {
        app.sendMasked(fetchFailure("7"), fetchFailure("7"));
        app.job(
                0,
                ABORT
                        + "ResultStage 0 has failed the maximum allowable number of times: 4. Most recent failure reason:\n"
                        + FETCH);
        cluster.exit(
                app,
                "org.apache.spark.SparkException: " + ABORT
                        + "ResultStage 0 has failed the maximum allowable number of times: 4.");
        assertThat(cluster.summary(app).cause()).isEqualTo("shuffle_fetch");

        app.sendMasked(
                removal("3", "Container on host: b was preempted."), removal("7", "termination reason: OOMKilled"));
        cluster.pass(5);

        JsonNode failure = cluster.detail(app).path("failure");
        assertThat(failure.path("cause").asText()).isEqualTo("container_memory");
        assertThat(failure.path("executorId").asText()).isEqualTo("7");
        assertThat(failure.path("symptoms").toString())
                .isEqualTo("[{\"cause\":\"shuffle_fetch\",\"stageId\":0,\"tasks\":2}]");
        assertThat(cluster.firing())
                .singleElement()
                .satisfies(finding -> assertThat(finding.evidence()).containsEntry("cause", "container_memory"));
    }

    @Test
    void whatARetryCuredIsWasteUnderItsRootCause() {
        app.sendMasked(
                removal("7", "worker lost"),
                removal("8", "Executor killed by driver."),
                fetchFailure("7"),
                fetchFailure(null));
        app.job(0, null);
        cluster.exit(app, null);

        assertThat(cluster.detail(app).path("retriedErrors")).singleElement().satisfies(waste -> {
            assertThat(waste.path("cause").asText()).isEqualTo("node_lost");
            assertThat(waste.path("wastedMs").asLong()).isEqualTo(6000);
        });
    }

    @Test
    void aFloodOfErrorsStaysBoundedAndKeepsTheFatalOne() {
        for (int job = 0; job < 100; job++) {
            app.job(job, LOST + BUG.replace("price", "step" + job));
        }
        cluster.exit(
                app,
                "org.apache.spark.SparkException: aborted\n\tat org.apache.spark.A.b(A.scala:1)\nCaused by: "
                        + BUG.replace("price", "step99"));

        assertThat(cluster.detail(app).at("/failure/jobId").asInt()).isEqualTo(99);
        assertThat(cluster.detail(app).path("otherErrors")).hasSize(19);
    }

    @Test
    void aBroadcastThatTimedOutIsAdvisedBackToTheDefaultThreshold() {
        FakeDriver join = cluster.driver("join").start(Map.of("spark.sql.autoBroadcastJoinThreshold", "1g"));
        SqlEnd query = new SqlEnd();
        query.failed = true;
        query.error = "Could not execute broadcast in 2 secs.";
        join.sendMasked(query);
        cluster.end(join);

        assertThat(cluster.detail(join).at("/recommendations/0").toString())
                .contains("spark.sql.autoBroadcastJoinThreshold", "\"recommended\":\"10m\"");
    }

    @Test
    void aBlockedDriverWarnsPastTheThresholdUntilItGoesOn() {
        app.state.driverHang = new DriverHang();
        app.state.driverHang.place = DriverHang.LISTING;
        app.state.driverHang.durationMs = 119_000;
        cluster.pass(5);
        assertThat(cluster.findingRecords).isEmpty();

        app.state.driverHang.durationMs = 120_000;
        cluster.pass(5);
        assertThat(cluster.firing()).singleElement().satisfies(finding -> {
            assertThat(finding.severity()).isEqualTo(Severity.WARNING);
            assertThat(finding.summary()).contains("listing files");
        });

        app.state.driverHang = null;
        cluster.pass(5);
        assertThat(cluster.firing()).isEmpty();
    }

    private static TaskFailure fetchFailure(String server) {
        TaskFailure failure = new TaskFailure();
        failure.executorId = "1";
        failure.cause = "FetchFailed";
        failure.message = FETCH;
        failure.serverId = server;
        failure.durationMs = 3000;
        return failure;
    }

    private ExecutorRemoved removal(String executorId, String reason) {
        ExecutorRemoved removed = new ExecutorRemoved();
        removed.time = cluster.now();
        removed.executorId = executorId;
        removed.reason = reason;
        return removed;
    }
}
