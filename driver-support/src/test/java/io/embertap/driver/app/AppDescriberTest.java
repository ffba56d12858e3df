package io.embertap.driver.app;

import static org.assertj.core.api.Assertions.assertThat;

import io.embertap.driver.config.Sizes;
import io.embertap.driver.config.SparkSettings;
import io.embertap.driver.text.Credentials;
import io.embertap.driver.text.Scrubber;
import io.embertap.driver.text.TextMode;
import io.embertap.protocol.AppInfo;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AppDescriberTest {
    @ParameterizedTest
    @CsvSource({
        "orders-2030-01-15,orders",
        "orders_20300115T0400Z_eu,orders_eu",
        "orders (3f2b8c1e-0a4d-4e6f-9b7a-1c2d3e4f5a6b),orders",
        "top100-v2,top100-v2",
        "1893456000,unnamed"
    })
    void theWorkloadIsTheNameLessRunIdsAndDates(String name, String workload) {
        assertThat(describe(Map.of("spark.app.name", name)).workload).isEqualTo(workload);
    }

    @Test
    void aKubernetesDriverIsInTheClusterThoughItsPodSaysClientMode() {
        AppInfo app = describe(Map.of(
                "spark.master", "k8s://https://api",
                "spark.submit.deployMode", "client",
                "spark.kubernetes.submitInDriver", "true",
                "spark.kubernetes.namespace", "ads",
                "spark.executor.cores", "4",
                "spark.kubernetes.executor.request.cores", "1500m",
                "spark.embertap.labels.team", "growth"));

        assertThat(app.platform).isEqualTo("kubernetes");
        assertThat(app.placement.driverInCluster).isTrue();
        assertThat(app.placement.executor.cores).isEqualTo(1.5);
        assertThat(app.placement.executor.podMemoryBytes)
                .as("1g and the least overhead")
                .isEqualTo(1408 * Sizes.MIB);
        assertThat(app.labels).isEqualTo(Map.of("namespace", "ads", "team", "growth"));
    }

    @ParameterizedTest
    @CsvSource({"java,11264", "r,14336", "python,15360"})
    void aPodHasItsLanguagesOverheadAndPythonsMemoryOnlyForPython(String language, long mebibytes) {
        AppInfo app = describe(Map.of(
                "spark.master",
                "k8s://https://api",
                "spark.kubernetes.resource.type",
                language,
                "spark.executor.memory",
                "10g",
                "spark.executor.pyspark.memory",
                "1g"));

        assertThat(app.placement.executor.podMemoryBytes).isEqualTo(mebibytes * Sizes.MIB);
    }

    @Test
    void aClientModeDriverHoldsNothing() {
        assertThat(describe(Map.of("spark.master", "yarn")).placement.driverInCluster)
                .isFalse();
        assertThat(describe(Map.of("spark.master", "yarn", "spark.submit.deployMode", "cluster"))
                        .placement
                        .driverInCluster)
                .isTrue();
    }

    @Test
    void dynamicAllocationFromZeroWantsNothingAtFirst() {
        assertThat(Placements.wantsExecutorsAtStart(new SparkSettings(Map.of())))
                .isTrue();
        assertThat(Placements.wantsExecutorsAtStart(
                        new SparkSettings(Map.of("spark.dynamicAllocation.enabled", "true"))))
                .isFalse();
    }

    private static AppInfo describe(Map<String, String> settings) {
        return AppDescriber.describe(
                new SparkSettings(settings), "4.0.0", new Scrubber(TextMode.MASKED, Credentials.in(settings)));
    }
}
