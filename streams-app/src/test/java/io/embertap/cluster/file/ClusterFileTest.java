package io.embertap.cluster.file;

import static io.embertap.driver.config.Sizes.GIB;
import static io.embertap.driver.config.Sizes.MIB;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.embertap.api.AppDetail;
import io.embertap.finding.Recommendation;
import io.embertap.profile.ClusterDescription;
import io.embertap.profile.Machine;
import io.embertap.report.ConfLines;
import io.embertap.testing.Profiles;
import io.embertap.testing.ScriptedRun;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ClusterFileTest {
    @TempDir
    Path directory;

    @ParameterizedTest
    @CsvSource({
        "onprem.yaml, , 8, 7680, 0, 2",
        "worker_info.yaml, , 32, 212992, 4, 5",
        "emr.json, emr, 4, 16384, 0, 2",
        "dataproc.yaml, dataproc, 8, 30720, 0, 2",
        "databricks-aws.json, databricks-aws, 8, 32768, 0, 4",
        "databricks-azure.json, databricks-azure, 4, 14336, 0, 2"
    })
    void readsWhatPlatformsPrint(String file, String platform, int cores, long mebibytes, int gpus, int workers)
            throws IOException {
        ClusterDescription cluster = ClusterFile.read(Profiles.corpus().resolve("../clusters/" + file));
        assertThat(cluster.platform() == null ? null : cluster.platform().id()).isEqualTo(platform);
        assertThat(cluster.workers()).isEqualTo(workers);
        assertThat(cluster.worker())
                .extracting(Machine::cores, Machine::memoryBytes, Machine::gpus)
                .containsExactly(cores, mebibytes * MIB, gpus);
    }

    @Test
    void aFileWithoutMachinesLeavesWhatWasObservedAndSaysSo() throws IOException {
        ClusterDescription cluster = ClusterFile.read(Profiles.corpus().resolve("../clusters/dataproc-gke.yaml"));
        AppDetail app = new ScriptedRun().on(cluster).work().profile();
        assertThat(app.summary().platform()).isEqualTo("dataproc-gke");
        assertThat(app.resources().executorCores()).isEqualTo(4);
        assertThat(app.resources().ephemeralNodes()).isTrue();
        assertThat(ConfLines.of(app)).contains("# The cluster file gives no machine shapes");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "cores: 16\nmemory: 64g\ngpus: 1\ngpu: L4",
                "\uFEFF# ours\r\nCores: '16'\r\nMemory: 64 GiB  \r\nGPU: NVIDIA L4\r\n",
                "worker:\n\tcpu_cores: 16.0\n\tmemory: 65536MiB\n\tgpu: {count: 1, name: l4}",
                "{\n\t\"cores\": 16, \"memory\": \"64GB\", \"gpuMemory\": \"23034m\",\n}",
                "workerInfo:\n  cpuCores: 16\n  memoryGB: 64\n  gpu:\n    count: 1\n    name: l4",
                "instanceType: g2-standard-16",
                "workerInfo: {instanceType: g6.4xlarge}"
            })
    void readsAFewLinesHoweverTheyAreTyped(String text) throws IOException {
        assertThat(read(text).worker())
                .extracting(Machine::cores, Machine::memoryBytes, Machine::gpus, Machine::gpuMemoryBytes)
                .containsExactly(16, 64 * GIB, 1, 23_034 * MIB);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "cores: 16;memory: 64 | memory must be a size of 1g or more with its unit",
                "cores: 16 | does not give a node's memory",
                "cores: 0;memory: 8g | cores must be a whole number",
                "coers: 16;memory: 8g | 'coers' is no known key",
                "cores: 16;cores: 8;memory: 8g | a key is given twice",
                "cores: [16;memory: 8g | not valid YAML or JSON, near line",
                "instanceType: z9.vast | z9.vast is not known",
                "cores: 4;memory: 8g;gpu: Voodoo | Give its size",
                "just words | holds no settings"
            })
    void namesWhatIsWrong(String lines, String cause) {
        assertThatThrownBy(() -> read(lines.replace(';', '\n'))).hasMessageContaining(cause);
    }

    @Test
    void aPropertyThatTheFileFixesIsNotAdvised() throws IOException {
        AppDetail app = new ScriptedRun()
                .on(read("sparkProperties:\n  preserve: [spark.executor.memory]"))
                .work()
                .taskFails("java.lang.OutOfMemoryError", "Java heap space")
                .profile();
        assertThat(app.recommendations()).extracting(Recommendation::property).containsExactly("spark.task.cpus");
    }

    private ClusterDescription read(String text) throws IOException {
        return ClusterFile.read(Files.writeString(directory.resolve("cluster.yaml"), text));
    }
}
