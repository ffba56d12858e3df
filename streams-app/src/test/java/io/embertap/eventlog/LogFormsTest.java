package io.embertap.eventlog;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.github.luben.zstd.ZstdOutputStream;
import com.ning.compress.lzf.LZFOutputStream;
import io.embertap.api.AppDetail;
import io.embertap.api.Json;
import io.embertap.report.OutputDirectory;
import io.embertap.testing.Profiles;
import io.embertap.testing.SampleLog;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import net.jpountz.lz4.LZ4BlockOutputStream;
import net.jpountz.lz4.LZ4FrameOutputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.xerial.snappy.SnappyOutputStream;

/** One log in each form that users have it in. */
class LogFormsTest {
    private static final List<String> LINES = SampleLog.lines("app-1");
    private static final Map<String, Codec> CODECS = Map.of(
            "zstd",
            ZstdOutputStream::new,
            "gzip",
            out -> new GZIPOutputStream(out, true),
            "lz4",
            out -> new LZ4BlockOutputStream(out, 64),
            "lz4 frame",
            LZ4FrameOutputStream::new,
            "lzf",
            out -> new LZFOutputStream(out).setFinishBlockOnFlush(true),
            "snappy",
            SnappyOutputStream::new);

    @TempDir
    Path directory;

    private JsonNode clean;

    @BeforeEach
    void readTheCleanLog() throws IOException {
        clean = Profiles.of(write("clean/log", SampleLog.bytes(LINES))).only();
    }

    @Test
    void theCleanLogGivesItsFigures() {
        assertThat(clean.path("complete").asBoolean()).isTrue();
        assertThat(clean.path("name").asText()).isEqualTo("Größe, =1+1");
        assertThat(clean.path("cluster").asText()).isEqualTo("prod");
        assertThat(clean.path("jobTimeMs").asLong())
                .as("two jobs of 3 s that overlap by 2")
                .isEqualTo(4000);
        assertThat(clean.at("/gpu/semaphoreWaitMs").asLong()).isEqualTo(60);
        assertThat(clean.at("/sqlExecutions/0/executorRunTime").asLong()).isEqualTo(600);
        assertThat(clean.at("/sqlExecutions/0/operators/0/timeMs").asLong()).isEqualTo(30);
        assertThat(clean.at("/dataSources/0/location").asText()).isEqualTo("s3://lake/orders");
        assertThat(clean.toString()).doesNotContain("hunter2");
    }

    @Test
    void compressionIsKnownByContentAndACutCostsOnlyWhatFollows() throws IOException {
        for (Map.Entry<String, Codec> codec : CODECS.entrySet()) {
            byte[] packed = pack(codec.getValue(), LINES);
            assertThat(Profiles.of(write("misnamed.gz", packed)).only())
                    .as(codec.getKey())
                    .isEqualTo(clean);

            JsonNode cut = Profiles.of(write("cut.inprogress", Arrays.copyOf(packed, packed.length - 60)))
                    .only();
            assertThat(cut.path("complete").asBoolean()).as(codec.getKey()).isFalse();
            assertThat(cut.at("/totals/numCompleteTasks").asInt())
                    .as(codec.getKey())
                    .isEqualTo(SampleLog.TASKS);
        }
    }

    @Test
    void marksLineEndsBlankLinesAndSpacingChangeNothing() throws IOException {
        String text = String.join("\r\n \r\n", LINES);
        for (byte[] saved : List.of(
                ("\ufeff" + text).getBytes(UTF_8),
                text.replace("\n", "").getBytes(UTF_8),
                text.replace("\":", "\": ").getBytes(UTF_8))) {
            assertThat(Profiles.of(write("saved", saved)).only()).isEqualTo(clean);
        }
    }

    @Test
    void aLogThatWasSavedAsUtf16IsRefusedWithTheCause() throws IOException {
        Profiles profiles = Profiles.of(write("saved", String.join("\n", LINES).getBytes(UTF_16)));

        assertThat(profiles.failures()).singleElement().asString().contains("saved: it is not UTF-8");
    }

    @Test
    void rolledFilesAreOneLogHoweverTheyAreNamed() throws IOException {
        for (int part = 0; part < 11; part++) {
            write(
                    "eventlog_v2_app-1/events_" + (part + 1) + "_app-1",
                    SampleLog.bytes(LINES.subList(2 * part, part == 10 ? LINES.size() : 2 * part + 2)));
        }
        write("eventlog_v2_app-1/appstatus_app-1", new byte[0]);
        write("eventlog_v2_app-1/.events_1_app-1.crc", new byte[] {1});
        write("db/eventlog-2024-01-09--23-00.gz", pack(CODECS.get("gzip"), LINES.subList(0, 7)));
        write("db/eventlog-2024-01-10--01-00.gz", pack(CODECS.get("gzip"), LINES.subList(7, 12)));
        write("db/eventlog", SampleLog.bytes(LINES.subList(12, LINES.size())));

        for (String address : List.of("eventlog_v2_app-1", "eventlog_v2_app-1/*", "event*", "db/", "d?/event*")) {
            assertThat(Profiles.of(directory + "/" + address).only())
                    .as(address)
                    .isEqualTo(clean);
        }
        Files.delete(directory.resolve("eventlog_v2_app-1/events_3_app-1"));
        assertThat(Profiles.of(directory.resolve("eventlog_v2_app-1"))
                        .only()
                        .at("/missing/inLog")
                        .asInt())
                .isEqualTo(1);
    }

    @Test
    void aRolledFileOfDatabricksIsMissedByItsNumber() throws IOException {
        String head = "{\"Event\":\"DBCEventLoggingListenerMetadata\",\"Rollover Number\":%d}";
        write(
                "db/eventlog-2024-01-09--23-00",
                SampleLog.bytes(Stream.concat(Stream.of(head.replace("%d", "0")), LINES.stream())
                        .toList()));
        write("db/eventlog", SampleLog.bytes(List.of(head.replace("%d", "1"))));
        assertThat(Profiles.of(directory.resolve("db")).only()).isEqualTo(clean);

        write("db/eventlog", SampleLog.bytes(List.of(head.replace("%d", "3"))));
        assertThat(Profiles.of(directory.resolve("db"))
                        .only()
                        .at("/missing/inLog")
                        .asInt())
                .isEqualTo(2);
    }

    @Test
    void logsThatAreAllCalledEventlogStayApart() throws IOException {
        write("clean/eventlog", SampleLog.bytes(SampleLog.lines("app-2")));
        write("clean/eventlog.gz", pack(CODECS.get("gzip"), SampleLog.lines("app-3")));

        assertThat(Profiles.of(directory.resolve("clean")).apps()).hasSize(3);
    }

    @Test
    void markersOurOwnOutputAndASecondNameForAFileArePassedOver() throws IOException {
        write("clean/_SUCCESS", new byte[0]);
        assertThat(Profiles.of(directory + "/clean/*", directory + "/clean/../clean/log")
                        .only())
                .isEqualTo(clean);

        new OutputDirectory(directory.resolve("clean/report")).write(Json.read(Json.bytes(clean), AppDetail.class));
        assertThat(Profiles.of(directory.resolve("clean")).only()).isEqualTo(clean);
    }

    @Test
    void workWhoseEndIsMissingEndsWithItsLastPart() throws IOException {
        JsonNode app = without(".*(JobEnd|SQLExecutionEnd).*");

        assertThat(app.at("/missing/inLog").asInt()).isEqualTo(2);
        assertThat(app.path("jobTimeMs")).isEqualTo(clean.path("jobTimeMs"));
        assertThat(app.path("jobs").findValuesAsText("status")).containsExactly("ended", "ended");
        assertThat(app.at("/sqlExecutions/0/durationMs").asLong()).isEqualTo(4100);
    }

    @Test
    void aJobWhoseStageStillRanCountsToTheEnd() throws IOException {
        JsonNode app = without(".*(JobEnd|SQLExecutionEnd|StageCompleted).*");

        assertThat(app.path("jobTimeMs").asLong()).isEqualTo(5000);
        assertThat(app.at("/sqlExecutions/0/status").asText()).isEqualTo("running");
    }

    @Test
    void aZipGivesEachAttempt() throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ZipOutputStream zip = new ZipOutputStream(bytes)) {
            for (String attempt : List.of("1", "2")) {
                zip.putNextEntry(new ZipEntry("app-1_" + attempt + ".zstd"));
                zip.write(pack(
                        CODECS.get("zstd"),
                        LINES.stream()
                                .map(line ->
                                        line.replace("\"App ID\"", "\"App Attempt ID\":\"" + attempt + "\",\"App ID\""))
                                .toList()));
            }
        }

        assertThat(Profiles.of(write("download", bytes.toByteArray())).apps())
                .extracting(app -> app.path("attempt").asText())
                .containsExactly("1", "2");
        assertThat(Profiles.of(write("half", Arrays.copyOf(bytes.toByteArray(), 300)))
                        .failures())
                .singleElement()
                .asString()
                .contains("zip file that is damaged");
    }

    @Test
    void aTarArchiveIsReadLikeItsDirectory() throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (TarArchiveOutputStream tar = new TarArchiveOutputStream(bytes)) {
            add(
                    tar,
                    "./eventlog_v2_app-1/events_2_app-1.zstd",
                    pack(CODECS.get("zstd"), LINES.subList(9, LINES.size())));
            add(tar, "./eventlog_v2_app-1/._events_1_app-1", new byte[] {0, 5});
            add(tar, "./eventlog_v2_app-1/appstatus_app-1", new byte[0]);
            add(tar, "./eventlog_v2_app-1/events_1_app-1", SampleLog.bytes(LINES.subList(0, 9)));
        }
        ByteArrayOutputStream zipped = new ByteArrayOutputStream();
        try (OutputStream gzip = new GZIPOutputStream(zipped)) {
            bytes.writeTo(gzip);
        }

        assertThat(Profiles.of(write("logs.tar", bytes.toByteArray())).only()).isEqualTo(clean);
        assertThat(Profiles.of(write("download", zipped.toByteArray())).only()).isEqualTo(clean);
        assertThat(Profiles.of(write("half.tar", Arrays.copyOf(bytes.toByteArray(), 700)))
                        .failures())
                .anyMatch(failure -> failure.endsWith("tar archive that is damaged or cut off"));
    }

    private static void add(TarArchiveOutputStream tar, String name, byte[] content) throws IOException {
        TarArchiveEntry entry = new TarArchiveEntry(name);
        entry.setSize(content.length);
        tar.putArchiveEntry(entry);
        tar.write(content);
        tar.closeArchiveEntry();
    }

    @Test
    void aLinePastTheLimitCostsThatLineAlone() throws IOException {
        List<String> lines = new ArrayList<>(LINES);
        lines.set(4, LINES.get(4).replace("=cmd()", "x".repeat(2 * Lines.MAX_BYTES + 1)));

        JsonNode app = Profiles.of(write("wide", SampleLog.bytes(lines))).only();

        assertThat(app.at("/missing/inLog").asInt()).isEqualTo(1);
        assertThat(app.path("jobs")).isEqualTo(clean.path("jobs"));
    }

    @Test
    void everyStageJobAndQueryOfALongLogIsListed() throws IOException {
        List<String> lines = new ArrayList<>(LINES.subList(0, 4));
        for (int round = 0; round < 1100; round++) {
            int first = 10 * round;
            for (String line : LINES.subList(4, LINES.size() - 2)) {
                lines.add(
                        Pattern.compile("(?<=(?:Stage|Job|Task) ID\":|IDs\":\\[|executionId\":|execution.id\":\")\\d+")
                                .matcher(line)
                                .replaceAll(id -> String.valueOf(first + Integer.parseInt(id.group()))));
            }
        }
        lines.addAll(LINES.subList(LINES.size() - 2, LINES.size()));

        Profiles profiles = Profiles.of(write("long", SampleLog.bytes(lines)));
        JsonNode app = profiles.only();
        new OutputDirectory(directory.resolve("out")).write(profiles.detail());

        Map.of("stages", 2200, "jobs", 2200, "sql_executions", 1100)
                .forEach((table, rows) -> assertThat(directory
                                .resolve("out")
                                .resolve(app.path("runId").asText())
                                .resolve(table + ".csv"))
                        .content()
                        .hasLineCount(rows + 1));
        assertThat(app.has("whatIf")).isTrue();
    }

    @Test
    void twoShufflesOfOneRddAreNoRerun() throws IOException {
        AtomicInteger records = new AtomicInteger();
        List<String> lines = LINES.stream()
                .map(line -> line.replace("\"Number of Tasks\"", "\"RDD Info\":[{\"RDD ID\":4}],\"Number of Tasks\"")
                        .replace("\"Launch Time\"", "\"Partition ID\":" + records.get() % 3 + ",\"Launch Time\"")
                        .replace(
                                "\"Executor Run Time\"",
                                "\"Shuffle Write Metrics\":{\"Shuffle Records Written\":" + records.incrementAndGet()
                                        + "},\"Executor Run Time\""))
                .toList();
        assertThat(Profiles.of(write("two", SampleLog.bytes(lines))).only().path("findings"))
                .isEmpty();

        List<String> retried = lines.stream()
                .map(line ->
                        line.replace("\"Stage ID\":1,\"Stage Attempt ID\":0", "\"Stage ID\":0,\"Stage Attempt ID\":1"))
                .toList();
        assertThat(Profiles.of(write("retried", SampleLog.bytes(retried)))
                        .only()
                        .at("/findings/0/summary")
                        .asText())
                .startsWith("Map tasks of stage 0 ");
    }

    @Test
    void listsUrisAndOddNamesAreFound() throws IOException {
        Path odd = write("a, b [1]/log", SampleLog.bytes(SampleLog.lines("app-2")));

        assertThat(Profiles.of(odd).only().path("appId").asText()).isEqualTo("app-2");
        assertThat(Profiles.of(directory.resolve("clean").toUri() + ", " + directory + "/{a*,nothing}/log,")
                        .apps())
                .hasSize(2);
        assertThat(Profiles.of(write("with space", SampleLog.bytes(LINES)).toUri())
                        .only())
                .isEqualTo(clean);
    }

    @Test
    void eachBadFileIsNamedAndTheRestGoOn() throws IOException {
        write("clean/empty", new byte[0]);
        write("clean/notes.txt", "Dear all,\n".getBytes(UTF_8));
        write("clean/other.json", "{\"Event\":\"party\"}\n".getBytes(UTF_8));

        write(
                "clean/two",
                SampleLog.bytes(Stream.concat(LINES.stream(), SampleLog.lines("app-2").stream())
                        .toList()));

        Profiles profiles =
                Profiles.of(directory.resolve("clean"), "dbfs:/no/such", "abfs://lake/logs", directory + "/x*");

        assertThat(profiles.apps()).containsExactly(clean);
        assertThat(String.join("\n", profiles.failures()))
                .hasLineCount(7)
                .contains(
                        "empty: it is empty",
                        "notes.txt: it is not a Spark event log",
                        "other.json: it is not",
                        "two: it holds more than one",
                        "dbfs:/no/such: there is no such",
                        "abfs://lake/logs: only local",
                        "x*: nothing matches");
    }

    private JsonNode without(String pattern) throws IOException {
        return Profiles.of(write(
                        "gaps",
                        SampleLog.bytes(LINES.stream()
                                .filter(line -> !line.matches(pattern))
                                .toList())))
                .only();
    }

    private Path write(String name, byte[] bytes) throws IOException {
        Files.createDirectories(directory.resolve(name).getParent());
        return Files.write(directory.resolve(name), bytes);
    }

    /** Flushes after each line, as Spark does after most events. */
    private static byte[] pack(Codec codec, List<String> lines) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (OutputStream out = codec.open(bytes)) {
            for (String line : lines) {
                out.write(SampleLog.bytes(List.of(line)));
                out.flush();
            }
        }
        return bytes.toByteArray();
    }

    private interface Codec {
        OutputStream open(OutputStream out) throws IOException;
    }
}
