package io.embertap.web;

import io.embertap.api.Json;
import io.embertap.fleet.Processing;
import io.embertap.startup.SetupException;
import io.javalin.http.HttpStatus;
import io.javalin.http.NotFoundResponse;
import io.javalin.http.ServiceUnavailableResponse;
import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;

/** Fetches a run's detail from the replica that owns its partition. */
final class OwnerClient {
    /** Marks a forwarded request, so that two replicas that disagree on the owner do not pass it back and forth. */
    static final String FORWARDED = "Embertap-Forwarded";

    private final HttpClient client = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .connectTimeout(Duration.ofSeconds(2))
            .build();

    private final Login login;

    OwnerClient(Login login) {
        this.login = login;
    }

    byte[] detail(Processing.Lookup.Elsewhere<?> owner, String path) throws InterruptedException {
        String cause;
        try {
            HttpRequest request = HttpRequest.newBuilder(
                            new URI("http", null, owner.host(), owner.port(), "/api/v1/apps/" + path, null, null))
                    .header(FORWARDED, "1")
                    .header("Authorization", login.authorization())
                    .timeout(Duration.ofSeconds(15))
                    .build();
            HttpResponse<byte[]> response = client.send(request, HttpResponse.BodyHandlers.ofByteArray());
            if (response.statusCode() == HttpStatus.OK.getCode()) {
                return response.body();
            } else if (response.statusCode() == HttpStatus.NOT_FOUND.getCode()) {
                throw new NotFoundResponse(
                        Json.parse(response.body()).path("error").asText());
            }
            cause = "status " + response.statusCode();
        } catch (IOException | URISyntaxException e) {
            cause = SetupException.rootMessage(e);
        }
        throw new ServiceUnavailableResponse("the run's owner, " + owner.host() + ":" + owner.port()
                + ", did not answer (" + cause + "); try again");
    }
}
