package io.embertap.system;

import java.io.DataInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** Passes the first requests of each connection on to a broker, and then keeps the client waiting. */
final class SlowBroker implements AutoCloseable {
    private final ServerSocket server = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
    private final List<Socket> clients = new CopyOnWriteArrayList<>();

    SlowBroker(String broker, int answers) throws IOException {
        int port = Integer.parseInt(broker.substring(broker.lastIndexOf(':') + 1));
        new Thread(() -> {
                    while (!server.isClosed()) {
                        try (Socket upstream = new Socket(server.getInetAddress(), port)) {
                            Socket client = server.accept();
                            clients.add(client);
                            for (int answer = 0; answer < answers; answer++) {
                                copyFrame(client, upstream);
                                copyFrame(upstream, client);
                            }
                        } catch (IOException closed) {
                            // The doctor's first connection only sees whether the port is open.
                        }
                    }
                })
                .start();
    }

    String address() {
        return "127.0.0.1:" + server.getLocalPort();
    }

    private static void copyFrame(Socket from, Socket to) throws IOException {
        DataInputStream in = new DataInputStream(from.getInputStream());
        byte[] frame = in.readNBytes(in.readInt());
        to.getOutputStream()
                .write(ByteBuffer.allocate(Integer.BYTES + frame.length)
                        .putInt(frame.length)
                        .put(frame)
                        .array());
    }

    @Override
    public void close() throws IOException {
        server.close();
        for (Socket client : clients) {
            client.close();
        }
    }
}
