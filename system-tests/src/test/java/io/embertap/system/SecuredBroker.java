package io.embertap.system;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.embertap.broker.EmbeddedBroker;
import io.embertap.harness.Children;
import io.embertap.startup.Ports;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.ScramCredentialInfo;
import org.apache.kafka.clients.admin.ScramMechanism;
import org.apache.kafka.clients.admin.UserScramCredentialUpsertion;
import org.apache.kafka.common.utils.Utils;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * A real broker with a port for each kind of security, on which an administrator has run the output of {@code embertap
 * topics} and nothing else. Its users are admin, who may do all, service, spark, and stranger, who may do nothing.
 */
final class SecuredBroker implements AutoCloseable {
    static final String PACKAGE = "org.apache.kafka.common.security.";
    static final String OWN_TOPIC = "numbers";

    private static final String PLAIN_MODULE = PACKAGE + "plain.PlainLoginModule required";
    private static final String SCRAM_MODULE = PACKAGE + "scram.ScramLoginModule required";
    private static final String OAUTH_MODULE = PACKAGE + "oauthbearer.OAuthBearerLoginModule required";
    private static final String STORE_PASSWORD = "store-word";
    private static final List<String> USERS = List.of("admin", "service", "spark", "stranger");

    /** The ways in. */
    enum Login {
        TLS,
        MUTUAL_TLS,
        PLAIN,
        SCRAM,
        OAUTH,
        PLUGIN
    }

    /** A listener that tells its clients of {@link #nowhere}. */
    final String misleading = free();

    final String nowhere = free();
    final String open = free();

    private final String tls = free();
    private final String mutualTls = free();
    private final String sasl = free();
    private final String saslTls = free();
    private final Path directory = Files.createTempDirectory("embertap-secured-");
    private final Children children = new Children(directory);
    private final TokenIssuer issuer = new TokenIssuer();
    private final EmbeddedBroker broker;

    private SecuredBroker() throws Exception {
        makeKeys("broker", "-ext", "san=ip:127.0.0.1");
        Files.writeString(directory.resolve("clients.pem"), makeKeys("spark") + makeKeys("service"));
        System.setProperty("org.apache.kafka.sasl.oauthbearer.allowed.urls", issuer.url("/keys"));
        broker = EmbeddedBroker.start(directory.resolve("data"), 0, settings());
        administer();
    }

    static SecuredBroker of(ExtensionContext context) {
        return context.getRoot()
                .getStore(ExtensionContext.Namespace.GLOBAL)
                .getOrComputeIfAbsent(SecuredBroker.class, type -> start(), SecuredBroker.class);
    }

    private static SecuredBroker start() {
        try {
            return new SecuredBroker();
        } catch (Exception e) {
            throw new IllegalStateException(e);
        }
    }

    /** The settings that a stock client of this user would have. */
    Map<String, String> client(Login login, String user) {
        Map<String, String> settings = new TreeMap<>(Map.of(
                "bootstrap.servers",
                saslTls,
                "security.protocol",
                "SASL_SSL",
                "ssl.truststore.type",
                "PEM",
                "ssl.truststore.location",
                directory.resolve("broker.pem").toString()));
        String password = " username=\"" + user + "\" password=\"" + user + "-word\";";
        settings.putAll(
                switch (login) {
                    case TLS -> Map.of("bootstrap.servers", tls, "security.protocol", "SSL");
                    case MUTUAL_TLS ->
                        Map.of(
                                "bootstrap.servers",
                                mutualTls,
                                "security.protocol",
                                "SSL",
                                "ssl.keystore.location",
                                store(user).toString(),
                                "ssl.keystore.password",
                                STORE_PASSWORD);
                    case PLAIN ->
                        Map.of(
                                "bootstrap.servers",
                                sasl,
                                "security.protocol",
                                "SASL_PLAINTEXT",
                                "sasl.mechanism",
                                "PLAIN",
                                "sasl.jaas.config",
                                PLAIN_MODULE + password);
                    case SCRAM ->
                        Map.of("sasl.mechanism", "SCRAM-SHA-512", "sasl.jaas.config", SCRAM_MODULE + password);
                    case OAUTH ->
                        Map.of(
                                "sasl.mechanism",
                                "OAUTHBEARER",
                                "sasl.oauthbearer.token.endpoint.url",
                                issuer.url("/token"),
                                "sasl.login.callback.handler.class",
                                PACKAGE + "oauthbearer.OAuthBearerLoginCallbackHandler",
                                "sasl.jaas.config",
                                OAUTH_MODULE + " clientId=\"" + user + "\" clientSecret=\"" + user + "-word\";");
                    case PLUGIN ->
                        Map.of(
                                "sasl.mechanism",
                                "PLAIN",
                                "sasl.client.callback.handler.class",
                                LoginPlugin.class.getName(),
                                "sasl.jaas.config",
                                PLAIN_MODULE + " role=\"" + user + "\";");
                });
        return settings;
    }

    Path file(Map<String, String> client) throws IOException {
        Properties properties = new Properties();
        properties.putAll(client);
        Path file = Files.createTempFile(directory, "client", ".properties");
        try (Writer out = Files.newBufferedWriter(file, UTF_8)) {
            properties.store(out, null);
        }
        return file;
    }

    private static String free() {
        return Ports.LOOPBACK + ":" + Ports.free();
    }

    private Path store(String name) {
        return directory.resolve(name + ".p12");
    }

    /** Returns the certificate, which it also saves. */
    private String makeKeys(String name, String... options) throws Exception {
        ProcessBuilder keytool = new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "keytool").toString(),
                "-genkeypair",
                "-keyalg",
                "EC",
                "-dname",
                "CN=" + name,
                "-keystore",
                store(name).toString(),
                "-storepass",
                STORE_PASSWORD);
        keytool.command().addAll(List.of(options));
        children.start("keytool", keytool).finish(Bench.JOB_LIMIT);
        byte[] certificate = KeyStore.getInstance(store(name).toFile(), STORE_PASSWORD.toCharArray())
                .getCertificate("mykey")
                .getEncoded();
        String pem = "-----BEGIN CERTIFICATE-----\n" + Base64.getMimeEncoder().encodeToString(certificate)
                + "\n-----END CERTIFICATE-----\n";
        Files.writeString(directory.resolve(name + ".pem"), pem);
        return pem;
    }

    private Map<String, String> settings() {
        String controller = free();
        String truthful =
                "OPEN://%s,TLS://%s,MUTUAL://%s,SASL://%s,BOTH://%s".formatted(open, tls, mutualTls, sasl, saslTls);
        String plainUsers = PLAIN_MODULE
                + USERS.stream()
                        .map(user -> " user_" + user + "=\"" + user + "-word\"")
                        .collect(Collectors.joining())
                + ";";
        Map<String, String> settings = new HashMap<>();
        settings.put("listeners", truthful + ",LOST://" + misleading + ",CONTROLLER://" + controller);
        settings.put("advertised.listeners", truthful + ",LOST://" + nowhere);
        settings.put("controller.quorum.voters", "1@" + controller);
        settings.put(
                "listener.security.protocol.map",
                "OPEN:PLAINTEXT,TLS:SSL,MUTUAL:SSL,SASL:SASL_PLAINTEXT,BOTH:SASL_SSL,LOST:PLAINTEXT,CONTROLLER:PLAINTEXT");
        settings.put("inter.broker.listener.name", "OPEN");
        settings.put("ssl.keystore.location", store("broker").toString());
        settings.put("ssl.keystore.password", STORE_PASSWORD);
        settings.put("ssl.truststore.type", "PEM");
        settings.put("ssl.truststore.location", directory.resolve("clients.pem").toString());
        settings.put("ssl.principal.mapping.rules", "RULE:^CN=(.*)$/$1/");
        settings.put("listener.name.mutual.ssl.client.auth", "required");
        settings.put("listener.name.sasl.sasl.enabled.mechanisms", "PLAIN");
        settings.put("listener.name.sasl.plain.sasl.jaas.config", plainUsers);
        settings.put("listener.name.both.sasl.enabled.mechanisms", "PLAIN,SCRAM-SHA-512,OAUTHBEARER");
        settings.put("listener.name.both.plain.sasl.jaas.config", plainUsers);
        settings.put("listener.name.both.scram-sha-512.sasl.jaas.config", SCRAM_MODULE + ";");
        settings.put("listener.name.both.oauthbearer.sasl.jaas.config", OAUTH_MODULE + ";");
        settings.put(
                "listener.name.both.oauthbearer.sasl.server.callback.handler.class",
                PACKAGE + "oauthbearer.OAuthBearerValidatorCallbackHandler");
        settings.put("sasl.oauthbearer.jwks.endpoint.url", issuer.url("/keys"));
        settings.put("sasl.oauthbearer.expected.audience", "kafka");
        settings.put("sasl.oauthbearer.expected.issuer", issuer.url(""));
        settings.put("authorizer.class.name", "org.apache.kafka.metadata.authorizer.StandardAuthorizer");
        settings.put("super.users", "User:admin;User:ANONYMOUS");
        return settings;
    }

    /** Runs the script with Kafka's real tools. */
    private void administer() throws Exception {
        String script = """
                kafka-topics.sh() { "$JAVA" -XX:TieredStopAtLevel=1 org.apache.kafka.tools.TopicCommand "$@"; }
                kafka-acls.sh() { "$JAVA" -XX:TieredStopAtLevel=1 org.apache.kafka.tools.AclCommand "$@"; }
                """
                + children.start("topics", RunningService.command("topics", "--set", "topic.partitions=2"))
                        .finish(Bench.JOB_LIMIT);
        ProcessBuilder shell = new ProcessBuilder("bash", "-eu", "-c", script);
        shell.environment()
                .putAll(Map.of(
                        "JAVA",
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "CLASSPATH",
                        System.getProperty("java.class.path"),
                        "BOOTSTRAP",
                        open,
                        "SERVICE",
                        "User:service",
                        "SPARK",
                        "User:spark"));
        children.start("administrator", shell).finish(Bench.JOB_LIMIT);

        try (Admin admin = Admin.create(Map.of("bootstrap.servers", open))) {
            ScramCredentialInfo scram = new ScramCredentialInfo(ScramMechanism.SCRAM_SHA_512, 4096);
            for (String user : USERS) {
                admin.alterUserScramCredentials(List.of(new UserScramCredentialUpsertion(user, scram, user + "-word")))
                        .all()
                        .get();
            }
            admin.createTopics(Stream.of(Login.values())
                            .map(login -> new NewTopic(OWN_TOPIC + login, 1, (short) 1))
                            .toList())
                    .all()
                    .get();
        }
    }

    @Override
    public void close() throws IOException {
        broker.close();
        issuer.close();
        children.close();
        Utils.delete(directory.toFile());
    }
}
