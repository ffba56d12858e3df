package io.embertap.system;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The files in {@code prometheus/}, under Prometheus' and Alertmanager's own checkers. */
class AlertRulesIT {
    @RegisterExtension
    final Bench bench = new Bench();

    @Test
    void everyAlertFiresInARuleTestAndHasARunbook() throws Exception {
        bench.exec("promtool", "check", "config", "--lint-fatal", "prometheus/prometheus.yml");
        bench.exec("promtool", "test", "rules", "prometheus/rules.test.yml");

        List<JsonNode> fired = yaml("rules.test.yml").findParents("exp_alerts");
        assertThat(fired.stream().map(test -> test.path("alertname").asText()))
                .hasSameElementsAs(yaml("rules.yml").findValuesAsText("alert"));
        try (Stream<Path> runbooks = Files.list(bench.project.root().resolve("docs/runbooks"))) {
            assertThat(fired.stream()
                            .flatMap(test -> test.findValuesAsText("runbook_url").stream())
                            .map(url -> url.replaceAll(".*/|\\?.*", ""))
                            .distinct())
                    .containsExactlyInAnyOrderElementsOf(
                            runbooks.map(file -> file.getFileName().toString()).toList())
                    .allSatisfy(name -> assertThat(bench.read("docs/runbooks/" + name))
                            .startsWith("# ")
                            .containsSubsequence("## Meaning", "## Impact", "## Diagnosis", "```sh", "## Mitigation"));
        }
    }

    @ParameterizedTest
    @CsvSource({
        "alertmanager.yml, severity=critical, team=analytics, analytics-pager",
        "alertmanager.yml, severity=warning, team=analytics, analytics-chat",
        "alertmanager.yml, severity=critical, type=scheduling_deadlock, platform-pager",
        "alertmanager.yml, severity=critical, team=unlisted, platform-pager",
        "alertmanager.yml, severity=warning, alertname=EmbertapLagging, platform-chat",
        "alertmanager-trial.yml, severity=critical, team=analytics, would-page"
    })
    void alertsGoToTheirOwners(String file, String severity, String label, String receiver) throws Exception {
        assertThat(bench.exec("amtool", "config", "routes", "test", "--config.file=prometheus/" + file, severity, label)
                        .strip())
                .isEqualTo(receiver);
    }

    @Test
    void theTrialTellsNobody() throws IOException {
        assertThat(yaml("alertmanager-trial.yml").path("receivers"))
                .isNotEmpty()
                .allMatch(receiver -> receiver.size() == 1);
    }

    private JsonNode yaml(String file) throws IOException {
        return new YAMLMapper().readTree(bench.read("prometheus/" + file));
    }
}
