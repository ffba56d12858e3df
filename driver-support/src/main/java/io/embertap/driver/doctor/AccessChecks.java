package io.embertap.driver.doctor;

import io.embertap.driver.config.Logins;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.MetadataUpdater;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.errors.AuthenticationException;
import org.apache.kafka.common.errors.IllegalSaslStateException;
import org.apache.kafka.common.errors.SslAuthenticationException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.UnsupportedSaslMechanismException;

/** The steps that get a client in: TLS, its login, and the addresses that the brokers then hand out. */
final class AccessChecks {
    private static final String ADVERTISED_FIX = "Set the brokers' advertised.listeners to addresses that this machine"
            + " can reach, or use the port of a listener that has such.";

    private final Report report;
    private final Target target;

    AccessChecks(Report report, Target target) {
        this.report = report;
        this.target = target;
    }

    /** Making a client reads the key stores, loads the login classes and fetches a token. */
    Admin open() throws CheckFailure {
        try {
            return Admin.create(target.adminSettings());
        } catch (KafkaException | SecurityException | LinkageError e) {
            String cause = target.describe(e);
            if (target.usesTls() && mentions(e, "(?i).*(keystore|truststore|SSL|PEM).*")) {
                throw new CheckFailure(
                        Step.TLS,
                        "A key store or trust store cannot be used: " + cause,
                        "Check its location, type and password in the ssl.* settings.");
            } else if (!Logins.usesSasl(target.kafka)) {
                throw new CheckFailure(
                        Step.SETTINGS, "Kafka's client refuses its settings: " + cause, "Correct that one.");
            }
            throw new CheckFailure(
                    Step.AUTHENTICATION,
                    "The login cannot start: " + cause,
                    Logins.namePlugin(target.kafka)
                            ? Logins.PLUGIN_ADVICE + ". For bin/embertap, put the plugin's jar in plugins/."
                            : "Check the sasl.* settings. sasl.jaas.config is a login module's class, `required`,"
                                    + " options such as username=\"NAME\", and a semicolon.");
        }
    }

    void enter(Admin admin, Address server, NetworkChecks.Speech speech) throws CheckFailure, InterruptedException {
        Future<Collection<Node>> cluster = admin.describeCluster().nodes();
        Collection<Node> brokers = toldBrokers(admin);
        // A connection that closes later may be one that the client itself gave up on.
        long patientUntil = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(target.timeoutMs * 9L / 10);
        boolean hungUp = false;
        while (brokers.isEmpty() && !cluster.isDone()) {
            Thread.sleep(20);
            hungUp |= System.nanoTime() - patientUntil < 0 && closedConnections(admin) > 0;
            brokers = toldBrokers(admin);
        }
        try {
            brokers = brokers.isEmpty() ? cluster.get() : brokers;
        } catch (ExecutionException e) {
            throw e.getCause() instanceof TimeoutException && !hungUp ? tooSlow(server) : refusal(e, server, speech);
        }
        reportTls();
        report.passed(
                Step.AUTHENTICATION,
                Logins.usesSasl(target.kafka)
                        ? "logged in with " + target.kafka.getOrDefault("sasl.mechanism", "GSSAPI")
                        : "no login is asked for");
        reach(brokers, cluster);
    }

    private CheckFailure tooSlow(Address server) {
        return new CheckFailure(
                Step.CONNECTION,
                server + " keeps the connection open, but does not answer within " + target.timeoutMs / 1000 + " s.",
                "The broker is overloaded or far away. Look at its load, or raise --timeout.");
    }

    private static double closedConnections(Admin admin) {
        return admin.metrics().entrySet().stream()
                .filter(metric -> metric.getKey().name().equals("connection-close-total"))
                .mapToDouble(metric -> (Double) metric.getValue().metricValue())
                .sum();
    }

    private void reportTls() {
        report.passed(Step.TLS, target.usesTls() ? "the broker's certificate is trusted" : "not used");
    }

    private void reach(Collection<Node> brokers, Future<?> cluster) throws CheckFailure, InterruptedException {
        List<String> addresses = new ArrayList<>();
        for (Node broker : brokers) {
            Address address = new Address(broker.host(), broker.port());
            String obstacle = address.obstacle(target.timeoutMs);
            if (obstacle != null) {
                throw new CheckFailure(
                        Step.ADVERTISED,
                        "Broker " + broker.id() + " tells its clients to connect to " + address + ": " + obstacle + ".",
                        ADVERTISED_FIX);
            }
            addresses.add(address.toString());
        }
        try {
            cluster.get();
        } catch (ExecutionException e) {
            throw new CheckFailure(
                    Step.ADVERTISED,
                    "The brokers tell their clients to connect to " + String.join(", ", addresses) + ", which fails: "
                            + target.describe(e),
                    ADVERTISED_FIX
                            + " With TLS, the certificates must name those addresses. If they are right and the brokers are slow, raise --timeout.");
        }
        report.passed(Step.ADVERTISED, String.join(", ", addresses));
    }

    private CheckFailure refusal(ExecutionException failure, Address server, NetworkChecks.Speech speech) {
        Throwable kind = failure.getCause();
        String cause = target.describe(failure);
        if (kind instanceof SslAuthenticationException) {
            return tlsRefusal(failure, cause);
        } else if (!(kind instanceof AuthenticationException) && speech == NetworkChecks.Speech.UNKNOWN) {
            return new CheckFailure(Step.TLS, server + " does not answer as Kafka does.", "Give a broker's TLS port.");
        }
        reportTls();
        if (kind instanceof UnsupportedSaslMechanismException) {
            return new CheckFailure(Step.AUTHENTICATION, cause, "Set sasl.mechanism to one of those that are enabled.");
        } else if (kind instanceof IllegalSaslStateException) {
            return new CheckFailure(
                    Step.AUTHENTICATION,
                    server + " takes no SASL login.",
                    "Use the broker's SASL port, or take SASL_ off security.protocol.");
        } else if (kind instanceof AuthenticationException) {
            return new CheckFailure(
                    Step.AUTHENTICATION,
                    "The login was refused: " + cause,
                    "Check the user name and password in sasl.jaas.config, or the token's source, and that the user"
                            + " exists for this sasl.mechanism.");
        } else if (Logins.usesSasl(target.kafka)) {
            return new CheckFailure(
                    Step.AUTHENTICATION,
                    server + " does not finish the login.",
                    "The broker's log has the cause. Check that sasl.mechanism fits the login module.");
        }
        return new CheckFailure(
                Step.AUTHENTICATION,
                server + " hangs up without an answer, as a broker does that wants a login.",
                "Set security.protocol to SASL_" + target.protocol() + ", and sasl.mechanism and sasl.jaas.config."
                        + (target.usesTls() ? " If it wants a client certificate instead, set ssl.keystore.*." : ""));
    }

    private static CheckFailure tlsRefusal(Throwable failure, String cause) {
        if (mentions(failure, ".*(No subject alternative|No name matching).*")) {
            return new CheckFailure(
                    Step.TLS,
                    "The broker's certificate is for another name: " + cause,
                    "Connect by a name that the certificate lists, or have it issued for this one.");
        } else if (mentions(failure, ".*(NotAfter|NotBefore).*")) {
            return new CheckFailure(
                    Step.TLS,
                    "The broker's certificate is not valid today: " + cause,
                    "Renew it, or correct this machine's clock.");
        } else if (mentions(failure, ".*(PKIX|No trusted certificate).*")) {
            return new CheckFailure(
                    Step.TLS,
                    "The broker's certificate is not trusted: " + cause,
                    "Set ssl.truststore.location to a store that holds the authority which signed it.");
        }
        return new CheckFailure(
                Step.TLS,
                "The broker refuses the handshake: " + cause,
                "If it wants a client certificate, set ssl.keystore.location to one that it trusts. Else compare"
                        + " ssl.enabled.protocols and ssl.cipher.suites with its own.");
    }

    private static boolean mentions(Throwable failure, String pattern) {
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (String.valueOf(cause.getMessage()).matches("(?s)" + pattern)) {
                return true;
            }
        }
        return false;
    }

    /**
     * The brokers that the bootstrap server has named so far. No public method tells them without first connecting to
     * one of them, which is just what a wrong advertised address prevents.
     */
    private static List<Node> toldBrokers(Admin admin) {
        try {
            Field field = admin.getClass().getDeclaredField("metadataManager");
            field.setAccessible(true);
            Object manager = field.get(admin);
            List<Node> brokers = new ArrayList<>(
                    ((MetadataUpdater) manager.getClass().getMethod("updater").invoke(manager)).fetchNodes());
            brokers.removeIf(broker -> broker.id() < 0);
            return brokers;
        } catch (ReflectiveOperationException | RuntimeException otherClientVersion) {
            return new ArrayList<>();
        }
    }
}
