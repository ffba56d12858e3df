package io.embertap.eventlog;

import static io.embertap.driver.config.Sizes.GIB;
import static io.embertap.driver.config.Sizes.MIB;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.embertap.cluster.file.ClusterFile;
import io.embertap.driver.config.SparkSettings;
import io.embertap.profile.ClusterDescription;
import io.embertap.testing.Profiles;
import io.embertap.tuning.rule.Keys;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Advice on the public logs of RAPIDS. */
class GpuLogsTest {
    private static final String OUT_OF_MEMORY = "gpu_oom_eventlog.zstd";

    @ParameterizedTest
    @ValueSource(
            strings = {
                OUT_OF_MEMORY,
                "eventlog-gpu-dsv1.zstd",
                "gds_ucx_eventlog.zstd",
                "gpu_dataset_eventlog",
                "rapids_join_eventlog.zstd"
            })
    void eachGetsValuesWithNoClusterFile(String log) {
        JsonNode app = profile(ClusterDescription.NONE, log);
        assertThat(app.at("/resources/executorCores").asInt()).isPositive();
        assertThat(app.path("recommendations")).isNotEmpty().allSatisfy(advice -> {
            assertThat(advice.path("recommended").asText()).matches("true|[1-9]\\d*[kmg]?");
            assertThat(advice.path("evidence")).isNotEmpty();
        });
        assertThat(advised(app).settings.bytes(Keys.PINNED_POOL, 1, 0)).isGreaterThanOrEqualTo(2 * GIB);
    }

    @Test
    void theOneThatRanOutIsToldToRunFewerTasksInTheMemoryThatItHad() {
        JsonNode app = profile(ClusterDescription.NONE, OUT_OF_MEMORY);
        JsonNode first = app.at("/recommendations/0");
        assertThat(first.path("property").asText()).isEqualTo("spark.rapids.sql.concurrentGpuTasks");
        assertThat(first.path("current").asText()).isEqualTo("4");
        assertThat(first.path("recommended").asText()).isEqualTo("2");
        assertThat(first.at("/evidence/retryCount").asInt()).isEqualTo(565);
        assertThat(first.at("/evidence/splitAndRetryCount").asInt()).isEqualTo(56);
        assertThat(advised(app).memory())
                .isLessThanOrEqualTo(app.at("/resources/executorMemoryBytes").asLong());
        // Its adaptive plans were never updated, and show CPU operators that did not run.
        assertThat(app.path("findings").findValuesAsText("type")).doesNotContain("gpu_fallback");
    }

    @ParameterizedTest
    @ValueSource(strings = {"onprem.yaml", "worker_info.yaml", "emr.json", "dataproc.yaml"})
    void theAdviceFitsTheNodesOfAClusterFile(String file) throws IOException {
        ClusterDescription cluster = ClusterFile.read(Profiles.corpus().resolve("../clusters/" + file));
        Advised advised = advised(profile(cluster, OUT_OF_MEMORY));
        assertThat(advised.memory())
                .isLessThan(cluster.worker().memoryBytes()
                        / Math.max(1, cluster.worker().gpus()));
        assertThat(advised.settings.number(Keys.EXECUTOR_CORES, 0))
                .isBetween(1L, (long) cluster.worker().cores());
    }

    @Test
    void databricksIsToldNothingThatItForbids() throws IOException {
        JsonNode app =
                profile(ClusterFile.read(Profiles.corpus().resolve("../clusters/databricks-aws.json")), OUT_OF_MEMORY);
        assertThat(app.path("recommendations").findValuesAsText("property"))
                .contains(Keys.GPU_TASKS)
                .doesNotContain(
                        "spark.executor.cores",
                        "spark.executor.instances",
                        "spark.cores.max",
                        "spark.executor.memoryOverhead");
    }

    @Test
    void aTypedDatasetIsNamedAsAFallback() {
        JsonNode app = profile(ClusterDescription.NONE, "gpu_dataset_eventlog");
        assertThat(app.at("/findings/0/evidence/queriesByOperator").fieldNames())
                .toIterable()
                .contains("MapElements")
                .noneMatch(name -> name.matches("Gpu.*|WholeStage.*|InputAdapter|Execute.*"));
    }

    private record Advised(SparkSettings settings) {
        long memory() {
            return settings.bytes(Keys.EXECUTOR_MEMORY, MIB, 0) + settings.bytes(Keys.PINNED_POOL, 1, 0);
        }
    }

    private static Advised advised(JsonNode app) {
        Map<String, String> settings = new HashMap<>(JsonTrees.texts(app.at("/environment/settings")));
        app.path("recommendations")
                .forEach(advice -> settings.put(
                        advice.path("property").asText(),
                        advice.path("recommended").asText()));
        return new Advised(new SparkSettings(settings));
    }

    private static JsonNode profile(ClusterDescription cluster, String log) {
        return Profiles.on(cluster, Profiles.corpus().resolve("logs").resolve(log))
                .only();
    }
}
