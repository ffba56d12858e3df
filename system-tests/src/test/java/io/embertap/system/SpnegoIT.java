package io.embertap.system;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.embertap.hadoop.HadoopClient;
import io.embertap.hadoop.HadoopClient.Keytab;
import io.embertap.hadoop.HadoopClient.LoginException;
import java.net.URI;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The client for Hadoop's web servers, with a keytab, against a real KDC and a real NameNode. */
@Tag("full")
class SpnegoIT {
    private static final String KRB5_CONF = "java.security.krb5.conf";

    @RegisterExtension
    final Bench bench = new Bench();

    @AfterEach
    void forgetTheRealm() {
        System.clearProperty(KRB5_CONF);
    }

    @Test
    void logsInOnceAndAgainAfterAnOutage() throws Exception {
        Kdc kdc = new Kdc(bench, "ada", Kdc.WEB_SERVER, Hdfs.PRINCIPAL);
        System.setProperty(KRB5_CONF, kdc.krb5Conf.toString());
        Hdfs hdfs = new Hdfs(bench).withKerberos(kdc);
        hdfs.startNameNode();
        URI home = URI.create("http://" + hdfs.web + "/webhdfs/v1/?op=GETHOMEDIRECTORY");
        HadoopClient early = client(kdc.keytab, "ada");
        assertThat(new String(early.read(home).body(), UTF_8)).contains("/user/ada");
        assertFails(client(kdc.keytab, "bob"), home, "holds no key for bob@EMBERTAP.TEST");
        assertFails(client(bench.directory.resolve("absent"), "ada"), home, "absent cannot be read");
        assertFails(
                client(kdc.keytab, "ada"),
                URI.create(home.toString().replace("127.0.0.1", "localhost")),
                "Kerberos gave no ticket for HTTP/localhost: Server not found in Kerberos database");

        kdc.stop();
        assertThat(early.read(home).request().headers().firstValue("Authorization"))
                .as("a token beside the cookie")
                .isEmpty();
        HadoopClient late = client(kdc.keytab, "ada");
        assertFails(late, home, "the KDC cannot be reached");

        Path oldKeys = Files.copy(kdc.keytab, bench.directory.resolve("old.keytab"));
        kdc.start();
        assertFails(client(oldKeys, "ada"), home, "the Kerberos login of ada@EMBERTAP.TEST failed");
        await().atMost(RunningService.PATIENCE)
                .ignoreException(LoginException.class)
                .until(() -> late.read(home).statusCode() == 200);

        Path newKeys = Files.copy(kdc.keytab, bench.directory.resolve("new.keytab"));
        Files.write(kdc.keytab, Files.readAllBytes(oldKeys));
        assertFails(client(newKeys, "ada"), home, "the server refused the Kerberos ticket for HTTP/127.0.0.1");
    }

    @Test
    void logsInAgainWhenTheTicketAndTheCookieHaveExpired() throws Exception {
        Duration lifetime = Duration.ofSeconds(10);
        Kdc kdc = new Kdc(bench, lifetime, "ada", Kdc.WEB_SERVER, Hdfs.PRINCIPAL);
        System.setProperty(KRB5_CONF, kdc.krb5Conf.toString());
        Hdfs hdfs = new Hdfs(bench).withKerberos(kdc);
        hdfs.hadoop.set("core-site", "hadoop.http.authentication.token.validity", "5");
        hdfs.startNameNode();
        URI home = URI.create("http://" + hdfs.web + "/webhdfs/v1/?op=GETHOMEDIRECTORY");
        HadoopClient client = client(kdc.keytab, "ada");
        assertThat(client.read(home).statusCode()).isEqualTo(200);

        Thread.sleep(lifetime.plusSeconds(1).toMillis());

        HttpResponse<byte[]> later = client.read(home);
        assertThat(later.request().headers().firstValue("Authorization")).isPresent();
        assertThat(later.body()).asString(UTF_8).contains("/user/ada");
    }

    private static HadoopClient client(Path keytab, String name) {
        return new HadoopClient(new Keytab(keytab, Kdc.principal(name)), null, Duration.ofSeconds(60));
    }

    private static void assertFails(HadoopClient client, URI uri, String cause) {
        assertThatThrownBy(() -> client.read(uri))
                .isInstanceOf(LoginException.class)
                .hasMessageContaining(cause);
    }
}
