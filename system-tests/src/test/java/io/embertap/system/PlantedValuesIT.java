package io.embertap.system;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.embertap.api.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Seeded values of several scripts go into a real job's rows, errors, literals and paths, and come out nowhere. */
class PlantedValuesIT {
    private static final List<String> SCRIPTS = List.of(
            "abcdefghijklmnopqrstuvwxyz",
            "абвгдежзиклмнопрстуф",
            "山田太郎花子東京大阪佐藤鈴木",
            "ابتثجحخدذرزسشصضطعغ",
            "0123456789",
            "ABCDEFGHIJKLMNOPQRSTUVWXYZ",
            "αβγδεζηθικλμνξοπρστυ");

    /** Forms in which a value could pass for a word, a name or a part of an error. */
    private static final List<String> FORMS =
            List.of("%s", "Mary %s", "O'%s", "`%s`", "[%s_X] x", "a \"%s\", b", "x\n%s: y", "x\nCaused by: a.B%s");

    private static final int PLACES = 9;

    @RegisterExtension
    final Bench bench = new Bench();

    @Test
    void noneLeavesTheDriverAndTheErrorsStillSayWhatAndWhere() throws Exception {
        check(1, 2 * PLACES);
    }

    @Tag("full")
    @ParameterizedTest
    @ValueSource(longs = {2, 3})
    void noneLeavesTheDriverUnderOtherSeeds(long seed) throws Exception {
        check(seed, 7 * PLACES);
    }

    private void check(long seed, int count) throws Exception {
        Random random = new Random(seed);
        List<String> planted = new ArrayList<>(List.of(word(random, SCRIPTS.get(0))));
        List<String> values = new ArrayList<>(planted);
        for (int value = 0; value < count; value++) {
            planted.add(word(random, SCRIPTS.get(value % SCRIPTS.size())));
            values.add(FORMS.get(random.nextInt(FORMS.size())).formatted(planted.get(value + 1)));
        }
        String token = word(random, SCRIPTS.get(0));
        planted.add(token);
        Path list = Files.write(bench.directory.resolve("values.json"), Json.bytes(values));
        Path logs = Files.createDirectory(bench.directory.resolve("event-log"));
        RunningService service = bench.ownService();

        String output = bench.runPython(
                bench.job("none", service.kafka)
                        .checkingResults()
                        .set("spark.app.name", "export --api-key " + token)
                        .set("spark.eventLog.enabled", "true")
                        .set("spark.eventLog.compress", "false")
                        .set("spark.eventLog.rolling.enabled", "false")
                        .set("spark.eventLog.dir", logs.toString())
                        .arguments(list.toString()),
                "planted.py");

        assertThat(output.lines().filter("failed"::equals)).hasSize(count);
        JsonNode app = service.ended("export --api-key ***");
        assertThat(app.toString())
                .contains(
                        "org.apache.spark.SparkNumberFormatException: [CAST_INVALID_INPUT] STRING to INT SQLSTATE: 22018",
                        "[MALFORMED_RECORD_IN_PARSING.WITHOUT_SUGGESTION]",
                        "[DUPLICATED_MAP_KEY] SQLSTATE: 23505",
                        "[UNRESOLVED_COLUMN.WITH_SUGGESTION] `absent`",
                        "Caused by: ValueError",
                        "planted.py:16)",
                        "AS query72 WHERE string(id) <> ***",
                        "out/c1/name=***",
                        "upload as ***");
        String[] secrets = planted.toArray(String[]::new);
        assertThat(service.everyRoute(app)).doesNotContain(secrets);
        assertThat(service.everyTopic()).contains("CAST_INVALID_INPUT").doesNotContain(secrets);
        assertThat(service.child.log()).doesNotContain(secrets);

        // A CSV error quotes only the first line of a value.
        assertThat(planted.stream().filter(textIn(logs)::contains))
                .as("what Spark gave its listeners")
                .hasSizeGreaterThan(count * 4 / 5);
        Path saved = bench.directory.resolve("saved");
        bench.children
                .start("profile", RunningService.command("profile", "--output", saved.toString(), logs.toString()))
                .finish(Bench.JOB_LIMIT);
        // Spark hides the late secret's setting from its log, so the description that repeats it is just a name there.
        assertThat(textIn(saved))
                .contains("CAST_INVALID_INPUT", "planted.py:16)")
                .doesNotContain(Arrays.copyOfRange(secrets, 1, secrets.length));
    }

    private static String word(Random random, String letters) {
        return random.ints(14, 0, letters.length())
                .mapToObj(at -> letters.substring(at, at + 1))
                .collect(Collectors.joining());
    }

    private static String textIn(Path directory) throws IOException {
        StringBuilder text = new StringBuilder();
        try (Stream<Path> files = Files.walk(directory)) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                text.append(file).append(new String(Files.readAllBytes(file), UTF_8));
            }
        }
        return text.toString();
    }
}
