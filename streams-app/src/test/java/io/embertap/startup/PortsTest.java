package io.embertap.startup;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.BindException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import org.junit.jupiter.api.Test;

class PortsTest {
    @Test
    void aHeldPortIsTakenForOthersRefusesCallersAndIsFreeAfterwards() throws IOException {
        int port = Ports.free();
        InetSocketAddress address = new InetSocketAddress(InetAddress.getLoopbackAddress(), port);
        try (Socket held = Ports.hold(Ports.LOOPBACK, port);
                Socket other = new Socket();
                Socket caller = new Socket()) {
            assertThat(held.getLocalPort()).isEqualTo(port);
            assertThatThrownBy(() -> other.bind(address)).isInstanceOf(BindException.class);
            assertThatThrownBy(() -> caller.connect(address)).isInstanceOf(ConnectException.class);
        }

        assertThat(Ports.claim(Ports.LOOPBACK, port, "the test", "nothing")).isEqualTo(port);
    }
}
