package io.embertap.driver.config;

import static org.assertj.core.api.Assertions.assertThat;

import io.embertap.driver.app.CheckStates;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MistakesTest {
    @ParameterizedTest
    @CsvSource({
        "spark.embertap.clustr, cluster",
        "spark.embertap.Cluster, cluster",
        "spark.embertap.cluster.name, cluster",
        "spark.embertab.cluster, cluster",
        "spark.EmberTap.workload, workload",
        "embertap.cluster, cluster",
        "spark.embertap.bootstrap.servers, kafka.bootstrap.servers",
        "spark.embertap.kafka.bootstrap.server, kafka.bootstrap.servers",
        "spark.embertap.kakfa.acks, kafka.acks",
        "spark.embertap.kafka.security.protocl, kafka.security.protocol",
        "spark.embertap.label.team, labels.team",
        "spark.embertap.flamegraphs, flame.enabled",
        "spark.embertap.shuffle.maxcells, shuffle.maxCells",
        "spark.yarn.appMasterEnv.EMBERTAP_KAFKA_BOOTSTRAP_SERVERS, kafka.bootstrap.servers",
    })
    void aMisspeltKeyGetsTheRightOne(String key, String meant) {
        assertThat(mistakes(key, "a-secret"))
                .singleElement()
                .asString()
                .startsWith(key)
                .endsWith("Did you mean spark.embertap." + meant + "?")
                .doesNotContain("a-secret");
    }

    @Test
    void sparksOwnKeysAreJudgedOnlyWhereTheyNameOurClasses() {
        assertThat(mistakes("spark.extralistener", Part.LISTENER.className))
                .singleElement()
                .asString()
                .endsWith("Did you mean spark.extraListeners?");
        assertThat(mistakes("spark.extralistener", "their.Listener")).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "spark.embertap.flame.enabled, true, Add io.embertap.EmbertapPlugin to spark.plugins",
        "spark.embertap.gpu.sampling, true, Add io.embertap.EmbertapPlugin to spark.plugins",
        "spark.embertap.flame.interval, 1s, without spark.embertap.flame.enabled=true",
        "spark.embertap.flame.enabled, yes, must be true or false",
        "spark.embertap.mute, job_stalled driver-lost, Did you mean driver_lost?",
        "spark.embertap.shuffle.maxCells, 5, Set spark.shuffle.manager",
        "spark.embertap.results.codeVersion, 5, to spark.sql.extensions",
        "spark.embertap.kafka.sasl.mechanism, PLAIN, without spark.embertap.kafka.security.protocol",
    })
    void aSettingThatCannotWorkAloneSaysWhatItNeeds(String key, String value, String advice) {
        assertThat(mistakes(key, value)).singleElement().asString().contains(advice);
    }

    @Test
    void theShuffleManagerIsRefusedBesideAnOldShuffleService() {
        assertThat(mistakes(
                        CheckStates.OLD_FETCH_PROTOCOL,
                        "true",
                        Part.SHUFFLE_MANAGER.key,
                        Part.SHUFFLE_MANAGER.className))
                .singleElement()
                .asString()
                .endsWith("Remove spark.shuffle.manager.");
        assertThat(mistakes(CheckStates.OLD_FETCH_PROTOCOL, "true")).isEmpty();
    }

    @Test
    void onDatabricksItsOwnListenerMustStay() {
        String tag = "spark.databricks.clusterUsageTags.clusterId";
        assertThat(mistakes(tag, "1", Part.LISTENER.key, Part.LISTENER.className))
                .singleElement()
                .asString()
                .contains(Part.DATABRICKS_LISTENER);
        assertThat(mistakes(tag, "1", Part.LISTENER.key, Part.DATABRICKS_LISTENER + ", " + Part.LISTENER.className))
                .isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "spark.embertap.labels.cluster, a",
        "spark.embertap.kafka.acks, 1",
        "spark.embertap.kafka.config.providers.file.class, a.B",
        "spark.embertap.kafka.vault.role, a",
        "spark.embertap.flame.enabled, false",
        "spark.embertap.mute, 'JOB_STALLED, driver_lost'",
        "spark.executor.cores, 1",
        "spark.eventLog.dir, /embertap",
        "spark.executorEnv.PATH, /embertap",
    })
    void aRightSettingPasses(String key, String value) {
        assertThat(mistakes(key, value)).isEmpty();
    }

    private static List<String> mistakes(String... keysAndValues) {
        Map<String, String> settings = new HashMap<>();
        for (int i = 0; i < keysAndValues.length; i += 2) {
            settings.put(keysAndValues[i], keysAndValues[i + 1]);
        }
        return Mistakes.in(new ListenerSettings(settings));
    }
}
