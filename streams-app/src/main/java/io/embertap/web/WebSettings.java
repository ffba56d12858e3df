package io.embertap.web;

import io.embertap.page.LinkTemplate;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where the routes listen, who may use them, and where they link to.
 *
 * @param advertisedHost where other replicas reach this one, if that is not the host that it listens on
 * @param publicUrl where people reach the pages, with no slash at its end
 * @param runbooksUrl a copy of the runbooks that stays up when the service is down
 * @param loginWaived whether the operator has said that there is to be no login, wherever it listens
 */
public record WebSettings(
        String host,
        int port,
        @Nullable String advertisedHost,
        @Nullable String publicUrl,
        @Nullable String runbooksUrl,
        Login login,
        boolean loginWaived,
        List<LinkTemplate> links) {
    public boolean onLoopback() {
        InetAddress address = new InetSocketAddress(host, port).getAddress();
        return address != null && address.isLoopbackAddress();
    }
}
