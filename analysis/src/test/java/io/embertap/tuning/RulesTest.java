package io.embertap.tuning;

import static io.embertap.driver.config.Sizes.GIB;
import static io.embertap.driver.config.Sizes.MIB;
import static io.embertap.protocol.TaskColumn.INPUT_BYTES;
import static io.embertap.protocol.TaskColumn.JVM_GC_TIME;
import static io.embertap.protocol.TaskColumn.OUTPUT_RECORDS;
import static io.embertap.protocol.TaskColumn.SHUFFLE_READ_BYTES;
import static io.embertap.protocol.TaskColumn.SHUFFLE_READ_RECORDS;
import static org.assertj.core.api.Assertions.assertThat;

import io.embertap.api.AppDetail;
import io.embertap.api.Json;
import io.embertap.finding.Finding;
import io.embertap.finding.Recommendation;
import io.embertap.finding.Severity;
import io.embertap.testing.ScriptedRun;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class RulesTest {
    /** The finding types of the rules that do not go by the name of their one type. */
    private static final Map<String, List<String>> TYPES = Map.of(
            "heap_exhausted", List.of("memory_exhausted"),
            "off_heap_exhausted", List.of("memory_exhausted"),
            "container_killed", List.of("memory_exhausted"),
            "driver_memory", List.of("memory_exhausted"),
            "skew", List.of("data_skew"),
            "stragglers", List.of("slow_host", "straggling_tasks"),
            "huge_tasks", List.of("oversized_tasks"),
            "small_files", List.of("small_files_read", "small_files_written"));

    static List<RuleCase> cases() {
        return Stream.of(MemoryCases.all(), PoolCases.all(), TaskCases.all(), QueryCases.all(), GpuCases.all())
                .flatMap(List::stream)
                .toList();
    }

    @ParameterizedTest
    @MethodSource("cases")
    void eachRuleSaysWhatItShould(RuleCase test) {
        AppDetail app = test.run().profile();
        Stream<String> settings = app.recommendations().stream()
                .filter(advice -> advice.rule().equals(test.rule()))
                .map(advice -> advice.property() + "=" + advice.recommended());
        Stream<String> findings = app.findings().stream()
                .map(Finding::type)
                .filter(TYPES.getOrDefault(test.rule(), List.of(test.rule()))::contains);
        assertThat(Stream.concat(settings, findings))
                .as(test.toString())
                .containsExactlyInAnyOrderElementsOf(test.expected());
        assertThat(app.recommendations()).extracting(Recommendation::property).doesNotHaveDuplicates();
        assertThat(app.recommendations()).allMatch(advice -> !advice.evidence().isEmpty());
        assertThat(app.findings()).extracting(Finding::severity).doesNotContain(Severity.CRITICAL);
    }

    @Test
    void everyRuleIsDocumentedAndTestedBothWays() throws IOException {
        String docs = Files.readString(Path.of("../docs/reference/advice.md"))
                + Files.readString(Path.of("../docs/reference/gpu.md"));
        assertThat(Advisor.RULES).extracting(Map.Entry::getKey).allSatisfy(rule -> {
            assertThat(docs.contains("\n| `" + rule + "` |") || docs.contains("\n- **`" + rule + "`**"))
                    .as("the entry of " + rule)
                    .isTrue();
            assertThat(cases())
                    .filteredOn(test -> test.rule().equals(rule))
                    .extracting(test -> test.expected().isEmpty())
                    .contains(true, false);
        });
    }

    @Test
    void aWellTunedRunHearsNothing() {
        AppDetail app = new ScriptedRun()
                .stage(320, ScriptedRun.SCAN, 9000, Map.of(INPUT_BYTES, 120 * MIB, JVM_GC_TIME, 200L))
                .stage(200, ScriptedRun.JOIN, 12_000, Map.of(SHUFFLE_READ_BYTES, 90 * MIB))
                .heapPeak(6 * GIB)
                .profile();
        assertThat(app.recommendations()).isEmpty();
        assertThat(app.findings()).isEmpty();
    }

    @Test
    void evidenceHasTheHeapThatRanAndNotOneThatWasAdvised() {
        List<Recommendation> advice = new ScriptedRun()
                .work()
                .taskFails("java.lang.OutOfMemoryError", "Java heap space")
                .executorDies("Container killed by YARN for exceeding physical memory limits.")
                .profile()
                .recommendations();

        assertThat(advice)
                .hasSize(2)
                .allSatisfy(each -> assertThat(each.evidence()).containsEntry("heapBytes", 8 * GIB));
        assertThat(advice.get(1).reason()).contains("outgrew 8.8 GiB");
    }

    @Test
    void moreTasksNameTheFilesThatTheyWrite() {
        Recommendation advice = new ScriptedRun()
                .set("spark.sql.shuffle.partitions", "10")
                .stage(10, ScriptedRun.SHUFFLE, 90_000, Map.of(SHUFFLE_READ_BYTES, 8 * GIB, OUTPUT_RECORDS, 9L))
                .profile()
                .recommendations()
                .get(0);

        assertThat(advice.reason()).contains("about 80 tasks in place of 10", "more and smaller files");
    }

    @Test
    void aPlatformsOwnSizingIsShownAndSoIsItsEnd() {
        Recommendation advice = new ScriptedRun()
                .set("spark.sql.shuffle.partitions", "auto")
                .stage(200, ScriptedRun.SHUFFLE, 90_000, Map.of(SHUFFLE_READ_BYTES, 8 * GIB))
                .profile()
                .recommendations()
                .get(0);

        assertThat(advice.current()).isEqualTo("auto");
        assertThat(advice.reason()).contains("ends the platform's own sizing");
    }

    @ParameterizedTest
    @CsvSource({"Scan parquet, row groups", "Scan csv, rather than gzip"})
    void theRemedyForALargeFileFitsItsFormat(String scan, String remedy) {
        AppDetail app = new ScriptedRun()
                .stage(
                        200,
                        List.of("FileScanRDD", scan),
                        task -> ScriptedRun.with(
                                Map.of(INPUT_BYTES, (task == 0 ? 4000 : 30) * MIB), task == 0 ? 300_000 : 2000))
                .profile();

        assertThat(app.findings())
                .singleElement()
                .satisfies(finding -> assertThat(finding.remedy()).contains(remedy));
    }

    @Test
    void nearlyAllOfAStageOfEmptyTasksIsAtStake() {
        AppDetail app = new ScriptedRun()
                .executors(1, 2)
                .set("spark.sql.shuffle.partitions", "1000")
                .stage(1000, ScriptedRun.SHUFFLE, task -> ScriptedRun.with(Map.of(), task == 0 ? 2 : 14))
                .profile();

        assertThat(app.recommendations().get(0).atStake().timeMs()).isBetween(6500L, app.durationMs());
    }

    @Test
    void aRunThatDiedHasNoWhatIf() {
        assertThat(new ScriptedRun().work().exits(null).profile().whatIf()).isNotNull();
        assertThat(new ScriptedRun()
                        .work()
                        .exits("java.lang.StackOverflowError")
                        .profile()
                        .whatIf())
                .isNull();
    }

    @Test
    void curesOfFailuresComeFirstAndThenWhatSavesMost() {
        List<Recommendation> advice = new ScriptedRun()
                .set("spark.sql.shuffle.partitions", "2")
                .stage(
                        2,
                        ScriptedRun.SHUFFLE,
                        900_000,
                        Map.of(SHUFFLE_READ_RECORDS, 9000L, SHUFFLE_READ_BYTES, GIB, JVM_GC_TIME, 180_000L))
                .heapPeak(7 * GIB)
                .jobFails("java.lang.OutOfMemoryError: Java heap space")
                .profile()
                .recommendations();
        assertThat(advice)
                .extracting(Recommendation::rule)
                .containsExactly("driver_memory", "too_few_tasks", "garbage_collection");
        assertThat(advice.get(1).atStake()).isEqualTo(new Recommendation.Stake(787_500, 3.5));
        assertThat(advice.get(0).atStake()).isNull();
        assertThat(Json.object(advice.get(0)).get("current").isNull()).isTrue();
    }
}
