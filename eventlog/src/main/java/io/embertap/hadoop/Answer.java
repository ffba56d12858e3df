package io.embertap.hadoop;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JacksonException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.MissingNode;
import java.io.IOException;
import java.io.InputStream;
import java.net.http.HttpResponse;
import java.util.Optional;

/** What a server said. Whoever takes one must read or close its body. */
record Answer(HttpResponse<?> response, InputStream body) {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final int MAX_ERROR_BYTES = 1 << 16;

    int status() {
        return response.statusCode();
    }

    /** Where a redirect leads. It may hold a token. */
    Optional<String> location() {
        return status() / 100 == 3 ? response.headers().firstValue("Location") : Optional.empty();
    }

    boolean neededKerberos() {
        return response.request().headers().firstValue("Authorization").isPresent();
    }

    /** A missing node if the body is not JSON. */
    JsonNode json() throws IOException {
        try (InputStream in = body) {
            return JSON.readTree(in);
        } catch (JacksonException notJson) {
            return MissingNode.getInstance();
        }
    }

    /** The start of the body. */
    String text() throws IOException {
        try (InputStream in = body) {
            return new String(in.readNBytes(MAX_ERROR_BYTES), UTF_8);
        }
    }

    static JsonNode json(String text) {
        try {
            return JSON.readTree(text);
        } catch (JacksonException notJson) {
            return MissingNode.getInstance();
        }
    }

    /** For an answer that a server of the expected kind would not give. */
    IOException unexpected(String kind) {
        String server = WebServers.name(response.uri());
        if (location().isPresent()) {
            return new IOException(server + " redirects to "
                    + WebServers.server(location().get()).map(WebServers::name).orElse("another page")
                    + ". Name the " + kind + " itself, since no redirect to a login or a proxy is followed");
        } else if (status() == 401 || status() == 403) {
            return new IOException(server + " denies access (HTTP " + status() + ")");
        }
        return new IOException(server + (status() >= 500 ? " failed" : " does not answer as a " + kind + " does")
                + " (HTTP " + status() + ")");
    }
}
