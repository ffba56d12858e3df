package io.embertap.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import io.embertap.api.Json;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import picocli.CommandLine;

class CanaryCommandTest {
    private static final String CLASS = "io.embertap.EmbertapCanary";
    private static final String JAR = "s3://tools/embertap-listener.jar";

    @TempDir
    Path directory;

    private String notes;

    @ParameterizedTest
    @MethodSource("io.embertap.cli.ConfCommandTest#platforms")
    void everyPlatformGetsTheClassAndTheChecksWhichOnlyAVendorsBuildNeedsForced(String platform) throws Exception {
        String output = output(platform);

        assertThat(output + notes).contains(CLASS);
        assertThat(output).contains("io.embertap.EmbertapListener", "io.embertap.EmbertapExtensions");
        assertThat(output.contains("checks.force")).isEqualTo(!platform.matches("onprem|kubernetes|spark-operator"));
    }

    @Test
    void aShellReadsTheWholeCommandWithTheJarLast() throws Exception {
        String output = output("onprem", "--jar", "/my tools/embertap-listener.jar", "--cluster-name", "it's $(odd)");
        Path script = Files.writeString(directory.resolve("words.sh"), "printf '%s\\n' " + output);
        Process shell = new ProcessBuilder("sh", script.toString()).start();

        assertThat(new String(shell.getInputStream().readAllBytes(), UTF_8).lines())
                .startsWith("spark-submit", "--class", CLASS)
                .contains("spark.embertap.cluster=it's $(odd)", "spark.yarn.maxAppAttempts=1")
                .endsWith("file:///my%20tools/embertap-listener.jar");
    }

    @Test
    void anEnginesOwnShuffleAndExtensionAreKept() throws Exception {
        assertThat(output(
                        "onprem",
                        "--conf",
                        "spark.shuffle.manager=their.Manager",
                        "--conf",
                        "spark.sql.extensions=their.Extensions"))
                .contains("spark.shuffle.manager=their.Manager", "io.embertap.EmbertapExtensions,their.Extensions")
                .doesNotContain("EmbertapShuffleManager", "extraClassPath");
    }

    @Test
    void anEmrStepFindsTheManagerInEitherDeployMode() throws Exception {
        JsonNode step = Json.parse(output("emr").getBytes(UTF_8)).get(0);

        assertThat(step.path("ActionOnFailure").asText()).isEqualTo("CONTINUE");
        assertThat(step.path("Args").valueStream().map(JsonNode::asText))
                .startsWith("--class", CLASS)
                .contains("spark.executor.extraClassPath=embertap-listener.jar:__app__.jar")
                .endsWith(JAR);
    }

    @ParameterizedTest
    @CsvSource({"emr-serverless, sparkSubmit", "emr-eks, sparkSubmitJobDriver"})
    void aJobDriverHasTheJarAsItsEntryPointAndTakesNoSpace(String platform, String kind) throws Exception {
        JsonNode driver = Json.parse(output(platform).getBytes(UTF_8)).path(kind);

        assertThat(driver.path("entryPoint").asText()).isEqualTo(JAR);
        assertThat(driver.path("sparkSubmitParameters").asText()).startsWith("--class " + CLASS + " --conf ");
        assertThatThrownBy(() -> output(platform, "--cluster-name", "two words"))
                .hasMessageContaining("spark.embertap.cluster has a space");
    }

    @Test
    void theOperatorRunsItOnce() throws Exception {
        JsonNode spec = new YAMLMapper().readTree(output("spark-operator")).path("spec");

        assertThat(spec.path("mainClass").asText()).isEqualTo(CLASS);
        assertThat(spec.path("mainApplicationFile").asText()).isEqualTo(JAR);
        assertThat(spec.at("/restartPolicy/type").asText()).isEqualTo("Never");
    }

    private String output(String platform, String... options) throws Exception {
        Path defaults = Files.writeString(directory.resolve("spark-defaults.conf"), "");
        List<String> arguments =
                new ArrayList<>(List.of("--platform", platform, "--jar", JAR, "--defaults", defaults.toString()));
        arguments.addAll(List.of(options));
        CanaryCommand command = new CanaryCommand();
        new CommandLine(command).setOverwrittenOptionsAllowed(true).parseArgs(arguments.toArray(String[]::new));
        Printed printed = Printed.by(command);
        notes = printed.err();
        return printed.out();
    }
}
