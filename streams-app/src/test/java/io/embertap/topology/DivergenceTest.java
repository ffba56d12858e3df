package io.embertap.topology;

import static org.assertj.core.api.Assertions.assertThat;

import io.embertap.api.Checks;
import io.embertap.finding.Finding;
import io.embertap.finding.Severity;
import io.embertap.protocol.QueryResult;
import io.embertap.protocol.ResultDigest;
import io.embertap.testing.FakeDriver;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.DoubleStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class DivergenceTest {
    @RegisterExtension
    final Simulation cluster = new Simulation();

    private int apps;

    @Test
    void anotherResultDaysLaterPagesForAnHourAndNamesTheSettings() {
        run(result(5.5), Map.of("spark.driver.port", "1", "spark.executor.cores", "2"));
        cluster.jump(Duration.ofDays(30));
        cluster.pass(5);
        FakeDriver later = run(
                result(10),
                Map.of("spark.driver.port", "2", "spark.executor.cores", "2", "spark.rapids.shuffle.mode", "UCX"));

        assertThat(cluster.firing()).singleElement().satisfies(finding -> {
            assertThat(finding.severity()).isEqualTo(Severity.CRITICAL);
            assertThat(finding.appIds()).containsExactly("app-2", "app-1");
            assertThat(finding.evidence().toString())
                    .contains("settings=[{property=spark.rapids.shuffle.mode, current=UCX}]");
            assertThat(finding.remedy()).contains("useWakeup=false");
        });
        assertThat(cluster.summary(later).resultChecks().mismatched()).isEqualTo(1);
        cluster.jump(Duration.ofHours(1));
        cluster.pass(5);
        assertThat(cluster.findingRecords)
                .extracting(Finding::state)
                .containsExactly(Finding.State.FIRING, Finding.State.RESOLVED);
    }

    @Test
    void roundingErrorsAndOtherInputsRaiseNothing() {
        QueryResult otherInput = result(10);
        otherInput.inputKey = "tomorrow";

        assertThat(outcome(result(0.1 + 0.2))).isEqualTo("first_run");
        assertThat(outcome(result(0.3))).isEqualTo("verified");
        assertThat(outcome(otherInput)).isEqualTo("first_run");
        assertThat(cluster.findingRecords).isEmpty();
        assertThat(outcome(result(0.300001))).isEqualTo("CRITICAL");
    }

    @Test
    void theLastBitOfAValueThatIsNoSumCountsUnlessAnotherEngineComputedIt() {
        List<QueryResult> results = List.of(result(1), result(1), result(1));
        results.forEach(result -> result.drifts = true);
        results.get(1).digest.floatBits = 1;
        results.get(1).engineKey = "gpu";
        results.get(2).digest.floatBits = 2;

        assertThat(results.stream().map(this::outcome)).containsExactly("first_run", "verified", "CRITICAL");
    }

    @Test
    void aWrongFirstResultPagesOnceAndIsThenOutvoted() {
        assertThat(DoubleStream.of(10, 5.5, 5.5, 5.5, 10, 1).mapToObj(value -> outcome(result(value))))
                .containsExactly("first_run", "CRITICAL", "verified", "verified", "WARNING", "CRITICAL");
    }

    @Test
    void aQueryThatNeverRepeatsStopsPaging() {
        assertThat(DoubleStream.of(1, 2, 3, 4, 5, 6)
                        .mapToObj(value -> outcome(result(value)))
                        .filter("CRITICAL"::equals))
                .hasSize(1);
    }

    @Test
    void eachDoubtKeepsItFromPaging() {
        Map<String, Consumer<QueryResult>> doubts = Map.of(
                "rounding",
                result -> result.drifts = true,
                "user_code",
                result -> result.userCode = true,
                "rewritable_input",
                result -> result.rewritableInput = true,
                "other_engine",
                result -> result.engineKey = "gpu");
        doubts.forEach((name, doubt) -> {
            QueryResult first = result(1);
            QueryResult second = result(2);
            first.queryKey = name;
            second.queryKey = name;
            doubt.accept(second);
            outcome(first);

            assertThat(outcome(second)).as(name).isEqualTo("WARNING");
            assertThat(cluster.firing().toString()).contains("doubts=[" + name + "]");
        });
    }

    @Test
    void aSumThatMayTipIntoNullIsADoubtOnlyWhileTheRowCountHolds() {
        outcome(result(1));
        QueryResult tipped = result(1);
        tipped.singular = true;
        tipped.digest.exact++;
        assertThat(outcome(tipped)).isEqualTo("WARNING");

        outcome(result(1));
        tipped.digest.rows++;
        assertThat(outcome(tipped)).isEqualTo("CRITICAL");
    }

    @Test
    void aHistoryThatIsNotUsedExpires() {
        outcome(result(1));
        cluster.jump(Duration.ofDays(30));
        outcome(result(1));
        cluster.jump(Duration.ofDays(30));
        assertThat(outcome(result(1))).isEqualTo("verified");

        cluster.jump(Duration.ofDays(36));
        assertThat(outcome(result(2))).isEqualTo("first_run");
    }

    @Test
    void aMalformedDigestIsUnchecked() {
        QueryResult result = result(1);
        result.digest.floatCounts = new long[3];

        assertThat(outcome(result)).isEqualTo("check_failed");
    }

    private String outcome(QueryResult result) {
        FakeDriver driver = run(result, Map.of());
        Checks checks = cluster.summary(driver).resultChecks();
        if (checks.mismatched() > 0) {
            return cluster.fleet().findingsOf(driver.runId()).get(0).severity().name();
        }
        return checks.verified() > 0
                ? "verified"
                : String.join(",", checks.unchecked().keySet());
    }

    private FakeDriver run(QueryResult result, Map<String, String> settings) {
        FakeDriver driver = cluster.driver("app-" + ++apps).start(settings);
        driver.send(result);
        cluster.end(driver);
        return driver;
    }

    private static QueryResult result(double value) {
        QueryResult result = new QueryResult();
        result.queryKey = "avg";
        result.inputKey = "today";
        result.digest = new ResultDigest();
        result.digest.rows = 1;
        result.digest.addFloat(7, value);
        return result;
    }
}
