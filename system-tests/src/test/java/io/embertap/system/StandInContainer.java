package io.embertap.system;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.embertap.api.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Stands in for Docker. It lays out what a stage of the Dockerfile copies, from this build, and runs its entry point there as a
 * plain process on loopback.
 */
final class StandInContainer {
    private static final Pattern OWN_PATH = Pattern.compile("/(opt|etc|var/lib)/embertap\\b");

    private final Path root;
    private final Map<String, String> variables = new HashMap<>();
    private List<String> entryPoint = List.of();
    private List<String> defaultArguments = List.of();
    String user = "root";

    StandInContainer(Bench bench, String stage) throws IOException, InterruptedException {
        root = Files.createTempDirectory(bench.directory, "container");
        build(bench, stage);
    }

    void mount(String path, String content) throws IOException {
        Files.writeString(prepare(path), content);
    }

    ProcessBuilder run(List<String> arguments, Map<String, String> environment) {
        ProcessBuilder process = new ProcessBuilder(
                Stream.concat(entryPoint.stream(), (arguments.isEmpty() ? defaultArguments : arguments).stream())
                        .map(this::inside)
                        .toList());
        Stream.of(variables, environment)
                .forEach(set -> set.forEach((name, value) ->
                        process.environment().put(name, inside(value).replace("0.0.0.0", "127.0.0.1"))));
        process.environment().put("HOME", root.toString());
        return process.directory(root.toFile());
    }

    private void build(Bench bench, String stage) throws IOException, InterruptedException {
        Matcher section = Pattern.compile("(?ms)^FROM (\\S+) AS " + stage + "$(.*?)(?=^FROM|\\z)")
                .matcher(bench.read("Dockerfile"));
        assertThat(section.find()).as("the stage " + stage).isTrue();
        if (!section.group(1).contains(":")) {
            build(bench, section.group(1));
        }
        for (String line : section.group(2).lines().toList()) {
            String[] words = line.split(" ", -1);
            String rest = line.substring(words[0].length()).strip();
            switch (words[0]) {
                case "COPY" ->
                    bench.exec(
                            "cp",
                            "-R",
                            words[2].replaceFirst("^/src/", ""),
                            prepare(words[3]).toString());
                case "ENV" ->
                    variables.put(
                            rest.substring(0, rest.indexOf('=')),
                            rest.substring(rest.indexOf('=') + 1).replace("\"", ""));
                case "USER" -> user = rest;
                case "ENTRYPOINT" -> entryPoint = list(rest);
                case "CMD" -> defaultArguments = list(rest);
                default -> {}
            }
        }
    }

    private Path prepare(String path) throws IOException {
        Path file = Path.of(root + path);
        Files.createDirectories(file.getParent());
        return file;
    }

    private String inside(String text) {
        return OWN_PATH.matcher(text).replaceAll(Matcher.quoteReplacement(root.toString()) + "$0");
    }

    private static List<String> list(String json) throws IOException {
        return Json.parse(json.getBytes(UTF_8))
                .valueStream()
                .map(JsonNode::asText)
                .toList();
    }
}
