package io.embertap.hadoop;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.embertap.hadoop.HadoopClient.LoginException;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.net.ConnectException;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URLEncoder;
import java.net.http.HttpResponse;
import java.net.http.HttpTimeoutException;
import java.nio.channels.UnresolvedAddressException;
import java.security.cert.CertificateException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import javax.net.ssl.SSLException;

/** A command's requests, made as its user. A failure is one line, which names no more of an address than its server. */
public final class WebServers {
    private static final int HIGHEST_PORT = 65_535;

    final Map<String, String> environment;
    private final Duration patience;
    private final Map<String, HadoopClient> byScheme = new HashMap<>();

    /** The server did not answer at all. */
    static final class Unreachable extends IOException {
        private static final long serialVersionUID = 1;

        final boolean unknownHost;

        Unreachable(String message, boolean unknownHost) {
            super(message);
            this.unknownHost = unknownHost;
        }
    }

    /** A server may stay silent for as long as the patience. */
    public WebServers(Map<String, String> environment, Duration patience) {
        this.environment = environment;
        this.patience = patience;
    }

    Answer get(URI uri) throws IOException {
        HadoopClient client = client(uri.getScheme());
        try {
            HttpResponse<InputStream> response = client.get(uri);
            return new Answer(response, new Download(response.body(), name(uri), patience));
        } catch (LoginException e) {
            throw e;
        } catch (IOException e) {
            throw new Unreachable(name(uri) + " " + explain(e), has(e, UnresolvedAddressException.class));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("interrupted");
        }
    }

    private synchronized HadoopClient client(String scheme) throws IOException {
        HadoopClient client = byScheme.get(scheme);
        if (client == null) {
            // Many clusters without TLS have an ssl-client.xml that names a store which nobody may read.
            client = scheme.equals("https")
                    ? new HadoopClient(
                            patience, null, Authorities.ofClients(new HadoopSettings(environment, "ssl-client.xml")))
                    : new HadoopClient(null, null, patience);
            byScheme.put(scheme, client);
        }
        return client;
    }

    private String explain(IOException failure) {
        if (has(failure, UnresolvedAddressException.class)) {
            return "is an unknown host";
        } else if (failure instanceof HttpTimeoutException) {
            return "did not answer within " + patience.toSeconds() + " s";
        } else if (has(failure, CertificateException.class)) {
            return String.valueOf(failure.getMessage()).contains("PKIX")
                    ? "has a certificate that is not trusted. Name its authority's trust store in ssl-client.xml"
                    : "has a certificate that does not fit: " + failure.getMessage();
        } else if (has(failure, SSLException.class)) {
            return "does not speak TLS: " + failure.getMessage();
        }
        return failure instanceof ConnectException
                ? "takes no connection"
                : "gave no HTTP answer. It may want TLS, or not be a web server";
    }

    private static boolean has(Throwable failure, Class<? extends Throwable> kind) {
        return Stream.iterate(failure, cause -> cause != null, Throwable::getCause)
                .anyMatch(kind::isInstance);
    }

    /** The address, if it is that of a web server. */
    static Optional<URI> server(String address) {
        try {
            return Optional.of(new URI(address))
                    .filter(uri -> uri.getHost() != null && uri.getPort() <= HIGHEST_PORT)
                    .filter(uri -> "http".equals(uri.getScheme()) || "https".equals(uri.getScheme()));
        } catch (URISyntaxException malformed) {
            return Optional.empty();
        }
    }

    static String name(URI uri) {
        return uri.getScheme() + "://" + uri.getHost() + (uri.getPort() < 0 ? "" : ":" + uri.getPort());
    }

    /** For a path or a parameter's value. */
    static String escape(String text) {
        return URLEncoder.encode(text, UTF_8).replace("+", "%20").replace("%2F", "/");
    }
}
