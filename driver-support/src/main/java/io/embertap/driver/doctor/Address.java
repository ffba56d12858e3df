package io.embertap.driver.doctor;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A broker's host and port. */
final class Address {
    private static final Pattern FORM = Pattern.compile("(?:\\w+://)?(?:\\[([\\w:.%]+)]|([\\w.-]+)):(\\d{1,5})");
    private static final int HIGHEST_PORT = 65_535;

    final String host;
    final int port;

    Address(String host, int port) {
        this.host = host;
        this.port = port;
    }

    static @Nullable Address parse(String text) {
        Matcher parts = FORM.matcher(text.trim());
        return parts.matches() && Integer.parseInt(parts.group(3)) <= HIGHEST_PORT
                ? new Address(
                        parts.group(1) == null ? parts.group(2) : parts.group(1), Integer.parseInt(parts.group(3)))
                : null;
    }

    boolean isLoopback() {
        return host.matches("(?i)localhost|127\\..*|::1");
    }

    /** Tries each of the host's addresses, as Kafka does. */
    Socket connect(int timeoutMs) throws IOException {
        IOException first = null;
        for (InetAddress each : InetAddress.getAllByName(host)) {
            Socket socket = new Socket();
            try {
                socket.connect(new InetSocketAddress(each, port), timeoutMs);
                socket.setSoTimeout(timeoutMs);
                return socket;
            } catch (IOException e) {
                socket.close();
                first = first == null ? e : first;
            }
        }
        throw first == null ? new UnknownHostException(host) : first;
    }

    /** Returns why no connection can be made, or null if one can. */
    @Nullable
    String obstacle(int timeoutMs) {
        try {
            connect(timeoutMs).close();
            return null;
        } catch (UnknownHostException e) {
            return "the name does not resolve";
        } catch (SocketTimeoutException e) {
            return "no answer, as from behind a firewall";
        } catch (IOException e) {
            return String.valueOf(e.getMessage()).contains("refused") ? "the port is closed" : e.getMessage();
        }
    }

    @Override
    public String toString() {
        return (host.contains(":") ? "[" + host + "]" : host) + ":" + port;
    }
}
