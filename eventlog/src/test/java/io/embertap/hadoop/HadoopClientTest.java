package io.embertap.hadoop;

import static io.embertap.hadoop.StandInServer.redirect;
import static io.embertap.hadoop.StandInServer.reply;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpTimeoutException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

@Timeout(60)
class HadoopClientTest {
    private static final Duration TIMEOUT = Duration.ofSeconds(30);
    private static final String COOKIE = "hadoop.auth=\"u=ada&t=kerberos&s=a/b=\"";

    @RegisterExtension
    final StandInServer server = new StandInServer();

    @RegisterExtension
    final StandInServer neighbour = new StandInServer();

    private final HadoopClient client = new HadoopClient(null, null, TIMEOUT);

    @Test
    void theCookieGoesBackAsItCameAndToItsOwnServerAlone() throws Exception {
        server.on("/login", exchange -> {
            exchange.getResponseHeaders().add("Set-Cookie", COOKIE + "; Path=/; HttpOnly");
            redirect(exchange, "/echo");
        });
        for (StandInServer each : new StandInServer[] {server, neighbour}) {
            each.on(
                    "/echo",
                    exchange -> reply(
                            exchange, 200, "got " + exchange.getRequestHeaders().getFirst("Cookie")));
        }

        assertThat(client.read(uri(server, "/login")).statusCode()).isEqualTo(307);

        assertThat(client.read(uri(server, "/echo")).body()).asString(UTF_8).isEqualTo("got " + COOKIE);
        assertThat(client.read(uri(neighbour, "/echo")).body()).asString(UTF_8).isEqualTo("got null");
    }

    @Test
    void aChallengeOfAnotherKindIsHandedBack() throws Exception {
        server.on("/", exchange -> {
            exchange.getResponseHeaders().add("WWW-Authenticate", "PseudoAuth");
            reply(exchange, 401, "");
        });

        assertThat(client.read(uri(server, "/")).statusCode()).isEqualTo(401);
    }

    @Test
    void aBodyThatNeverEndsTimesOut() {
        server.on("/", StandInServer::begin);

        assertThatThrownBy(() -> new HadoopClient(null, null, Duration.ofSeconds(1)).read(uri(server, "/")))
                .isInstanceOf(HttpTimeoutException.class);
    }

    @Test
    void aFileWithoutCertificatesIsRefused(@TempDir Path directory) throws IOException {
        Path pem = directory.resolve("ca.pem");
        assertThatThrownBy(() -> new HadoopClient(null, pem, TIMEOUT)).hasMessage(pem + " cannot be read");
        for (String text : new String[] {"", "words"}) {
            Files.writeString(pem, text);
            assertThatThrownBy(() -> new HadoopClient(null, pem, TIMEOUT))
                    .hasMessage(pem + " holds no certificate in PEM format");
        }
    }

    private static URI uri(StandInServer server, String path) {
        return URI.create("http://" + server.authority() + path);
    }
}
