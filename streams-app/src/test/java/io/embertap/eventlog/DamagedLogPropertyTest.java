package io.embertap.eventlog;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.embertap.eventlog.files.Compression;
import io.embertap.eventlog.files.LogFinder;
import io.embertap.report.TextReport;
import io.embertap.testing.Profiles;
import io.embertap.testing.SampleLog;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Timeout(value = 5, unit = TimeUnit.MINUTES, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class DamagedLogPropertyTest {
    private static final List<String> LINES = SampleLog.lines("app-1");

    @TempDir
    Path directory;

    @Test
    void repeatsAndAnyOrderKeepTheTotalsAndTheTimes() throws IOException {
        JsonNode clean = profile(LINES).only();
        for (int seed = 0; seed < 300; seed++) {
            Random random = new Random(seed);
            List<String> lines = new ArrayList<>(LINES);
            random.ints(5, 0, LINES.size()).forEach(index -> lines.add(LINES.get(index)));
            Collections.shuffle(lines, random);

            JsonNode app = profile(lines).only();
            for (String part : List.of("runId", "totals", "jobCounts", "stageCounts", "durationMs", "jobTimeMs")) {
                assertThat(app.path(part)).as(part + " with seed " + seed).isEqualTo(clean.path(part));
            }
        }
    }

    @Test
    void aCutAnywhereInALineCostsThatLineAlone() throws IOException {
        int task = 1
                + IntStream.range(0, LINES.size())
                        .filter(index -> LINES.get(index).contains("TaskEnd"))
                        .findFirst()
                        .orElseThrow();
        for (int length = 1; length < LINES.get(task).length(); length++) {
            for (String lineEnd : List.of("\n", "")) {
                List<String> lines = new ArrayList<>(LINES);
                lines.set(task, LINES.get(task).substring(0, length) + lineEnd + lines.remove(task + 1));

                JsonNode app = profile(lines).only();
                assertThat(app.at("/totals/numCompleteTasks").asInt())
                        .as("cut at " + length)
                        .isEqualTo(SampleLog.TASKS - 1);
                assertThat(app.at("/missing/inLog").asInt())
                        .as("cut at " + length)
                        .isEqualTo(1);
            }
        }
    }

    @Test
    void damageToTheSampleGivesNoCrashAndNoNegativeFigure() throws IOException {
        damage(LINES, 2000);
    }

    @ParameterizedTest
    @CsvSource({"local-1642039451826", "app-20180109111548-0000", "local-1422981780767"})
    void norDoesDamageToPublicLogs(String log) throws IOException {
        damage(Files.readAllLines(Profiles.corpus().resolve("logs").resolve(log)), 100);
    }

    private void damage(List<String> original, int seeds) throws IOException {
        for (int seed = 0; seed < seeds; seed++) {
            Random random = new Random(seed);
            List<String> lines = new ArrayList<>(original);
            for (int blow = 0; blow < 1 + original.size() / 4; blow++) {
                int index = random.nextInt(lines.size());
                switch (random.nextInt(6)) {
                    case 0 -> lines.remove(index);
                    case 1 -> lines.add(random.nextInt(lines.size()), lines.get(index));
                    case 2 -> Collections.swap(lines, index, random.nextInt(lines.size()));
                    default -> lines.set(index, damage(lines.get(index), random));
                }
            }
            Profiles profiles = profile(lines);
            if (profiles.failures().toString().contains("more than one application")) {
                // The app's start was repeated, and its id then damaged.
                continue;
            }
            assertNotNegative(profiles.only(), "seed " + seed);
            assertThat(TextReport.of(profiles.detail())).doesNotContainPattern(" -\\d");
        }
    }

    private static String damage(String line, Random random) {
        int at = random.nextInt(line.length() + 1);
        String number = List.of(
                        "-5", "0", "1", "4102444800000", "9223372036854775807", "1e400", "null", "\"x\"", "[]", "{}")
                .get(random.nextInt(10));
        return switch (random.nextInt(3)) {
            case 0 -> line.substring(0, at);
            case 1 ->
                line.substring(0, at) + (char) random.nextInt(256) + line.substring(Math.min(line.length(), at + 1));
            default -> line.substring(0, at) + line.substring(at).replaceFirst("(?<=\":)\\d+", number);
        };
    }

    private static void assertNotNegative(JsonNode node, String where) {
        node.forEachEntry((name, value) -> assertNotNegative(value, where + " " + name));
        if (node.isArray()) {
            node.forEach(element -> assertNotNegative(element, where));
        }
        assertThat(node.isNumber() && node.asDouble() < 0).as(where).isFalse();
    }

    private Profiles profile(List<String> lines) throws IOException {
        return Profiles.of(Files.write(directory.resolve("log"), SampleLog.bytes(lines)));
    }

    @Test
    void readingByShapeGivesWhatTheParserGives() throws IOException {
        for (String log : List.of("gpu_oom_eventlog.zstd", "local-1776286786993.zstd", "db_subExecution_id.zstd")) {
            List<String> lines = new ArrayList<>();
            new LogFinder(
                            found -> {
                                try (InputStream text =
                                        Compression.open(found.parts().get(0), bytes -> {})) {
                                    new String(text.readAllBytes(), StandardCharsets.ISO_8859_1)
                                            .lines()
                                            .filter(line -> line.contains("SparkListenerTaskEnd"))
                                            .forEach(lines::add);
                                }
                            },
                            (address, cause) -> {})
                    .find(List.of(Profiles.corpus().resolve("logs").resolve(log).toString()));
            LineShape shape = new LineShape(lines.get(0));
            int matched = 0;
            for (String line : lines) {
                TaskEndLine task = new TaskEndLine();
                if (shape.read(line, task)) {
                    matched++;
                    TaskEndLine parsed = TaskEndLine.parse(line);
                    assertThat(task.finish().row).isEqualTo(parsed.row);
                    assertThat(List.of(task.executorId, task.peaks))
                            .isEqualTo(List.of(parsed.executorId, parsed.peaks));
                }
            }
            assertThat(matched).as(log).isGreaterThan(lines.size() / 2);
        }
    }
}
