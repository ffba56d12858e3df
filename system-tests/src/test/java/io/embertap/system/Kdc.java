package io.embertap.system;

import io.embertap.harness.Children;
import io.embertap.harness.Hadoop;
import io.embertap.startup.Ports;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/** Hadoop's MiniKdc on loopback, with one keytab for all its principals. */
final class Kdc {
    static final String REALM = "EMBERTAP.TEST";

    /** The principal of every web server on loopback, less the realm. */
    static final String WEB_SERVER = "HTTP/" + Ports.LOOPBACK;

    final Path krb5Conf;
    final Path keytab;

    private final Bench bench;
    private final Hadoop hadoop;
    private final Path settings;
    private final List<String> principals;
    private Children.Child process;

    /** Starts it. The principals are named without the realm. */
    Kdc(Bench bench, String... principals) throws IOException, InterruptedException {
        this(bench, Duration.ofDays(1), principals);
    }

    Kdc(Bench bench, Duration ticketLifetime, String... principals) throws IOException, InterruptedException {
        this.bench = bench;
        this.principals = List.of(principals);
        hadoop = bench.hadoop();
        keytab = hadoop.home.resolve("all.keytab");
        int port = Ports.free();
        settings = Files.writeString(
                hadoop.home.resolve("kdc.properties"), """
                org.name=EMBERTAP
                org.domain=TEST
                kdc.bind.address=%s
                kdc.port=%d
                min.ticket.lifetime=1
                max.ticket.lifetime=%d
                """.formatted(Ports.LOOPBACK, port, ticketLifetime.toSeconds()));
        krb5Conf = Files.writeString(hadoop.home.resolve("krb5.conf"), """
                [libdefaults]
                  default_realm = %1$s
                  kdc_realm = %1$s
                  kdc_tcp_port = %3$d
                  udp_preference_limit = 1
                  dns_lookup_kdc = false
                  dns_lookup_realm = false
                  dns_canonicalize_hostname = false
                [realms]
                  %1$s = {
                    kdc = %2$s:%3$d
                  }
                """.formatted(REALM, Ports.LOOPBACK, port));
        start();
    }

    static String principal(String name) {
        return name + "@" + REALM;
    }

    /** For each JVM that talks to it. */
    String jvmOption() {
        return "-Djava.security.krb5.conf=" + krb5Conf;
    }

    /** Each start makes new keys, and replaces the keytab. */
    void start() throws IOException, InterruptedException {
        Files.deleteIfExists(keytab);
        Stream<String> files = Stream.of(Files.createTempDirectory(hadoop.home, "kdc"), settings, keytab)
                .map(Path::toString);
        process = hadoop.start(
                List.of(),
                "org.apache.hadoop.minikdc.MiniKdc",
                Stream.concat(files, principals.stream()).toArray(String[]::new));
        process.awaitOutput("to stop it");
    }

    void stop() {
        process.kill();
    }

    /** Returns a ticket cache of one of the principals, for KRB5CCNAME. */
    Path kinit(String name) throws IOException, InterruptedException {
        Path cache = hadoop.home.resolve(name.replace('/', '-') + ".tickets");
        hadoop.start(
                        List.of(),
                        bench.script("Kinit.java").toString(),
                        hadoop.home.toString(),
                        keytab.toString(),
                        principal(name),
                        cache.toString())
                .finish(Bench.JOB_LIMIT);
        return cache;
    }
}
