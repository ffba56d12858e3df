package io.embertap.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import io.embertap.api.Json;
import io.embertap.driver.app.Platform;
import io.embertap.driver.app.RapidsPlugin;
import io.embertap.driver.config.Part;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import picocli.CommandLine;

/** Each output is read back as its platform would read it. */
class ConfCommandTest {
    private static final String JAR = "/opt/embertap-listener.jar";

    @TempDir
    Path directory;

    private String defaults = "";
    private String notes;

    static List<String> platforms() {
        return Stream.of(Platform.values()).map(Platform::id).toList();
    }

    @ParameterizedTest
    @MethodSource("platforms")
    void everyOutputParsesAndKeepsListsAndText(String platform) throws Exception {
        String odd = "it's#\"$(x)\"^\\,é:@@JAR@@";

        Map<String, String> settings = settings(
                platform,
                "--flame-graphs",
                "--checks",
                "--cluster-name",
                odd,
                "--conf",
                "spark.extraListeners=their.Listener",
                "--conf",
                "spark.sql.extensions=their.Extensions, " + Part.EXTENSIONS.className);

        assertThat(settings)
                .containsEntry("spark.embertap.kafka.bootstrap.servers", "a:1,b:2")
                .containsEntry("spark.embertap.cluster", odd)
                .containsEntry("spark.embertap.flame.enabled", "true")
                .containsEntry("spark.plugins", Part.PLUGIN.className)
                .containsEntry("spark.sql.extensions", Part.EXTENSIONS.className + ",their.Extensions");
        assertThat(settings.get("spark.extraListeners"))
                .startsWith("their.Listener,")
                .endsWith("," + Part.LISTENER.className);
        assertThat(settings.get("spark.jars")).isEqualTo(platform.startsWith("databricks") ? null : JAR);
        assertThat(settings.containsKey("spark.shuffle.manager"))
                .isEqualTo(platform.matches("onprem|kubernetes|spark-operator"));
    }

    @Test
    void theListenerAloneIsTheDefault() throws Exception {
        assertThat(settings("dataproc", "--bootstrap-servers", "a:1"))
                .containsOnlyKeys("spark.jars", "spark.extraListeners", "spark.embertap.kafka.bootstrap.servers");
    }

    @Test
    void rapidsKeepsItsPluginAndItsShuffle() throws Exception {
        assertThat(settings("onprem", "--plugin", "--checks", "--rapids"))
                .containsEntry("spark.plugins", RapidsPlugin.CLASS_NAME + "," + Part.PLUGIN.className)
                .containsKey("spark.sql.extensions")
                .doesNotContainKey("spark.shuffle.manager");
    }

    @Test
    void theListsOfSparkDefaultsAreKeptAndItsSecretsAreNotPrinted() throws Exception {
        defaults = """
                spark.jars theirs.jar,/old/embertap-listener.jar
                spark.extraListeners their.Listener
                spark.executor.extraClassPath /lib/*
                spark.hadoop.password hush
                """;
        assertThat(settings("onprem", "--checks"))
                .containsEntry("spark.jars", "theirs.jar," + JAR)
                .containsEntry("spark.extraListeners", "their.Listener," + Part.LISTENER.className)
                .containsEntry("spark.executor.extraClassPath", "/lib/*:embertap-listener.jar:" + JAR)
                .doesNotContainValue("hush");

        defaults = "spark.shuffle.manager their.Manager";
        assertThat(settings("onprem", "--checks")).doesNotContainKey("spark.shuffle.manager");
        assertThat(notes).contains("left to the manager that is set");
    }

    @ParameterizedTest
    @CsvSource({
        "onprem, yarn, hdfs:///tools/listener.jar, listener.jar",
        "onprem, yarn, file:/my%20tools/a%20listener.jar, a listener.jar:/my tools/a listener.jar",
        "onprem, yarn, hdfs:///tools/listener.jar#alias.jar, alias.jar",
        "onprem, yarn, local:/opt/listener.jar, /opt/listener.jar",
        "emr, '', s3://tools/listener.jar, listener.jar",
        "onprem, spark://a:7077, hdfs:///tools/listener.jar,",
        "emr-eks, '', s3://tools/listener.jar,"
    })
    void theShuffleCheckIsOnWhereExecutorsStartWithTheJar(String platform, String master, String jar, String classPath)
            throws Exception {
        defaults = "spark.embertap.checks.force true\nspark.master " + master;

        Map<String, String> settings = settings(platform, "--checks", "--jar", jar);

        assertThat(settings.get("spark.executor.extraClassPath")).isEqualTo(classPath);
        assertThat(settings.containsKey("spark.shuffle.manager")).isEqualTo(classPath != null);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "yarn|--plugin|must be one of onprem",
                "glue|--install-script|no machines",
                "glue|--cluster-name=a b|has a space",
                "onprem|--conf=spark.embertap.clustr=a|Did you mean spark.embertap.cluster?",
                "onprem|--bootstrap-servers=kafka|must be HOST:PORT",
                "databricks|'--cluster-name=a\nSETTINGS'|on one line",
            })
    void aWrongRequestIsNamed(String platform, String option, String message) {
        assertThatThrownBy(() -> settings(platform, option)).hasMessageContaining(message);
    }

    private Map<String, String> settings(String platform, String... options) throws Exception {
        String output = output(platform, options);
        Map<String, String> settings = new HashMap<>();
        switch (platform) {
            case "onprem", "kubernetes" -> {
                List<String> words = shellWords(output);
                assertThat(words.get(0)).isEqualTo("--jars");
                settings.put("spark.jars", words.get(1));
                for (int i = 2; i < words.size(); i += 2) {
                    assertThat(words.get(i)).isEqualTo("--conf");
                    assign(settings, Stream.of(words.get(i + 1)));
                }
            }
            case "spark-operator" -> {
                JsonNode application = new YAMLMapper().readTree(output);
                assertThat(application.path("kind").asText()).isEqualTo("SparkApplication");
                settings.put("spark.jars", application.at("/spec/deps/jars/0").textValue());
                copy(application.at("/spec/sparkConf"), settings);
            }
            case "emr" -> {
                assertThat(json(output).at("/0/Classification").asText()).isEqualTo("spark-defaults");
                copy(json(output).at("/0/Properties"), settings);
            }
            case "emr-serverless", "emr-eks" -> {
                JsonNode entry = json(output).at("/applicationConfiguration/0");
                assertThat(entry.path("classification").asText()).isEqualTo("spark-defaults");
                copy(entry.path("properties"), settings);
            }
            case "glue" -> {
                settings.put("spark.jars", json(output).path("--extra-jars").textValue());
                assign(settings, Stream.of(json(output).path("--conf").asText().split(" --conf ", -1)));
            }
            case "dataproc", "dataproc-gke", "dataproc-serverless" -> {
                List<String> words = shellWords(output);
                settings.put("spark.jars", words.get(0).replace("--jars=", ""));
                Matcher list =
                        Pattern.compile("--properties=(?:\\^(.+?)\\^)?(.*)").matcher(words.get(1));
                assertThat(list.matches()).isTrue();
                assign(
                        settings,
                        Stream.of(list.group(2).split(list.group(1) == null ? "," : Pattern.quote(list.group(1)), -1)));
            }
            default -> {
                assertThat(new ProcessBuilder("bash", "-n", "-c", output)
                                .start()
                                .waitFor())
                        .isZero();
                String block = output.substring(output.indexOf("[driver] {") + 10, output.indexOf("\n}\nSETTINGS"));
                copy(json("{" + block.strip().replace("\" = \"", "\": \"").replace("\n", ",") + "}"), settings);
            }
        }
        return settings;
    }

    private String output(String platform, String... options) throws Exception {
        Path file = Files.writeString(directory.resolve("spark-defaults.conf"), defaults);
        List<String> arguments = new ArrayList<>(List.of(
                "--platform", platform, "--jar", JAR, "--bootstrap-servers", "a:1,b:2", "--defaults", file.toString()));
        arguments.addAll(List.of(options));
        ConfCommand command = new ConfCommand();
        new CommandLine(command).setOverwrittenOptionsAllowed(true).parseArgs(arguments.toArray(String[]::new));
        Printed printed = Printed.by(command);
        notes = printed.err();
        return printed.out();
    }

    private List<String> shellWords(String line) throws Exception {
        Path script = Files.writeString(directory.resolve("words.sh"), "printf '%s\\n' " + line);
        Process shell = new ProcessBuilder("sh", script.toString()).start();
        return new String(shell.getInputStream().readAllBytes(), UTF_8).lines().toList();
    }

    private static JsonNode json(String text) throws Exception {
        return Json.parse(text.getBytes(UTF_8));
    }

    private static void copy(JsonNode object, Map<String, String> settings) {
        object.properties()
                .forEach(field -> settings.put(field.getKey(), field.getValue().textValue()));
    }

    private static void assign(Map<String, String> settings, Stream<String> assignments) {
        assignments.map(each -> each.split("=", 2)).forEach(pair -> settings.put(pair[0], pair[1]));
    }
}
