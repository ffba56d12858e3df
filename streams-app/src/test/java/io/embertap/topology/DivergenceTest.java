package io.embertap.topology;

import static org.assertj.core.api.Assertions.assertThat;

import io.embertap.api.AppDetail;
import io.embertap.api.Checks;
import io.embertap.api.QueryDetail;
import io.embertap.finding.Finding;
import io.embertap.finding.Severity;
import io.embertap.page.Frame;
import io.embertap.page.Pages;
import io.embertap.page.QueryPage;
import io.embertap.protocol.QueryResult;
import io.embertap.protocol.ResultColumns;
import io.embertap.protocol.ResultDigest;
import io.embertap.protocol.ResultGap;
import io.embertap.protocol.SqlEnd;
import io.embertap.protocol.SqlStart;
import io.embertap.testing.FakeDriver;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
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

    @Test
    void aDivergenceNamesItsQueryInWords() {
        runAs("average of\n  the day", result(5.5));
        runAs("x".repeat(500), result(10));

        assertThat(cluster.firing()).singleElement().satisfies(finding -> {
            assertThat(finding.summary())
                    .startsWith("SQL execution 0 (" + "x".repeat(99)
                            + "…) of app-2 gave another result than execution 0 (average of the day) of app-1");
            assertThat(finding.evidence().toString()).contains("query=average of the day");
        });
    }

    @Test
    void aQuerysPageSaysWhatCameOfItsCheck() {
        assertThat(page(runAs("avg", result(5.5)))).contains("not checked", "has not run over this input before");
        assertThat(page(runAs("avg", result(5.5)))).contains(">verified<").doesNotContain("The digest has");
        assertThat(page(runAs("avg", result(10)))).contains(">differs<");
        assertThat(page(runAs("avg"))).contains("not checked", "spark.sql.extensions");
    }

    @Test
    void eachReasonHasWordsOfItsOwn() {
        assertThat(ResultGap.ALL.stream().map(reason -> {
                    QueryResult result = new QueryResult();
                    result.unchecked = reason;
                    return page(runAs("avg", result)).replaceFirst("(?s).*Result check(.*?)</section>.*", "$1");
                }))
                .doesNotHaveDuplicates()
                .allMatch(card -> card.contains("not checked") && card.length() < 1000);
    }

    @Test
    void aPageNamesTheColumnsThatWereComparedAndCountsTheUnlisted() {
        QueryResult result = result(1);
        result.columns = new ResultColumns();
        result.columns.compared = 30;
        result.columns.omitted = 3;
        result.columns.listed = List.of(column(1, "id", null), column(2, null, null), column(3, "tag", "user_code"));
        runAs("tagged", result);

        assertThat(page(runAs("tagged", result)))
                .contains(
                        "verified in part",
                        "30 of the 33 columns: id, column 2 and 28 more.",
                        "It leaves out tag. Such values come from a UDF. Set spark.embertap.results.codeVersion",
                        "2 other columns");
    }

    private static ResultColumns.Column column(int position, @Nullable String name, @Nullable String unchecked) {
        ResultColumns.Column column = new ResultColumns.Column();
        column.position = position;
        column.name = name;
        column.unchecked = unchecked;
        return column;
    }

    private FakeDriver runAs(String description, QueryResult... results) {
        SqlStart start = new SqlStart();
        start.description = description;
        FakeDriver driver = cluster.driver("app-" + ++apps).start(Map.of());
        driver.send(start, new SqlEnd());
        Stream.of(results).forEach(driver::send);
        cluster.end(driver);
        return driver;
    }

    private String page(FakeDriver driver) {
        AppDetail app = cluster.app(driver);
        return Pages.query(
                new Frame("../", cluster.now(), null, Map.of()),
                new QueryPage(QueryDetail.of(app, app.sqlExecutions().get(0)), false));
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
