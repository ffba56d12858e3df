package io.embertap.finding;

import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.SoftAssertions.assertSoftly;

import io.embertap.driver.app.FindingType;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class FindingTypeTest {
    @ParameterizedTest
    @EnumSource
    void hasItsDocEntryAndUnlessItIsAdviceItsAlertAndRunbook(FindingType type) throws IOException {
        String id = type.id();
        boolean alerts = type.urgency != FindingType.Urgency.ADVISES;
        String docs = read("docs/reference/findings.md")
                + read("docs/reference/wrong-results.md")
                + read("docs/reference/advice.md")
                + read("docs/reference/gpu.md");
        Map<String, Boolean> alerting = Map.of(
                "an alert in prometheus/rules.yml", read("prometheus/rules.yml").contains("type=\"" + id + "\""),
                "a runbook in docs/runbooks", Files.exists(Path.of("../docs/runbooks", id + ".md")),
                "a row in docs/how-to/alerts.md", read("docs/how-to/alerts.md").contains("/runbooks/" + id + ".md)"));

        assertSoftly(softly -> {
            softly.assertThat(docs.contains("`" + id + "`"))
                    .as("%s has an entry in findings.md, wrong-results.md, advice.md or gpu.md", id)
                    .isTrue();
            alerting.forEach((part, present) ->
                    softly.assertThat(present).as("%s has %s", id, part).isEqualTo(alerts));
        });
    }

    @ParameterizedTest
    @CsvSource({"DATA_SKEW, WARNING", "DATA_SKEW, CRITICAL", "RUN_REGRESSION, CRITICAL"})
    void aRuleCannotRaiseMoreThanItsTypeAllows(FindingType type, Severity severity) {
        assertThatThrownBy(() -> new Verdict(type, severity, Confidence.CONFIRMED, List.of(), "", Map.of(), ""))
                .hasMessage(type.id() + " cannot be " + severity);
    }

    private static String read(String projectFile) throws IOException {
        return Files.readString(Path.of("..", projectFile));
    }
}
