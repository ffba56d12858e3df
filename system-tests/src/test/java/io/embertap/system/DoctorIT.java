package io.embertap.system;

import static org.assertj.core.api.Assertions.assertThat;

import io.embertap.harness.Children;
import io.embertap.system.SecuredBroker.Login;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each cause, on a real broker, from the launcher and from the listener's jar alone. */
class DoctorIT {
    enum From {
        LAUNCHER,
        JAR
    }

    @RegisterExtension
    final Bench bench = new Bench();

    private SecuredBroker broker;

    @BeforeEach
    void findBroker() {
        broker = bench.securedBroker();
    }

    @ParameterizedTest
    @EnumSource
    void aHealthySetUpPassesEveryStepAndLeavesNoTrace(From from) throws Exception {
        RunningService service = bench.service();
        String deadLetters = deadLetters(service);

        String report = bench.children
                .start("doctor", command(from, "--bootstrap-servers", service.kafka))
                .finish(Bench.JOB_LIMIT);

        assertThat(report.lines().skip(1)).hasSize(8).allMatch(line -> line.startsWith("ok "));
        assertThat(deadLetters(service)).isNotEmpty().isEqualTo(deadLetters);
    }

    @ParameterizedTest
    @EnumSource
    void theCommonCauses(From from) throws Exception {
        assertCause(from, at(broker.nowhere), "connection", broker.nowhere + ": the port is closed");
        assertCause(from, wrongPassword(Login.SCRAM), "authentication", "The login was refused");
        assertCause(from, without(Login.TLS, "ssl.truststore"), "TLS", "certificate is not trusted");
        assertCause(from, at(broker.misleading), "advertised listeners", broker.nowhere + ": the port is closed");
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1})
    void aSlowBrokerIsNotTakenForOneThatWantsALogin(int answers) throws Exception {
        try (SlowBroker slow = new SlowBroker(broker.open, answers)) {
            assertCause(From.JAR, at(slow.address()), "connection", "does not answer within 5 s");
        }
    }

    @Tag("full")
    @ParameterizedTest
    @EnumSource
    void theRarerCauses(From from) throws Exception {
        String tlsPort = broker.client(Login.TLS, "spark").get("bootstrap.servers");
        String saslPort = broker.client(Login.PLAIN, "spark").get("bootstrap.servers");

        assertCause(from, at("kafka.invalid:9092"), "name resolution", "no address for kafka.invalid");
        assertCause(from, at("127.0.0.1"), "name resolution", "not in the form HOST:PORT");
        assertCause(from, at(bench.service().url), "connection", "is a web server");
        assertCause(from, at(tlsPort), "TLS", "speaks TLS, but security.protocol is PLAINTEXT");
        assertCause(from, with(Login.TLS, "bootstrap.servers", broker.open), "TLS", "does not speak TLS");
        assertCause(
                from,
                with(Login.TLS, "bootstrap.servers", tlsPort.replace("127.0.0.1", "localhost")),
                "TLS",
                "is for another name");
        assertCause(from, with(Login.TLS, "ssl.truststore.location", "absent.pem"), "TLS", "absent.pem");
        assertCause(from, without(Login.MUTUAL_TLS, "ssl.keystore"), "TLS", "client certificate");
        assertCause(from, at(saslPort), "authentication", "wants a login");
        assertCause(from, with(Login.PLAIN, "bootstrap.servers", broker.open), "authentication", "takes no SASL login");
        assertCause(from, with(Login.SCRAM, "sasl.mechanism", "SCRAM-SHA-256"), "authentication", "SCRAM-SHA-512");
        assertCause(from, with(Login.PLAIN, "sasl.jaas.config", "mistaken-word;"), "authentication", "malformed");
        assertCause(from, wrongPassword(Login.OAUTH), "authentication", "invalid_client");
        assertCause(from, broker.client(Login.PLUGIN, "spark"), "authentication", "A login plugin needs");
        assertCause(from, broker.client(Login.SCRAM, "stranger"), "topics and rights", "may not write");
        assertCause(
                from,
                at(broker.open),
                "topics and rights",
                "no topic blue.events",
                "--conf",
                "spark.embertap.topic.prefix=blue");
        assertCause(
                from,
                Map.of("bootstrap.servers", bench.service().kafka, "compression.type", "zst"),
                "round trip",
                "compression.type");
        assertCause(from, broker.client(Login.SCRAM, "spark"), "service", "No service");
    }

    private Map<String, String> wrongPassword(Login login) {
        return with(
                login,
                "sasl.jaas.config",
                broker.client(login, "spark").get("sasl.jaas.config").replace("spark-word", "mistaken-word"));
    }

    private static Map<String, String> at(String servers) {
        return Map.of("bootstrap.servers", servers);
    }

    private Map<String, String> with(Login login, String key, String value) {
        Map<String, String> client = broker.client(login, "spark");
        client.put(key, value);
        return client;
    }

    private Map<String, String> without(Login login, String prefix) {
        Map<String, String> client = broker.client(login, "spark");
        client.keySet().removeIf(key -> key.startsWith(prefix));
        return client;
    }

    private void assertCause(From from, Map<String, String> client, String step, String cause, String... options)
            throws Exception {
        ProcessBuilder command = command(
                from, "--timeout", "5", "--kafka-file", broker.file(client).toString());
        command.command().addAll(List.of(options));
        Children.Child doctor = bench.children.start("doctor", command);

        int exit = doctor.process().waitFor();
        List<String> lines = doctor.output().lines().toList();
        assertThat(doctor.log()).isEmpty();
        assertThat(doctor.output()).contains(cause).doesNotContain("-word");
        assertThat(lines.subList(1, lines.size() - 2)).allMatch(line -> line.startsWith("ok "));
        assertThat(lines.get(lines.size() - 2)).startsWith("FAIL  " + step);
        assertThat(lines.get(lines.size() - 1)).startsWith("Fix:");
        assertThat(exit).isEqualTo(1);
    }

    private ProcessBuilder command(From from, String... options) throws Exception {
        // No name is looked up anywhere but here.
        Path hosts = Files.writeString(bench.directory.resolve("hosts"), "127.0.0.1 localhost\n");
        String onlyThese = "-Djdk.net.hosts.file=" + hosts;
        ProcessBuilder command = from == From.JAR ? bench.listenerJar("doctor") : RunningService.command("doctor");
        if (from == From.JAR) {
            command.command().add(1, onlyThese);
        } else {
            command.environment().merge("JAVA_OPTS", " " + onlyThese, String::concat);
        }
        command.command().addAll(List.of(options));
        return command;
    }

    private static String deadLetters(RunningService service) throws Exception {
        return String.join(
                "\n",
                service.text("/metrics")
                        .lines()
                        .filter(line -> line.startsWith("embertap_dead_letters_total"))
                        .toList());
    }
}
