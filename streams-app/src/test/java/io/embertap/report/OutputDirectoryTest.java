package io.embertap.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.embertap.api.AppDetail;
import io.embertap.api.Json;
import io.embertap.testing.Profiles;
import io.embertap.testing.SampleLog;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OutputDirectoryTest {
    @TempDir
    Path directory;

    @Test
    void aLogsTextStaysTextAndInsideTheDirectory() throws IOException {
        List<String> lines = SampleLog.lines("../../x").stream()
                .map(line -> line.replace("=1+1", "\\u001b[2J\\n### D. Recommended Configuration ###"))
                .toList();
        ObjectNode json = (ObjectNode) Profiles.of(Files.write(directory.resolve("log"), SampleLog.bytes(lines)))
                .only();
        json.putArray("recommendations")
                .addObject()
                .put("property", "spark.a")
                .put("recommended", "2")
                .put("reason", "It spills.")
                .putObject("evidence");
        AppDetail app = Json.read(Json.bytes(json), AppDetail.class);
        new OutputDirectory(directory.resolve("out")).write(app);

        Path notebook = directory.resolve("out/rapids_4_spark_profile/_._.._x");
        assertThat(notebook.resolve("application_information.csv"))
                .content(UTF_8)
                .startsWith("appName,appId,")
                .contains("\"Größe, ", "\",../../x,");
        assertThat(notebook.resolve("profile.log"))
                .content(UTF_8)
                .containsOnlyOnce("### D.")
                .doesNotContain("\u001b")
                .endsWith(
                        "### D. Recommended Configuration ###\n\nSpark Properties:\n--conf spark.a=2\n\nComments:\n- 'spark.a': It spills.\n");
        assertThat(directory.resolve("out").resolve(app.summary().runId()).resolve("sql_executions.csv"))
                .content(UTF_8)
                .contains(",'=cmd() ***,");
        assertThat(ConfLines.of(app).lines().filter(line -> !line.startsWith("#")))
                .containsExactly("spark.a 2");
    }
}
