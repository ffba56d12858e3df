package io.embertap.launch;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.embertap.api.AppDetail;
import io.embertap.api.AppSummary;
import io.embertap.api.Json;
import io.embertap.api.Lists;
import io.embertap.config.SettingException;
import io.embertap.startup.SetupException;
import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** Reads a service's API. */
public final class ServiceClient {
    public static final String TOKEN_VARIABLE = "EMBERTAP_HTTP_TOKEN";
    private static final Duration TIMEOUT = Duration.ofSeconds(10);
    private static final Duration WHOLE_ANSWER = Duration.ofMinutes(2);

    private final String url;
    private final @Nullable String token;
    private @Nullable HttpClient http;

    public ServiceClient(String url, @Nullable String token) {
        String whole = (url.contains("://") ? url : "http://" + url).replaceFirst("/+$", "");
        if (!whole.matches("https?://(?:[A-Za-z0-9.-]+|\\[[0-9a-fA-F:]+])(?::\\d{1,5})?(?:/[\\w./~-]*)?")) {
            throw new SettingException(
                    "--url must be an address such as http://localhost:8470, with no login in it. The token goes in "
                            + TOKEN_VARIABLE);
        }
        this.url = whole;
        this.token = token == null || token.isBlank() ? null : token.strip();
    }

    public String url() {
        return url;
    }

    public String pageOf(String runId) {
        return url + "/apps/" + runId;
    }

    /** Takes a run id or an app id. Empty if the service knows none such. */
    public Optional<AppDetail> app(String id) throws IOException, InterruptedException {
        return get("/api/v1/apps/" + URLEncoder.encode(id, UTF_8).replace("+", "%20"), AppDetail.class);
    }

    /** The latest run of a launch. */
    public Optional<String> runOf(String launchId) throws IOException, InterruptedException {
        return get("/api/v1/apps?limit=1&launchId=" + launchId, Lists.Apps.class).stream()
                .flatMap(page -> page.apps().stream())
                .map(AppSummary::runId)
                .findFirst();
    }

    /** Empty if the service has no such thing. */
    public <T> Optional<T> get(String route, Class<T> type) throws IOException, InterruptedException {
        return get(route, type, WHOLE_ANSWER);
    }

    /** The limit is on the whole exchange, from finding the host to the answer's last byte. */
    synchronized <T> Optional<T> get(String route, Class<T> type, Duration limit)
            throws IOException, InterruptedException {
        if (token != null && !token.matches("[\\x20-\\x7e]+")) {
            throw new SetupException(TOKEN_VARIABLE + " must be one line of ASCII");
        }
        if (http == null) {
            http = HttpClient.newBuilder()
                    .version(HttpClient.Version.HTTP_1_1)
                    .connectTimeout(TIMEOUT)
                    .build();
        }
        HttpRequest.Builder request =
                HttpRequest.newBuilder(URI.create(url + route)).timeout(TIMEOUT);
        if (token != null) {
            request.header("Authorization", "Bearer " + token);
        }
        HttpResponse<byte[]> answer;
        try {
            answer = http.sendAsync(request.build(), HttpResponse.BodyHandlers.ofByteArray())
                    .get(limit.toMillis(), TimeUnit.MILLISECONDS);
        } catch (TimeoutException e) {
            throw new IOException("the service at " + url + " did not answer in time", e);
        } catch (ExecutionException e) {
            throw new IOException("the service at " + url + " does not answer", e);
        }
        if (answer.statusCode() == 401 || answer.statusCode() == 403) {
            throw new SetupException(
                    "the service at " + url + " refuses the login. Set " + TOKEN_VARIABLE + " to its token");
        } else if (answer.statusCode() == 404) {
            return Optional.empty();
        } else if (answer.statusCode() == 400) {
            throw new IOException("the service refuses that: "
                    + Json.parse(answer.body()).path("error").asText());
        } else if (answer.statusCode() != 200) {
            throw new IOException("the service at " + url + " answers " + answer.statusCode());
        }
        try {
            return Optional.of(Json.read(answer.body(), type));
        } catch (IOException e) {
            throw new SetupException(url + " does not answer as Embertap's service does", e);
        }
    }
}
