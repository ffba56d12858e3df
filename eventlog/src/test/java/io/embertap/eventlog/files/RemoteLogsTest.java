package io.embertap.eventlog.files;

import static io.embertap.hadoop.StandInServer.redirect;
import static io.embertap.hadoop.StandInServer.reply;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpHandler;
import io.embertap.hadoop.StandInServer;
import io.embertap.hadoop.WebServers;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** HDFS and the History Server as they misbehave. The system tests have the real ones. */
@Timeout(60)
class RemoteLogsTest {
    private static final String TOKEN = "HgADYWRhA2FkYQCKAZ";
    private static final String FILE = "{\"FileStatus\":{\"type\":\"FILE\",\"length\":3}}";

    @RegisterExtension
    final StandInServer server = new StandInServer();

    @RegisterExtension
    final StandInServer other = new StandInServer();

    @TempDir
    Path settings;

    private Duration patience = Duration.ofSeconds(30);

    @Test
    void aStandbyIsAskedOnce() throws IOException {
        // A secure standby wraps its refusal, as it cannot check the caller either.
        other.on(
                "/", exchange -> reply(exchange, 403, remote("SecurityException", "Failed: ipc.StandbyException: no")));
        nameNode(exchange -> reply(exchange, 200, "log"));
        nameservice(other.authority(), server.authority());

        assertThat(read("hdfs://lake/a b+c,hdfs://lake//d/")).containsExactly("log", "log");
        assertThat(other.requests).containsExactly("/webhdfs/v1/a%20b%2Bc?op=GETFILESTATUS&user.name=ada");
        assertThat(server.requests).contains("/webhdfs/v1/d?op=OPEN&user.name=ada");
    }

    @Test
    void withNoActiveNameNodeEachIsAccountedFor() throws IOException {
        String gone = StandInServer.gone();
        other.on("/", exchange -> reply(exchange, 403, remote("StandbyException", "READ is not supported")));
        nameservice(other.authority(), gone);

        assertThat(read("hdfs://lake/log"))
                .containsExactly("hdfs://lake/log: no NameNode is active: http://" + other.authority()
                        + " is a standby NameNode; http://" + gone + " takes no connection");
    }

    @Test
    void aDeadDataNodeIsLeftOut() throws IOException {
        String gone = StandInServer.gone();
        nameNode(exchange -> redirect(
                exchange,
                "http://"
                        + (exchange.getRequestURI().getQuery().contains("excludedatanodes=127.0.0.1")
                                ? other.authority()
                                : gone)));
        other.on("/", exchange -> reply(exchange, 200, "log"));

        assertThat(read(log())).containsExactly("log");
    }

    @ParameterizedTest
    @CsvSource({
        "/quoting, 'HDFS says: bad /quoting?delegation=*** and token ***'",
        "/page, failed (HTTP 500)",
        "/onwards, redirects to http://127.0.0.1:",
        "/cut, broke off",
        "/not valid, names a DataNode whose address is not valid"
    })
    void aDataNodesFailureNeverShowsTheToken(String path, String cause) {
        String query = "?delegation=" + TOKEN + "&offset=0";
        nameNode(exchange -> redirect(exchange, "http://" + other.authority() + path + query));
        other.on(
                "/quoting",
                exchange -> reply(
                        exchange,
                        403,
                        remote("IOException", "bad /quoting?delegation=" + TOKEN + " and token " + TOKEN)));
        other.on("/page", exchange -> reply(exchange, 500, "<html>" + query));
        other.on("/onwards", exchange -> redirect(exchange, "http://" + server.authority() + query));
        other.on("/cut", exchange -> {
            StandInServer.begin(exchange);
            throw new IOException("makes the server hang up");
        });

        assertThat(read(log())).singleElement().asString().contains(cause).doesNotContain(TOKEN);
    }

    @Test
    void silenceEndsTheWait() {
        patience = Duration.ofSeconds(2);
        nameNode(StandInServer::begin);
        other.on("/", exchange -> {});

        assertThat(read(log() + ",http://" + other.authority()))
                .satisfiesExactly(
                        silent -> assertThat(silent).endsWith("did not answer within 2 s"),
                        stalled -> assertThat(stalled).endsWith("stalled for 2 s"));
    }

    @ParameterizedTest
    @CsvSource({
        "200, <html>, does not answer as a %s does (HTTP 200)",
        "200, '{\"a\":1}', does not answer as a %s does (HTTP 200)",
        "200, '', does not answer as a %s does (HTTP 200)",
        "404, <html>, does not answer as a %s does (HTTP 404)",
        "401, '', denies access (HTTP 401)",
        "503, '', failed (HTTP 503)"
    })
    void anotherKindOfServerIsNamed(int status, String body, String cause) {
        server.on("/", exchange -> reply(exchange, status, body));
        String web = "http://" + server.authority();

        assertThat(read(log() + "," + web + "," + web + "/history/app"))
                .containsExactly(
                        log() + ": " + web + " " + cause.formatted("NameNode"),
                        web + ": " + web + " " + cause.formatted("History Server"),
                        web + "/history/app: " + web + " " + cause.formatted("History Server"));
    }

    @ParameterizedTest
    @CsvSource({
        "/gateway/spark, '', 1 2",
        "/gateway/spark, /history/app/2/SQL/execution/?id=1|2, 2",
        "/history, /, 1 2",
        "/history, /api/v1/applications, 1 2",
        "/history, /history/app/jobs/, 1 2",
        "/history, /api/v1/applications/app/1/logs, 1"
    })
    void aHistoryServerBehindAProxySendsEachLogOnce(String prefix, String page, String attempts) {
        String app = "{\"id\":\"app\",\"attempts\":[{\"attemptId\":\"2\"},{\"attemptId\":\"1\"}]}";
        String api = prefix + "/api/v1/applications";
        server.on(api, exchange -> {
            String route = exchange.getRequestURI().getPath().substring(api.length());
            if (route.endsWith("/logs")) {
                reply(exchange, 200, zip(route.replaceAll("\\D", "")));
            } else {
                reply(exchange, 200, route.isEmpty() ? "[" + app + "]" : app);
            }
        });

        assertThat(String.join(" ", read("http://" + server.authority() + prefix + page)))
                .isEqualTo(attempts);
        assertThat(server.requests).doesNotHaveDuplicates();
    }

    @Test
    void aPasswordInAnAddressIsNeitherSentNorShown() {
        server.on("/", exchange -> reply(exchange, 200, "[]"));

        assertThat(read("http://ada:hunter2@" + server.authority()))
                .singleElement()
                .asString()
                .contains("it holds a user's name or password")
                .doesNotContain("hunter2");
        assertThat(server.requests).isEmpty();
    }

    private void nameNode(HttpHandler open) {
        server.on("/webhdfs/v1/", exchange -> {
            if (exchange.getRequestURI().getQuery().startsWith("op=OPEN")) {
                open.handle(exchange);
            } else {
                reply(exchange, 200, FILE);
            }
        });
    }

    private void nameservice(String first, String second) throws IOException {
        Files.writeString(settings.resolve("hdfs-site.xml"), """
                <configuration>
                  <property name="dfs.ha.namenodes.lake" value="a,b"/>
                  <property name="dfs.namenode.http-address.lake.a" value="%s"/>
                  <property name="dfs.namenode.http-address.lake.b" value="%s"/>
                </configuration>
                """.formatted(first, second));
    }

    private String log() {
        return "webhdfs://" + server.authority() + "/log";
    }

    /** The text of each log, and each failure. */
    private List<String> read(String argument) {
        List<String> results = new ArrayList<>();
        new LogFinder(
                        log -> {
                            try (InputStream text = Compression.open(log.parts().get(0), bytes -> {})) {
                                results.add(new String(text.readAllBytes(), UTF_8));
                            }
                        },
                        (address, cause) -> results.add(address + ": " + cause))
                .find(
                        List.of(argument),
                        new WebServers(
                                Map.of("HADOOP_CONF_DIR", settings.toString(), "HADOOP_USER_NAME", "ada"), patience));
        return results;
    }

    private static String remote(String exception, String message) {
        return "{\"RemoteException\":{\"exception\":\"%s\",\"message\":\"%s\\n\\tat a.frame\"}}"
                .formatted(exception, message);
    }

    private static byte[] zip(String text) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ZipOutputStream zip = new ZipOutputStream(bytes)) {
            zip.putNextEntry(new ZipEntry("log"));
            zip.write(text.getBytes(UTF_8));
        }
        return bytes.toByteArray();
    }
}
