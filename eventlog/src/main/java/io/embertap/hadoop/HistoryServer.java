package io.embertap.hadoop;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Downloads event logs through the REST API of a Spark History Server. */
public final class HistoryServer {
    private static final String KIND = "History Server";
    private static final String API = "/api/v1/applications";

    /** A proxy's prefix, and the app and what follows it. The prefix may itself be /history. */
    private static final Pattern APP =
            Pattern.compile("(.*)(?:/history(?!/api/v1/)|" + API + ")/([^/]+)(?:/([^/]+).*)?");

    private final WebServers web;
    private final String root;

    /** One attempt of one app. Its id is empty if the app has no attempts of its own, as in client mode. */
    public record Attempt(HistoryServer server, String app, String id) {
        public String page() {
            return server.root + "/history/" + path();
        }

        /** A zip of the log's files. */
        public InputStream download() throws IOException {
            return server.get(API + "/" + path() + "/logs").body();
        }

        private String path() {
            return WebServers.escape(id.isEmpty() ? app : app + "/" + id);
        }
    }

    private HistoryServer(WebServers web, String root) {
        this.web = web;
        this.root = root;
    }

    /** Takes the address of the server, or of any page of an app or of one of its attempts. Returns at least one. */
    public static List<Attempt> attemptsAt(WebServers web, String address) throws IOException {
        // Browsers leave characters in a query that Java refuses.
        URI uri = WebServers.server(address.replaceFirst("(?s)[?#].*", ""))
                .orElseThrow(() -> new IOException("it is not a valid web address"));
        if (uri.getRawUserInfo() != null) {
            throw new IOException("it holds a user's name or password, and the only login that is spoken is Kerberos");
        }
        String path = uri.getRawPath().replaceFirst("/+$", "");
        Matcher app = APP.matcher(path);
        return app.matches()
                ? new HistoryServer(web, WebServers.name(uri) + app.group(1))
                        .attempts(app.group(2), app.group(3) == null ? "" : app.group(3))
                : new HistoryServer(web, WebServers.name(uri) + path.replaceFirst("/api/v1(/applications)?$", ""))
                        .all();
    }

    private List<Attempt> all() throws IOException {
        Answer answer = get(API);
        JsonNode apps = answer.json();
        if (!apps.isArray()) {
            throw answer.unexpected(KIND);
        } else if (apps.isEmpty()) {
            throw new IOException("the History Server lists no app");
        }
        List<Attempt> attempts = new ArrayList<>();
        for (JsonNode app : apps) {
            attempts.addAll(attempts(app, answer));
        }
        return attempts;
    }

    /** What follows an app's id in a page's address is an attempt, or else a tab such as jobs. */
    private List<Attempt> attempts(String app, String next) throws IOException {
        Answer answer = get(API + "/" + app);
        List<Attempt> attempts = attempts(answer.json(), answer);
        List<Attempt> named =
                attempts.stream().filter(attempt -> attempt.id.equals(next)).toList();
        if (named.isEmpty() && next.matches("\\d+")) {
            throw new IOException("the app has no attempt " + next);
        }
        return named.isEmpty() ? attempts : named;
    }

    private List<Attempt> attempts(JsonNode app, Answer answer) throws IOException {
        List<Attempt> attempts = new ArrayList<>();
        for (JsonNode attempt : app.path("attempts")) {
            attempts.add(new Attempt(
                    this, app.path("id").asText(), attempt.path("attemptId").asText("")));
        }
        if (attempts.isEmpty()) {
            throw answer.unexpected(KIND);
        }
        return attempts;
    }

    private Answer get(String route) throws IOException {
        Answer answer = web.get(URI.create(root + route));
        if (answer.status() == 200) {
            return answer;
        }
        // Spark's own refusals are a sentence of plain text, and all else is some server's page.
        String text = answer.text().strip();
        boolean sentence =
                text.matches("(?i)(unknown app|no such app|event logs|user .* is not authorized)[^<\\n]{0,200}");
        throw sentence ? new IOException("the History Server says: " + text) : answer.unexpected(KIND);
    }
}
