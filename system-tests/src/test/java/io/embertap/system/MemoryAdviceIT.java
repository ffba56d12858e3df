package io.embertap.system;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.embertap.benchmarks.TunableRuns;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A job that dies for want of memory finishes once the output of {@code profile --format conf} is added to its settings. */
@Tag("full")
class MemoryAdviceIT {
    @RegisterExtension
    final Bench bench = new Bench();

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            index     | heap_exhausted     | master local-cluster[1,1,4096]; executor.memory 512m
            export    | driver_memory      | master local[2]; driver.maxResultSize 16m
            wide-sort | off_heap_exhausted | master local[2]; memory.offHeap.enabled true; memory.offHeap.size 16m
            """)
    void theAdviceCuresIt(String name, String rule, String own) throws Exception {
        String settings = "spark." + own.replace("; ", "\nspark.") + "\n";
        TunableRuns runs = new TunableRuns(bench.project, bench.children, bench.directory);
        if (name.equals("export")) {
            runs.prepare();
        }
        TunableRuns.Run before = runs.run(name, settings);
        assertThat(before.result()).isNull();
        assertThat(before.app().at("/recommendations/0/rule").asText()).isEqualTo(rule);

        TunableRuns.Run after = runs.run(name, settings + before.advice());
        assertThat(after.result()).isNotNull();
        assertThat(after.app().path("recommendations").findValues("curesFailure"))
                .isEmpty();
    }

    @Test
    void aHeapThatAResourceProfileSizesGetsItsRemedyAndNoSetting() throws Exception {
        JsonNode app = new TunableRuns(bench.project, bench.children, bench.directory)
                .run("profiled-index", """
                        spark.master local-cluster[1,2,4096]
                        spark.executor.cores 1
                        spark.executor.memory 2g
                        spark.task.maxFailures 1
                        spark.dynamicAllocation.enabled true
                        spark.dynamicAllocation.shuffleTracking.enabled true
                        """)
                .app();

        assertThat(app.path("recommendations")).isEmpty();
        assertThat(app.path("findings").findValuesAsText("remedy"))
                .anyMatch(remedy -> remedy.contains("memory(\"1g\")"));
    }
}
