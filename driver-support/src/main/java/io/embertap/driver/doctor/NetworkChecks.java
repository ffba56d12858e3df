package io.embertap.driver.doctor;

import java.io.DataInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** The steps before Kafka's client takes over, which would report any of their faults as a time-out. */
final class NetworkChecks {
    private static final short API_VERSIONS = 18;
    private static final int CORRELATION_ID = 0x656d6272;
    private static final int TLS_ALERT = 0x1503;
    private static final int HTTP = 0x48545450;

    /** What a port answers to a plain Kafka request. */
    enum Speech {
        KAFKA,
        TLS,
        HTTP,
        SILENT,
        UNKNOWN
    }

    private final Report report;
    private final int timeoutMs;

    NetworkChecks(Report report, int timeoutMs) {
        this.report = report;
        this.timeoutMs = timeoutMs;
    }

    /** Returns the servers that have an address. One is enough for a client to start from. */
    List<Address> resolve(String servers) throws CheckFailure {
        List<Address> known = new ArrayList<>();
        List<String> unknown = new ArrayList<>();
        for (String server : servers.split(",", -1)) {
            Address address = Address.parse(server);
            if (address == null) {
                throw new CheckFailure(
                        Step.NAMES,
                        "The bootstrap servers are not in the form HOST:PORT.",
                        "Give one, or several with commas, as in kafka-1:9092,kafka-2:9092.");
            }
            try {
                InetAddress.getAllByName(address.host);
                known.add(address);
            } catch (UnknownHostException e) {
                unknown.add(address.host);
            }
        }
        String cause = "This machine finds no address for " + String.join(", ", unknown) + ".";
        if (known.isEmpty()) {
            throw new CheckFailure(
                    Step.NAMES, cause, "Check the spelling, and that this machine uses a DNS that knows the name.");
        } else if (!unknown.isEmpty()) {
            report.warn(Step.NAMES, cause);
        }
        report.passed(
                Step.NAMES,
                known.stream().map(address -> address.host).distinct().collect(Collectors.joining(", ")));
        return known;
    }

    /** Returns the servers that take a connection. */
    List<Address> connect(List<Address> servers) throws CheckFailure {
        List<Address> open = new ArrayList<>();
        List<String> closed = new ArrayList<>();
        for (Address server : servers) {
            String obstacle = server.obstacle(timeoutMs);
            if (obstacle == null) {
                open.add(server);
            } else {
                closed.add("Cannot connect to " + server + ": " + obstacle + ".");
            }
        }
        if (open.isEmpty()) {
            throw new CheckFailure(
                    Step.CONNECTION,
                    String.join(" ", closed),
                    servers.get(0).isLoopback()
                            ? "Start `embertap serve` on this machine, or name your Kafka with --bootstrap-servers."
                            : "Check the port, that Kafka runs, and the firewalls on the way. The broker that is built"
                                    + " into `embertap serve` can be reached from its own machine only.");
        }
        closed.forEach(cause -> report.warn(Step.CONNECTION, cause));
        return open;
    }

    /** Refuses a port that speaks something other than what the settings expect. */
    Speech greet(Address server, Target target) throws CheckFailure {
        Speech speech = listen(server);
        if (speech == Speech.SILENT) {
            throw new CheckFailure(
                    Step.CONNECTION,
                    server + " takes the connection, but does not answer within " + timeoutMs / 1000 + " s.",
                    "If it is a broker, it is overloaded or far away: look at its load, or raise --timeout. Else give a broker's port, usually 9092.");
        } else if (speech == Speech.HTTP || (speech == Speech.UNKNOWN && !target.usesTls())) {
            throw new CheckFailure(
                    Step.CONNECTION,
                    server
                            + (speech == Speech.HTTP
                                    ? " is a web server, not Kafka."
                                    : " does not answer as Kafka does."),
                    "Give a broker's port, usually 9092. If this is one, it may want TLS: set security.protocol.");
        }
        report.passed(Step.CONNECTION, server.toString());
        if (speech != Speech.UNKNOWN && (speech == Speech.TLS) != target.usesTls()) {
            throw new CheckFailure(
                    Step.TLS,
                    server + (target.usesTls() ? " does not speak TLS" : " speaks TLS") + ", but security.protocol is "
                            + target.protocol() + ".",
                    target.usesTls()
                            ? "Use the broker's TLS port, or set security.protocol to PLAINTEXT or SASL_PLAINTEXT."
                            : "Set security.protocol to SSL, or to SASL_SSL if the broker also wants a login.");
        }
        return speech;
    }

    private Speech listen(Address server) {
        ByteBuffer request = ByteBuffer.allocate(16)
                .putInt(12)
                .putShort(API_VERSIONS)
                .putShort((short) 0)
                .putInt(CORRELATION_ID)
                .putShort((short) 2)
                .put((byte) 'd')
                .put((byte) 'r');
        try (Socket socket = server.connect(timeoutMs)) {
            socket.getOutputStream().write(request.array());
            DataInputStream answer = new DataInputStream(socket.getInputStream());
            int start = answer.readInt();
            if (start >>> 16 == TLS_ALERT) {
                return Speech.TLS;
            } else if (start == HTTP) {
                return Speech.HTTP;
            }
            return answer.readInt() == CORRELATION_ID ? Speech.KAFKA : Speech.UNKNOWN;
        } catch (SocketTimeoutException slow) {
            return Speech.SILENT;
        } catch (IOException closed) {
            return Speech.UNKNOWN;
        }
    }
}
