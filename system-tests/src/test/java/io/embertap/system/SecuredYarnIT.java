package io.embertap.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.embertap.startup.Ports;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A real ResourceManager behind TLS, SPNEGO and ACLs, with a real KDC. */
@Tag("full")
class SecuredYarnIT {
    private static final String PASSWORD = "changeit";

    @RegisterExtension
    final Bench bench = new Bench();

    @Test
    void anAdministratorSeesAnAppThatIsHiddenFromAGuest() throws Exception {
        Kdc kdc = new Kdc(bench, "ada", "bob", Kdc.WEB_SERVER);
        Path keys = bench.directory.resolve("keys.p12");
        Path certificate = bench.directory.resolve("authority.pem");
        keytool(keys, "-genkeypair", "-keyalg", "RSA", "-dname", "CN=rm", "-ext", "san=ip:127.0.0.1");
        keytool(keys, "-exportcert", "-rfc", "-file", certificate.toString());
        String address = Ports.LOOPBACK + ":" + Ports.free();
        YarnCluster yarn = new YarnCluster(bench)
                .set(
                        "core-site",
                        "hadoop.http.filter.initializers",
                        "org.apache.hadoop.security.AuthenticationFilterInitializer")
                .set("core-site", "hadoop.http.authentication.type", "kerberos")
                .set("core-site", "hadoop.http.authentication.kerberos.principal", Kdc.principal(Kdc.WEB_SERVER))
                .set("core-site", "hadoop.http.authentication.kerberos.keytab", kdc.keytab.toString())
                .set("ssl-server", "ssl.server.keystore.location", keys.toString())
                .set("ssl-server", "ssl.server.keystore.password", PASSWORD)
                .set("yarn-site", "yarn.http.policy", "HTTPS_ONLY")
                .set("yarn-site", "yarn.resourcemanager.webapp.https.address", address)
                .set("yarn-site", "yarn.acl.enable", "true")
                .set("yarn-site", "yarn.admin.acl", "ada")
                .set("capacity-scheduler", "yarn.scheduler.capacity.root.acl_administer_queue", "ada");
        yarn.startResourceManager(kdc.jvmOption());
        StringBuilder settings = new StringBuilder("stall.after=10s\n");
        for (String watch : List.of("ada", "bob", "stranger", "wary")) {
            settings.append("""
                    clusters.%1$s.yarn.url=https://%2$s
                    clusters.%1$s.yarn.principal=%3$s
                    clusters.%1$s.yarn.keytab=%4$s
                    """.formatted(watch, address, Kdc.principal(watch), kdc.keytab));
            settings.append(
                    watch.equals("wary") ? "" : "clusters." + watch + ".yarn.certificates=" + certificate + "\n");
        }
        ProcessBuilder serve = RunningService.command(
                "serve",
                "--http-port",
                "0",
                "--data-dir",
                bench.directory.resolve("data").toString(),
                "--set",
                "broker.port=0",
                "--config",
                Files.writeString(bench.directory.resolve("embertap.properties"), settings)
                        .toString());
        serve.environment().merge("JAVA_OPTS", " " + kdc.jvmOption(), String::concat);
        RunningService service = RunningService.start(bench.children, serve);

        yarn.submit(bench.job("WordCount", service.kafka), 3).finish(Bench.JOB_LIMIT);

        assertThat(service.awaitFinding("ada", "app_not_started", "state", "firing")
                        .at("/evidence/cause")
                        .asText())
                .isEqualTo("no_eligible_node");
        await().atMost(RunningService.PATIENCE)
                .untilAsserted(() -> assertThat(service.json("/api/v1/clusters").path("clusters"))
                        .extracting(cluster -> cluster.path("watch").asText() + " "
                                + cluster.at("/latest/hiddenApps").asText())
                        .containsExactly("ok 0", "ok 1", "refused ", "unreachable "));
        assertThat(service.findings("bob")).isEmpty();
        assertThat(service.child.log())
                .contains("holds no key for stranger@", "certification path")
                .doesNotContain("\tat ");
    }

    private void keytool(Path keys, String... arguments) throws IOException, InterruptedException {
        ProcessBuilder keytool = new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "keytool").toString(),
                "-keystore",
                keys.toString(),
                "-storepass",
                PASSWORD);
        keytool.command().addAll(1, List.of(arguments));
        bench.children.start("keytool", keytool).finish(Bench.JOB_LIMIT);
    }
}
