package io.embertap.listener.canary;

import static org.assertj.core.api.Assertions.assertThat;

import io.embertap.listener.canary.Outcome.Kind;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ReportTest {
    private final Report report = new Report();
    private final Observed observed = new Observed();

    @BeforeEach
    void answerRightly() {
        report.setup = new Setup(Map.of(), "4.0.0", false, true);
        report.answers.note("the average", "5.5", "5.5");
        observed.rowsRead = 2;
        report.exercised(observed, Set.of("Exchange"));
    }

    @Test
    void aCheckThatCannotApplyFailsNothing() {
        report.trials.put(Check.SHUFFLE, Kind.NOT_TRIED.because("Another plugin owns the shuffle."));

        assertThat(report.verdict().exitCode).isZero();
        assertThat(report.text()).doesNotContain("--conf").endsWith("PASSED: every answer was right.\n");
    }

    @Test
    void aCheckThatFailsIsNamedAndNotAdvised() {
        report.trials.put(Check.RESULT, Kind.PASSED.because(""));
        report.trials.put(Check.SHUFFLE, Kind.UNSAFE.because(""));
        report.trials.put(Check.SEAL, Kind.NOT_WORKING.because(""));

        assertThat(report.verdict().exitCode).isEqualTo(4);
        assertThat(report.text())
                .contains("--conf spark.sql.extensions=", "do not use the shuffle check or the seal here")
                .doesNotContain("--conf spark.shuffle.manager", "seal.enabled");
    }

    @Test
    void aWrongAnswerOutweighsAnEarlyStop() {
        report.answers.note("the average", "5.5", "10");
        report.answers.note("the average", "5.5", "1");
        report.stopped("a task failed");

        assertThat(report.verdict().exitCode).isEqualTo(3);
        assertThat(report.text()).contains("Wrong in 2 of 3 runs: the average", "got      10", "raise no finding");
    }

    @Test
    void rightAnswersWithNoShuffleAreNoPass() {
        report.exercised(new Observed(), Set.of());

        assertThat(report.verdict().exitCode).isEqualTo(1);
    }

    @Test
    void aSecondAttemptCannotPass() {
        report.retried = true;

        assertThat(report.verdictLine()).startsWith("UNKNOWN").contains("an earlier one did not");
    }
}
