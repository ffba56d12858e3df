package io.embertap.startup;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import org.apache.kafka.common.utils.Utils;

/** Checks ports before a server is given them, as servers report a taken port with pages of stack traces. */
public final class Ports {
    public static final String LOOPBACK = "127.0.0.1";

    public static final int HIGHEST = 65_535;

    private Ports() {}

    /** Returns the port if it is free, or any free port for 0. */
    public static int claim(String host, int port, String purpose, String flag) {
        try (ServerSocket socket = new ServerSocket()) {
            socket.bind(new InetSocketAddress(host, port));
            return socket.getLocalPort();
        } catch (IOException e) {
            throw new SetupException(
                    "cannot listen on " + host + ":" + port + " for " + purpose + ": " + e.getMessage()
                            + ". Choose another with " + flag + ".",
                    e);
        }
    }

    public static int free() {
        return claim(LOOPBACK, 0, "internal use", "the system's port range");
    }

    /** Keeps a claimed port from being given to another connection until its server starts. Callers are refused meanwhile. */
    public static Socket hold(String host, int port) {
        Socket socket = new Socket();
        try {
            socket.setReuseAddress(true);
            socket.bind(new InetSocketAddress(host, port));
            return socket;
        } catch (IOException e) {
            Utils.closeQuietly(socket, "the held port");
            throw new SetupException("cannot use port " + port + " of " + host + ": " + e.getMessage(), e);
        }
    }
}
