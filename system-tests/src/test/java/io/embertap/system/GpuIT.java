package io.embertap.system;

import static io.embertap.driver.config.Sizes.GIB;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.embertap.harness.Children;
import io.embertap.harness.ExampleJob;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** There is no GPU here: a job reports RAPIDS' accumulators, and a script prints what {@code nvidia-smi} would. */
class GpuIT {
    private static final String L40S =
            "index, uuid, name, utilization.gpu [%], memory.used [MiB], memory.total [MiB], temperature.gpu,"
                    + " power.draw [W], power.limit [W], clocks_event_reasons.active\n"
                    + "0, GPU-1, NVIDIA L40S, 9 %, 1235 MiB, 46068 MiB, 54, [N/A], 350.00 W, 0x0000000000000004\n";

    @RegisterExtension
    final Bench bench = new Bench();

    @Test
    void accumulatorsAndSamplesReachTheApiAndTheMetrics() throws Exception {
        Path done = bench.directory.resolve("done");
        Children.Child spark =
                bench.start(job("cat <<END\n" + L40S + "END", done).set("spark.master", "local-cluster[1,2,1024]"), 4);
        RunningService service = bench.service();
        JsonNode summary = await().atMost(RunningService.PATIENCE)
                .until(
                        () -> service.apps(bench.name),
                        apps -> apps.size() == 1
                                && apps.get(0).at("/stageCounts/succeeded").asInt() == 2)
                .get(0);
        JsonNode app = service.json("/api/v1/apps/" + summary.path("runId").asText());

        assertThat(app.at("/gpu/semaphoreWaitMs").asLong()).isEqualTo(2500);
        assertThat(app.at("/stages/0/gpu/maxDeviceMemoryBytes").asLong()).isEqualTo(GIB);
        assertThat(app.at("/stages/1/gpu/maxDeviceMemoryBytes").asLong()).isEqualTo(3_788_274_288L);
        assertThat(app.at("/stages/0/gpu/utilizationPercent").asInt()).isEqualTo(9);
        assertThat(app.at("/gpuDevices/0/name").asText()).isEqualTo("NVIDIA L40S");
        assertThat(app.at("/gpuDevices/0").has("powerWatts")).isFalse();
        List<String> series = service.text("/metrics")
                .lines()
                .filter(line -> line.contains("cluster=\"" + bench.name + "\""))
                .map(line -> line.replaceAll("^embertap_|\\{.*?(reason=\"\\w+\")[^}]*}|\\{.*}", "$1"))
                .toList();
        assertThat(series)
                .contains(
                        "app_gpu_semaphore_wait_seconds_total 2.5",
                        "app_gpu_retries_total 6.0",
                        "app_gpu_peak_memory_bytes 3.788274288E9",
                        "gpu_utilization_ratio 0.09",
                        "gpu_temperature_celsius 54.0",
                        "gpu_throttledreason=\"power_cap\" 1.0")
                .noneMatch(line -> line.startsWith("gpu_power_watts"));

        Files.createFile(done);
        spark.finish(Bench.JOB_LIMIT);
    }

    @Tag("full")
    @ParameterizedTest
    @ValueSource(strings = {"exec sleep 600", "exit 127", ""})
    void aHungBrokenOrMissingCommandHarmsNothing(String script) throws Exception {
        ExampleJob job = job(script, bench.directory);
        if (script.isEmpty()) {
            job.set(
                    "spark.embertap.gpu.command",
                    bench.directory.resolve("missing").toString());
        }
        bench.run(job, 3);

        JsonNode app = bench.service().ended(bench.name);
        assertThat(app.path("complete").asBoolean()).isTrue();
        assertThat(app.at("/gpu/retryCount").asInt()).isEqualTo(6);
        assertThat(app.has("gpuDevices")).isFalse();
    }

    private ExampleJob job(String script, Path done) throws IOException {
        return pretend(bench, bench.job("PretendGpu"), script, done);
    }

    static ExampleJob pretend(Bench bench, ExampleJob job, String script, Path done) throws IOException {
        Path command = Files.writeString(bench.directory.resolve("nvidia-smi"), "#!/bin/sh\n" + script + "\n");
        assertThat(command.toFile().setExecutable(true)).isTrue();
        return job.arguments(done.toString())
                .set("spark.plugins", "io.embertap.EmbertapPlugin")
                .set("spark.embertap.gpu.sampling", "true")
                .set("spark.embertap.gpu.interval", "200ms")
                .set("spark.embertap.gpu.command", command.toString());
    }
}
