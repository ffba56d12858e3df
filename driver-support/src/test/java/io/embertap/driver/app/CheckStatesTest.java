package io.embertap.driver.app;

import static org.assertj.core.api.Assertions.assertThat;

import io.embertap.driver.config.SparkSettings;
import io.embertap.protocol.AppInfo;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CheckStatesTest {
    @ParameterizedTest
    @CsvSource({
        "3.5.1,spark.master,yarn,on",
        "4.1.2,spark.master,k8s://a,on",
        "3.5.1-amzn-0,spark.master,yarn,untested_build",
        "3.3.2.3.3.7190.0-91,spark.master,yarn,untested_build",
        "4.4.0,spark.master,yarn,untested_build",
        "3.5.0,spark.databricks.clusterUsageTags.clusterId,x,untested_build",
        "3.5.1-amzn-0,spark.embertap.checks.force,TRUE,on"
    })
    void hooksRunOnlyOnTestedBuildsUnlessForced(String version, String key, String value, String state) {
        SparkSettings settings = new SparkSettings(Map.of(
                key,
                value,
                "spark.shuffle.manager",
                "io.embertap.EmbertapShuffleManager",
                "spark.sql.extensions",
                "other.Extensions,io.embertap.EmbertapExtensions"));

        assertThat(List.of(CheckStates.ofShuffles(settings, version), CheckStates.ofResults(settings, version)))
                .containsOnly(state);
    }

    @Test
    void anotherPluginsShuffleGetsAPointerToTheResultCheck() {
        AppInfo app = new AppInfo();
        app.shuffleCheck = CheckStates.ofShuffles(
                new SparkSettings(
                        Map.of("spark.shuffle.manager", "com.nvidia.spark.rapids.spark351.RapidsShuffleManager")),
                "3.5.1");

        assertThat(CheckStates.shuffleNote(app))
                .contains("Another plugin owns the shuffle", "add io.embertap.EmbertapExtensions");
    }
}
