package io.embertap.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.embertap.harness.Children;
import io.embertap.startup.Ports;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code run --tune} and {@code tuning} around Spark's own spark-submit. */
class TuningIT {
    private static final String PARTITIONS = "spark.sql.shuffle.partitions";

    @RegisterExtension
    final Bench bench = new Bench();

    private RunningService service;

    @Test
    void aRetryThatStartsAtOnceGetsItsCure() throws Exception {
        service = bench.service();

        Children.Child first = offHeapJob("16m");
        assertThat(first.process().exitValue()).isNotZero();
        assertThat(first.log()).contains("its next run gets spark.memory.offHeap.size=256m");
        Children.Child retry = offHeapJob("16m");

        assertThat(retry.process().exitValue()).as(retry.log()).isZero();
        awaitVerdicts("kept");
        assertThat(service.text("/workloads/" + bench.name))
                .contains("ran out of off-heap memory", "The next run succeeded.")
                // It asks for its partition's number.
                .contains("depend on how its rows are partitioned");
        assertThat(service.text(
                        "/apps/" + service.apps(bench.name).get(0).path("runId").asText()))
                .contains("Tuning gave this run");
    }

    @Tag("full")
    @Test
    void itOutlivesAKillAndYieldsToTheOwner() throws Exception {
        String[] ports = {"--set", "broker.port=" + Ports.free()};
        service = bench.ownService(ports);
        offHeapJob("16m");

        service.child.kill();
        service = bench.ownService(ports);

        ProcessBuilder tuning = RunningService.command("tuning", bench.name, "--url", service.url);
        await().atMost(RunningService.PATIENCE)
                .untilAsserted(
                        () -> assertThat(bench.children.start("tuning", tuning).finish(Bench.JOB_LIMIT))
                                .startsWith("--conf spark.memory.offHeap.size=256m\n"));
        assertThat(offHeapJob("16m").process().exitValue()).isZero();
        awaitVerdicts("kept");
        assertThat(offHeapJob("512m").log()).contains("its own settings have changed");
        awaitVerdicts("withdrawn");
    }

    @Tag("full")
    @Test
    void aHarmfulChangeIsRolledBackAfterOneRunAndNotTriedAgain() throws Exception {
        service = bench.service();
        nightly("300000", "0");
        awaitVerdicts("proposed");
        String harmMs =
                String.valueOf(2 * service.ended(bench.name).path("durationMs").asLong());

        assertThat(nightly("300000", harmMs).log()).contains("tuning sets " + PARTITIONS);
        awaitVerdicts("rolled_back");

        assertThat(nightly("300000", harmMs).log()).contains("tuning has nothing to change");
        awaitVerdicts("rolled_back");
    }

    @Tag("full")
    @Test
    void aTenfoldNightDoesNotFailOfItsTuningAndTheSavingIsSummed() throws Exception {
        service = bench.service();
        nightly("3000000");
        awaitVerdicts("proposed");
        nightly("3000000");
        awaitVerdicts("kept");

        Children.Child large = nightly("30000000");

        assertThat(large.log()).contains("tuning sets " + PARTITIONS);
        assertThat(large.process().exitValue()).isZero();
        assertThat(service.json("/api/v1/costs?cluster=" + bench.name)
                        .path("tuningSavedCoreHours")
                        .asDouble())
                .isPositive();
        assertThat(service.text("/costs?cluster=" + bench.name)).contains("Core-hours saved by tuning");
    }

    @Tag("full")
    @ParameterizedTest
    @ValueSource(ints = {3, 4})
    void queriesThatDependOnTheirPartitionsAreToldFromThoseThatDoNot(int spark) throws Exception {
        String output = bench.startPython(bench.job("Nightly"), spark, bench.script("partition_sensitivity.py"))
                .finish(Bench.JOB_LIMIT);

        assertThat(output.lines())
                .hasSize(15)
                .allSatisfy(line -> assertThat(line).endsWith(line.startsWith("plain_") ? " False" : " True"));
    }

    @Tag("full")
    @Test
    void aJobThatSamplesAnRddIsAdvisedAndNotTuned() throws Exception {
        service = bench.service();
        submit("Tunable", List.of(PARTITIONS + "=2000", "spark.sql.adaptive.enabled=false"), "audit", "none");

        assertThat(service.ended(bench.name).path("recommendations").findValuesAsText("property"))
                .contains(PARTITIONS);
        await().atMost(RunningService.PATIENCE)
                .untilAsserted(() ->
                        assertThat(service.text("/workloads/" + bench.name)).contains("depend on how its rows"));
        awaitVerdicts();
    }

    private Children.Child offHeapJob(String size) throws Exception {
        return submit(
                "Tunable",
                List.of("spark.memory.offHeap.enabled=true", "spark.memory.offHeap.size=" + size),
                "wide-sort",
                "none");
    }

    private Children.Child nightly(String... arguments) throws Exception {
        return submit("Nightly", List.of(PARTITIONS + "=2000", "spark.sql.adaptive.enabled=false"), arguments);
    }

    private Children.Child submit(String className, List<String> settings, String... arguments) throws Exception {
        ProcessBuilder run = bench.embertapRun(
                List.of("--tune", "--bootstrap-servers", service.kafka, "--url", service.url),
                4,
                "spark-submit",
                "--master",
                "local[2]");
        settings.forEach(setting -> run.command().addAll(List.of("--conf", setting)));
        run.command()
                .addAll(List.of(
                        "--class",
                        "io.embertap.examples." + className,
                        bench.project.examplesJar().toString()));
        run.command().addAll(List.of(arguments));
        Children.Child job = bench.children.start("run", run);
        Bench.exitCode(job);
        return job;
    }

    private void awaitVerdicts(String... verdicts) {
        await().atMost(RunningService.PATIENCE)
                .untilAsserted(() -> assertThat(service.json("/api/v1/tuning?workload=" + bench.name)
                                .findValuesAsText("verdict"))
                        .containsExactly(verdicts));
    }
}
