package io.embertap.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.embertap.startup.Ports;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Logs from a real History Server. Spark 3.5 writes a log as one file, and Spark 4 as a directory. */
@Tag("full")
class HistoryServerIT {
    private static final String RETRIED = "application_1_0001";

    @RegisterExtension
    final Bench bench = new Bench();

    @ParameterizedTest
    @ValueSource(ints = {3, 4})
    void anAddressFromTheBrowserGivesItsApps(int spark) throws Exception {
        Path logs = Files.createDirectory(bench.directory.resolve("logs"));
        bench.run(
                bench.job("WordCount", "")
                        .unset("spark.extraListeners")
                        .set("spark.eventLog.enabled", "true")
                        .set("spark.eventLog.dir", logs.toString()),
                spark);
        LogUser user = new LogUser(bench);
        JsonNode fromDisk = withoutAddress(user.apps(logs.toString()));
        String app = fromDisk.path("appId").asText();
        for (String attempt : List.of("1", "2")) {
            Files.writeString(logs.resolve(RETRIED + "_" + attempt), """
                    {"Event":"SparkListenerApplicationStart","App Name":"try %2$s","App ID":"%1$s","App Attempt ID":"%2$s","User":"ada","Timestamp":170000000%2$s000}
                    {"Event":"SparkListenerApplicationEnd","Timestamp":170000000%2$s500}
                    """.formatted(RETRIED, attempt));
        }
        int port = Ports.free();
        String server = "http://" + Ports.LOOPBACK + ":" + port;
        assertThat(user.refusal(server)).contains("takes no connection");
        bench.children.start(
                "history",
                bench.spark(spark)
                        .java(
                                bench.directory,
                                List.of("-Dspark.history.fs.logDirectory=" + logs, "-Dspark.history.ui.port=" + port),
                                "org.apache.spark.deploy.history.HistoryServer",
                                List.of()));

        await().atMost(Bench.JOB_LIMIT)
                .ignoreExceptions()
                .until(() -> names(user.apps(server + "/?page=1&showIncomplete=false"))
                                .size()
                        == 3);
        assertThat(withoutAddress(user.apps(server + "/history/" + app + "/stages/stage/?id=0&attempt=0#tasks")))
                .isEqualTo(fromDisk);
        assertThat(names(user.apps(server + "/history/" + RETRIED))).containsExactly("try 1", "try 2");
        assertThat(names(user.apps(server + "/history/" + RETRIED + "/2/jobs/")))
                .containsExactly("try 2");
        assertThat(names(user.apps(server + "/api/v1/applications/" + RETRIED + "/1/logs")))
                .containsExactly("try 1");

        assertThat(user.refusal(server + "/history/" + RETRIED + "/3/jobs/")).contains("the app has no attempt 3");
        assertThat(user.refusal(server + "/history/absent/jobs/")).contains("the History Server says", "app: absent");
        assertThat(user.refusal("webhdfs://" + Ports.LOOPBACK + ":" + port + "/logs"))
                .contains("does not answer as a NameNode does");
    }

    private static JsonNode withoutAddress(JsonNode apps) {
        assertThat(apps).hasSize(1);
        return ((ObjectNode) apps.get(0)).without("log");
    }

    private static List<String> names(JsonNode apps) {
        return apps.valueStream().map(app -> app.path("name").asText()).toList();
    }
}
