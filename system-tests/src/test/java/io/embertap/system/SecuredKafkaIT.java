package io.embertap.system;

import static org.assertj.core.api.Assertions.assertThat;

import io.embertap.broker.EmbeddedBroker;
import io.embertap.cli.demo.Children;
import io.embertap.cli.demo.ExampleJob;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ScramCredentialInfo;
import org.apache.kafka.clients.admin.ScramMechanism;
import org.apache.kafka.clients.admin.UserScramCredentialUpsertion;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A Kafka with logins and ACLs, on which an administrator runs the output of {@code embertap topics} and nothing else. */
@Tag("full")
class SecuredKafkaIT {
    private static final String PLAIN = "org.apache.kafka.common.security.plain.PlainLoginModule required ";
    private static final String SCRAM = "org.apache.kafka.common.security.scram.ScramLoginModule required ";
    private static final String ADMIN_LOGIN = "username=\"admin\" password=\"admin-word\"";

    @RegisterExtension
    final Bench bench = new Bench();

    @Test
    void theLeastAclsAreEnoughForTheServiceAndTheShadedJar() throws Exception {
        try (EmbeddedBroker broker = EmbeddedBroker.start(bench.directory.resolve("broker"), 0, securedBroker())) {
            String kafka = broker.bootstrapServers();
            Path config = Files.writeString(bench.directory.resolve("service.properties"), """
                    kafka.bootstrap.servers=%s
                    kafka.security.protocol=SASL_PLAINTEXT
                    kafka.sasl.mechanism=PLAIN
                    kafka.sasl.jaas.config=%s\\
                      username="service" \\
                      password="service-word";
                    topic.partitions=4
                    """.formatted(kafka, PLAIN));

            Children.Child refused = bench.children.start(
                    "refused",
                    RunningService.command(
                            "serve",
                            "--config",
                            config.toString(),
                            "--http-port",
                            "0",
                            "--data-dir",
                            bench.directory.resolve("data").toString()));
            assertThat(refused.process().waitFor()).isEqualTo(1);
            assertThat(refused.log())
                    .hasLineCount(1)
                    .contains("`embertap topics`")
                    .doesNotContain("service-word");

            administer(kafka, config);
            RunningService service = bench.ownService("--config", config.toString());
            for (int spark : List.of(3, 4)) {
                bench.run(loggingIn(kafka, "spark-word").set("spark.app.name", "on" + spark), spark);
                assertThat(service.ended("on" + spark)
                                .at("/totals/numCompleteTasks")
                                .asInt())
                        .isEqualTo(4);
            }

            Children.Child wrongPassword = bench.start(loggingIn(kafka, "mistaken-word"), 4);
            assertThat(wrongPassword.finish(Bench.JOB_LIMIT)).contains("the=2");
            assertThat(wrongPassword.log())
                    .containsPattern("cannot publish.*Authentication failed")
                    .doesNotContain("mistaken-word");
        }
    }

    private ExampleJob loggingIn(String kafka, String password) {
        return bench.job("WordCount", kafka)
                .set("spark.embertap.kafka.security.protocol", "SASL_PLAINTEXT")
                .set("spark.embertap.kafka.sasl.mechanism", "SCRAM-SHA-256")
                .set(
                        "spark.embertap.kafka.sasl.jaas.config",
                        SCRAM + "username=\"spark\" password=\"" + password + "\";");
    }

    /** Runs the script with Kafka's real tools. */
    private void administer(String kafka, Path config) throws Exception {
        Path login = Files.writeString(
                bench.directory.resolve("admin.properties"),
                "security.protocol=SASL_PLAINTEXT\nsasl.mechanism=PLAIN\nsasl.jaas.config=" + PLAIN + ADMIN_LOGIN
                        + ";\n");
        String script = """
                tool() { "$JAVA" -XX:TieredStopAtLevel=1 "$@" --command-config "$LOGIN"; }
                kafka-topics.sh() { tool org.apache.kafka.tools.TopicCommand "$@"; }
                kafka-acls.sh() { tool org.apache.kafka.tools.AclCommand "$@"; }
                """
                + bench.children
                        .start("topics", RunningService.command("topics", "--config", config.toString()))
                        .finish(Bench.JOB_LIMIT);
        ProcessBuilder shell = new ProcessBuilder("bash", "-eu", "-c", script);
        shell.environment()
                .putAll(Map.of(
                        "JAVA",
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "CLASSPATH",
                        System.getProperty("java.class.path"),
                        "LOGIN",
                        login.toString(),
                        "BOOTSTRAP",
                        kafka,
                        "SERVICE",
                        "User:service",
                        "SPARK",
                        "User:spark"));
        bench.children.start("administrator", shell).finish(Bench.JOB_LIMIT);

        Properties settings = new Properties();
        settings.load(new StringReader(Files.readString(login) + "bootstrap.servers=" + kafka));
        try (Admin admin = Admin.create(settings)) {
            ScramCredentialInfo scram = new ScramCredentialInfo(ScramMechanism.SCRAM_SHA_256, 4096);
            admin.alterUserScramCredentials(List.of(new UserScramCredentialUpsertion("spark", scram, "spark-word")))
                    .all()
                    .get();
        }
    }

    private static Map<String, String> securedBroker() {
        return Map.of(
                "listener.security.protocol.map", "PLAINTEXT:SASL_PLAINTEXT,CONTROLLER:PLAINTEXT",
                "inter.broker.listener.name", "PLAINTEXT",
                "sasl.enabled.mechanisms", "PLAIN,SCRAM-SHA-256",
                "sasl.mechanism.inter.broker.protocol", "PLAIN",
                "listener.name.plaintext.plain.sasl.jaas.config",
                        PLAIN + ADMIN_LOGIN + " user_admin=\"admin-word\" user_service=\"service-word\";",
                "listener.name.plaintext.scram-sha-256.sasl.jaas.config", SCRAM + ";",
                "authorizer.class.name", "org.apache.kafka.metadata.authorizer.StandardAuthorizer",
                "super.users", "User:admin;User:ANONYMOUS");
    }
}
