package io.embertap.listener.gpu;

import static io.embertap.driver.config.Sizes.MIB;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.embertap.listener.support.RunningTasks;
import io.embertap.protocol.GpuSample;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class GpuWatchTest {
    private static final String HEADER = "index, uuid, name, utilization.gpu [%], clocks_throttle_reasons.active";
    private static final String TWO_GPUS =
            "echo '" + HEADER + "'; echo '0, GPU-a, T4, 10 %, 0x01'; echo '1, GPU-b, T4, 90 %, 0x0000000000000064'";

    @TempDir
    Path directory;

    @ParameterizedTest
    @CsvSource({
        "geforce-rtx-2080-super__610.57.04, NVIDIA GeForce RTX 2080 SUPER, 8, 815, 8192, 98.14, 250, 38",
        "h100-80gb-hbm3__590.48.01, NVIDIA H100 80GB HBM3, 100, 19818, 81559, 631.95, 700, 59",
        "h100-mig__590.48.01, NVIDIA H100 80GB HBM3, , 11125, 81559, 433.78, 700, 53",
        "l40s__595.80, NVIDIA L40S, 9, 1235, 46068, 110.23, 350, 54"
    })
    void readsRealOutput(
            String file, String name, Integer percent, long used, long total, double watts, double limit, int celsius)
            throws Exception {
        String corpus = System.getenv("EMBERTAP_CORPUS");
        Assumptions.assumeTrue(corpus != null, "EMBERTAP_CORPUS does not name the folder of public captures");
        assertThat(watch("cat '" + corpus + "/nvidia-smi/" + file + ".csv'").look())
                .singleElement()
                .satisfies(gpu -> {
                    assertThat(gpu.name).isEqualTo(name);
                    assertThat(gpu.utilizationPercent).isEqualTo(percent);
                    assertThat(gpu.memoryUsedBytes).isEqualTo(used * MIB);
                    assertThat(gpu.memoryTotalBytes).isEqualTo(total * MIB);
                    assertThat(gpu.powerWatts).isEqualTo(watts);
                    assertThat(gpu.powerLimitWatts).isEqualTo(limit);
                    assertThat(gpu.temperatureCelsius).isEqualTo(celsius);
                    assertThat(gpu.throttledBy).isEmpty();
                    assertThat(gpu.assigned).isTrue();
                });
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"[N/A]", "N/A", "[Not Supported]", "[Insufficient Permissions]", "4294967295 %", "101 %", ""})
    void whatIsNoReadingIsUnknown(String cell) {
        GpuSample gpu = SmiOutput.parse(HEADER + "\r\n0, GPU-a, T4, " + cell + ", " + cell + "\r\n")
                .get("0");
        assertThat(gpu.utilizationPercent).isNull();
        assertThat(gpu.throttledBy).isNull();
    }

    @Test
    void samplesOnlyTheExecutorsOwnGpuWhereThatIsKnown() throws Exception {
        assertThat(watch(TWO_GPUS, "1").look()).singleElement().satisfies(gpu -> {
            assertThat(gpu.uuid).isEqualTo("GPU-b");
            assertThat(gpu.throttledBy).containsExactly("power_cap", "thermal");
        });
        assertThat(watch(TWO_GPUS, "GPU-a").look().get(0).throttledBy).isEmpty();
        assertThat(watch(TWO_GPUS).look()).extracting(gpu -> gpu.assigned).containsExactly(false, false);
    }

    @Test
    void asksAnOlderDriverInItsOwnWords() throws Exception {
        String older = "case $1 in *_event_*) echo 'Field is not a valid field to query.'; exit 2;; esac; " + TWO_GPUS;
        assertThat(watch(older, "1").look().get(0).utilizationPercent).isEqualTo(90);
    }

    @Test
    void aHungCommandIsKilled() throws Exception {
        Path pid = directory.resolve("pid");
        assertThatThrownBy(watch("echo $$ > '" + pid + "'; exec sleep 600")::look)
                .hasMessageContaining("no answer");
        String id = new String(Files.readAllBytes(pid), UTF_8).trim();
        await().until(() ->
                new ProcessBuilder("sh", "-c", "kill -0 " + id).start().waitFor() != 0);
    }

    @Test
    void aMissingOrBrokenCommandIsAnErrorThatNamesIt() {
        assertThatThrownBy(new NvidiaSmi(directory + "/none", 1000)::query)
                .isInstanceOf(IOException.class)
                .hasMessageContaining("none");
        assertThatThrownBy(() -> watch("echo 'NVIDIA-SMI has failed'; exit 9").look())
                .hasMessageContaining("lists no GPU");
    }

    private GpuWatch watch(String script, String... addresses) throws IOException {
        Path command = Files.createTempFile(directory, "nvidia-smi", "");
        Files.write(command, ("#!/bin/sh\n" + script + "\n").getBytes(UTF_8));
        assertThat(command.toFile().setExecutable(true)).isTrue();
        NvidiaSmi smi = new NvidiaSmi(command.toString(), 3000);
        return new GpuWatch(smi, "1", Arrays.asList(addresses), 1000, new RunningTasks(), sent -> {});
    }
}
