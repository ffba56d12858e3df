package io.embertap.hadoop;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandler;
import java.net.http.HttpResponse.BodyHandlers;
import java.net.http.HttpTimeoutException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeoutException;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/** An HTTP client for Hadoop's web servers. It logs in to Kerberos only when a server asks, and never prompts. */
public final class HadoopClient {
    private static final String COOKIE = "hadoop.auth=";

    private final HttpClient http;
    private final Kerberos kerberos;
    private final Duration timeout;

    /** By server. The JDK's cookie store would mangle the quoted value, and mix up the ports of one host. */
    private final Map<String, String> cookies = new ConcurrentHashMap<>();

    /** The keys of a principal. */
    public record Keytab(Path file, String principal) {}

    /** A Kerberos login or ticket failed. The message names the cause, and holds no secret. */
    public static final class LoginException extends IOException {
        private static final long serialVersionUID = 1;

        LoginException(String message) {
            super(message);
        }
    }

    /**
     * Connects to nothing yet.
     *
     * @param keytab null for the user's ticket cache
     * @param authorities a PEM file of the certificates to trust, or null for the JVM's own
     * @throws IllegalArgumentException if that file cannot be read or holds no certificate
     */
    public HadoopClient(@Nullable Keytab keytab, @Nullable Path authorities, Duration timeout) {
        this(timeout, keytab, authorities == null ? null : Authorities.trusting(authorities));
    }

    HadoopClient(Duration timeout, @Nullable Keytab keytab, @Nullable SSLContext trust) {
        HttpClient.Builder builder =
                HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).connectTimeout(timeout);
        if (trust != null) {
            builder.sslContext(trust);
        }
        this.http = builder.build();
        this.kerberos = new Kerberos(keytab);
        this.timeout = timeout;
    }

    /** Follows no redirect, and answers a Negotiate challenge with SPNEGO. The timeout ends with the headers. */
    public HttpResponse<InputStream> get(URI uri) throws IOException, InterruptedException {
        return exchange(uri, BodyHandlers.ofInputStream());
    }

    /** As {@link #get}, with the whole body under the timeout. */
    public HttpResponse<byte[]> read(URI uri) throws IOException, InterruptedException {
        return exchange(uri, BodyHandlers.ofByteArray());
    }

    private <T> HttpResponse<T> exchange(URI uri, BodyHandler<T> body) throws IOException, InterruptedException {
        String server = uri.getScheme() + "://" + uri.getRawAuthority();
        HttpRequest.Builder request = HttpRequest.newBuilder(uri);
        Optional.ofNullable(cookies.get(server)).ifPresent(cookie -> request.header("Cookie", cookie));
        HttpResponse<T> response = await(http.sendAsync(request.build(), body));
        if (isChallenge(response)) {
            discard(response);
            cookies.remove(server);
            HttpRequest answer = HttpRequest.newBuilder(uri)
                    .header("Authorization", "Negotiate " + token(uri.getHost()))
                    .build();
            response = await(http.sendAsync(answer, body));
            // Hadoop answers both a bad ticket and a lack of rights with 403, but clears its cookie only for the first.
            if (isChallenge(response)
                    || (response.statusCode() == 403 && cookie(response).equals(Optional.of(COOKIE)))) {
                discard(response);
                throw new LoginException(
                        "the server refused the Kerberos ticket for HTTP/" + uri.getHost() + ". Its log says why");
            }
        }
        cookie(response).filter(cookie -> !cookie.equals(COOKIE)).ifPresent(cookie -> cookies.put(server, cookie));
        return response;
    }

    private static boolean isChallenge(HttpResponse<?> response) {
        return response.statusCode() == 401
                && response.headers().allValues("WWW-Authenticate").stream()
                        .anyMatch(schemes -> schemes.matches("(?i)(.*,\\s*)?Negotiate\\b.*"));
    }

    private static Optional<String> cookie(HttpResponse<?> response) {
        return response.headers().allValues("Set-Cookie").stream()
                .filter(cookie -> cookie.startsWith(COOKIE))
                .map(cookie -> cookie.replaceFirst(";.*", ""))
                .reduce((earlier, later) -> later);
    }

    private static void discard(HttpResponse<?> response) throws IOException {
        if (response.body() instanceof Closeable body) {
            body.close();
        }
    }

    /** On a thread of its own, since the JDK waits 90 seconds for a silent KDC and cannot be interrupted. */
    private String token(String host) throws IOException, InterruptedException {
        FutureTask<String> token = new FutureTask<>(() -> kerberos.token(host));
        Thread thread = new Thread(token, "embertap-kerberos");
        thread.setDaemon(true);
        thread.start();
        try {
            return await(token);
        } catch (HttpTimeoutException silent) {
            throw new LoginException("the KDC did not answer in time");
        }
    }

    private <T> T await(Future<T> result) throws IOException, InterruptedException {
        try {
            return result.get(timeout.toMillis(), MILLISECONDS);
        } catch (TimeoutException e) {
            throw new HttpTimeoutException("request timed out");
        } catch (ExecutionException e) {
            throw e.getCause() instanceof IOException cause ? cause : new IOException(e.getCause());
        } finally {
            result.cancel(true);
        }
    }
}
