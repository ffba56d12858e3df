package io.embertap.system;

import static org.assertj.core.api.Assertions.assertThat;

import io.embertap.harness.Children;
import io.embertap.harness.ExampleJob;
import io.embertap.system.SecuredBroker.Login;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The service and the shaded jar on a Kafka where they have only the ACLs that {@code embertap topics} prints. */
class SecuredKafkaIT {
    private static final String KAFKA = "spark.embertap.kafka.";

    @RegisterExtension
    final Bench bench = new Bench();

    private SecuredBroker broker;
    private RunningService service;

    @BeforeEach
    void findBroker() {
        broker = bench.securedBroker();
    }

    /** Killed, it would keep its partitions from the next test's service for a while. */
    @AfterEach
    void stopService() throws InterruptedException {
        if (service != null) {
            service.child.process().destroy();
            service.child.process().waitFor();
        }
    }

    @Test
    void oauthBesideSparksOwnConnector() throws Exception {
        besideSparksOwnConnector(Login.OAUTH);
    }

    @Tag("full")
    @ParameterizedTest
    @EnumSource(names = {"TLS", "MUTUAL_TLS", "PLAIN", "SCRAM"})
    void besideSparksOwnConnector(Login login) throws Exception {
        serve(login);
        Map<String, String> connector = broker.client(login == Login.MUTUAL_TLS ? Login.TLS : login, "admin");
        ExampleJob job = job("TopicCounter", broker.client(login, "spark"))
                .set("spark.jars", connectorJars() + "/*.jar")
                .arguments(connector.get("bootstrap.servers"), SecuredBroker.OWN_TOPIC + login);
        connector.forEach((key, value) -> job.arguments("kafka." + key + "=" + value));

        assertThat(bench.run(job, 4)).contains("300 records");

        assertThat(service.ended(bench.name).at("/streams/0/inputRows").asInt()).isEqualTo(300);
        String file = broker.file(broker.client(login, "spark")).toString();
        assertThat(bench.children
                        .start("doctor", bench.listenerJar("doctor", "--kafka-file", file))
                        .finish(Bench.JOB_LIMIT))
                .contains("ok    service", "ok    round trip");
    }

    @Tag("full")
    @Test
    void credentialsComeFromAClientsFileAJaasFileOrAProvider() throws Exception {
        serve(Login.SCRAM);
        Map<String, String> client = broker.client(Login.SCRAM, "spark");
        ExampleJob fromFile =
                job("WordCount", Map.of("file", broker.file(client).toString()));

        String login = client.remove("sasl.jaas.config");
        Path jaas = Files.writeString(bench.directory.resolve("jaas.conf"), "KafkaClient { " + login + " };");
        ProcessBuilder fromJaas = job("WordCount", client)
                .set("spark.app.name", bench.name + "jaas")
                .submit(bench.spark(4), bench.directory);
        fromJaas.command().add(1, "-Djava.security.auth.login.config=" + jaas);

        client.put("config.providers", "file");
        client.put("config.providers.file.class", "org.apache.kafka.common.config.provider.FileConfigProvider");
        client.put("sasl.jaas.config", "${file:" + broker.file(Map.of("login", login)) + ":login}");

        bench.run(fromFile, 3);
        bench.children.start("spark", fromJaas).finish(Bench.JOB_LIMIT);
        bench.run(job("WordCount", client).set("spark.app.name", bench.name + "provider"), 4);
        for (String way : List.of("", "jaas", "provider")) {
            assertThat(service.ended(bench.name + way)
                            .at("/totals/numCompleteTasks")
                            .asInt())
                    .isEqualTo(4);
        }
    }

    @Tag("full")
    @Test
    void aLoginPluginWorksWithTheStockKafkaJarAndIsExplainedWithTheOther() throws Exception {
        Path release = bench.unpackRelease();
        Path plugin = LoginPlugin.jarIn(release.resolve("plugins"));
        ProcessBuilder serve = serveCommand(broker.client(Login.PLUGIN, "service"));
        serve.command().set(0, release.resolve("bin/embertap").toString());
        service = RunningService.start(bench.children, serve);
        Path kafka = connectorJars().resolve("kafka-clients.jar");
        Path stockJar = release.resolve("listener/embertap-listener-stock-kafka.jar");

        assertThat(logWith(stockJar, "stock", plugin.toUri() + "," + kafka)).doesNotContain("cannot publish");
        assertThat(service.ended(bench.name + "stock")
                        .at("/totals/numCompleteTasks")
                        .asInt())
                .isEqualTo(4);

        String advice = "cannot publish.*A login plugin needs embertap-listener-stock-kafka.jar";
        assertThat(logWith(bench.project.listenerJar(), "shaded", plugin.toUri() + "," + kafka))
                .containsPattern(advice);
        assertThat(logWith(stockJar, "bare", plugin.toUri().toString())).contains("with kafka-clients");
    }

    @Tag("full")
    @Test
    void aWrongPasswordCostsTheJobNothingAndIsNotLogged() throws Exception {
        Map<String, String> client = broker.client(Login.SCRAM, "spark");
        client.compute("sasl.jaas.config", (key, login) -> login.replace("spark-word", "mistaken-word"));

        Children.Child job = bench.start(job("WordCount", client), 4);

        assertThat(job.finish(Bench.JOB_LIMIT)).contains("the=2");
        assertThat(job.log())
                .containsPattern("cannot publish.*Authentication failed")
                .doesNotContain("mistaken-word");
    }

    @Tag("full")
    @Test
    void theServiceMayCreateNoTopic() throws Exception {
        ProcessBuilder serve = serveCommand(broker.client(Login.PLAIN, "service"));
        // Its ACLs cover these names, so it gets as far as trying.
        serve.command().addAll(List.of("--set", "topic.prefix=embertap.other"));

        Children.Child refused = bench.children.start("serve", serve);

        assertThat(refused.process().waitFor()).isEqualTo(1);
        assertThat(refused.log())
                .hasLineCount(1)
                .contains("cannot create the topic", "`embertap topics`")
                .doesNotContain("service-word");
    }

    private String logWith(Path listenerJar, String name, String otherJars) throws Exception {
        ProcessBuilder spark = job("WordCount", broker.client(Login.PLUGIN, "spark"))
                .set("spark.app.name", bench.name + name)
                .set("spark.jars", otherJars)
                .submit(bench.spark(4), bench.directory);
        spark.command().replaceAll(word -> word.replace(bench.project.listenerJar() + ",", listenerJar.toUri() + ","));
        Children.Child job = bench.children.start("spark", spark);
        assertThat(job.finish(Bench.JOB_LIMIT)).contains("the=2");
        return job.log();
    }

    private Path connectorJars() {
        return bench.project.root().resolve("system-tests/target/kafka-connector");
    }

    private void serve(Login login) throws IOException {
        service = RunningService.start(bench.children, serveCommand(broker.client(login, "service")));
    }

    private ProcessBuilder serveCommand(Map<String, String> client) throws IOException {
        return RunningService.command(
                "serve",
                "--http-port",
                "0",
                "--data-dir",
                bench.directory.resolve("data").toString(),
                "--set",
                "kafka.file=" + broker.file(client));
    }

    private ExampleJob job(String className, Map<String, String> client) {
        ExampleJob job = bench.job(className, "").unset(KAFKA + "bootstrap.servers");
        client.forEach((key, value) -> job.set(KAFKA + key, value));
        return job;
    }
}
