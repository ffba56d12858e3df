package io.embertap.hadoop;

import com.fasterxml.jackson.databind.JsonNode;
import io.embertap.hadoop.WebServers.Unreachable;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads one HDFS through the REST API of whichever of its NameNodes is active. Paths start with a slash. */
public final class WebHdfs {
    private static final String KIND = "NameNode";
    private static final Pattern TOKEN = Pattern.compile("delegation=([^&\\s]+)");
    private static final int MAX_DATA_NODES = 3;

    private final WebServers web;
    private final boolean portIsDerived;

    private final List<URI> nameNodes;

    /** The one that answered last is asked first. */
    private volatile int active;

    /** Empty once Kerberos has been asked for, as a NameNode may refuse a name that is not the ticket's. */
    private volatile String userParameter;

    /** A file or directory. */
    public record Entry(String name, boolean isDirectory, long size) {
        private static Entry of(JsonNode status) {
            return new Entry(
                    status.path("pathSuffix").asText(),
                    status.path("type").asText().equals("DIRECTORY"),
                    status.path("length").asLong());
        }
    }

    private static final class Standby extends IOException {
        private static final long serialVersionUID = 1;

        Standby(String server) {
            super(server + " is a standby NameNode");
        }
    }

    /** The scheme is hdfs, webhdfs or swebhdfs. The authority is a NameNode, a nameservice or empty. */
    public WebHdfs(WebServers web, String scheme, String authority) throws IOException {
        this.web = web;
        portIsDerived = scheme.equals("hdfs");
        nameNodes =
                NameNodes.of(new HadoopSettings(web.environment, "core-site.xml", "hdfs-site.xml"), scheme, authority);
        String user = web.environment.getOrDefault("HADOOP_USER_NAME", "");
        userParameter = "&user.name=" + WebServers.escape(user.isEmpty() ? System.getProperty("user.name") : user);
    }

    /** The entry's name is empty. */
    public Optional<Entry> status(String path) throws IOException {
        try {
            return Optional.of(Entry.of(json(path, "GETFILESTATUS", "FileStatus")));
        } catch (FileNotFoundException absent) {
            return Optional.empty();
        }
    }

    public List<Entry> list(String path) throws IOException {
        List<Entry> entries = new ArrayList<>();
        json(path, "LISTSTATUS", "FileStatuses").path("FileStatus").forEach(status -> entries.add(Entry.of(status)));
        return entries;
    }

    /** A NameNode names a DataNode for minutes after that has died, unless it is told to leave it out. */
    public InputStream open(String path) throws IOException {
        List<String> dead = new ArrayList<>();
        List<String> causes = new ArrayList<>();
        while (dead.size() < MAX_DATA_NODES) {
            Answer answer;
            try {
                answer = ask(
                        path,
                        dead.isEmpty() ? "OPEN" : "OPEN&excludedatanodes=" + WebServers.escape(String.join(",", dead)));
            } catch (IOException e) {
                if (dead.isEmpty()) {
                    throw e;
                }
                break;
            }
            // A gateway such as HttpFS sends the file itself.
            if (answer.location().isEmpty()) {
                return answer.body();
            }
            URI dataNode = redirect(answer);
            try {
                return read(dataNode);
            } catch (Unreachable e) {
                dead.add(dataNode.getHost());
                causes.add(e.getMessage());
            }
        }
        throw new IOException("no DataNode sends it: "
                + String.join("; ", causes.stream().distinct().toList()));
    }

    private static URI redirect(Answer answer) throws IOException {
        answer.body().close();
        URI target = answer.location()
                .flatMap(WebServers::server)
                .orElseThrow(() -> new IOException("the NameNode names a DataNode whose address is not valid"));
        if (answer.response().uri().getScheme().equals("https")
                && !target.getScheme().equals("https")) {
            throw new IOException("the NameNode names a DataNode without TLS, " + WebServers.name(target)
                    + ", and nothing is sent there");
        }
        return target;
    }

    private InputStream read(URI dataNode) throws IOException {
        Answer answer = web.get(dataNode);
        if (answer.status() != 200) {
            throw refusal(answer, "DataNode");
        }
        return answer.body();
    }

    private JsonNode json(String path, String operation, String field) throws IOException {
        Answer answer = ask(path, operation);
        JsonNode value = answer.json().path(field);
        if (!value.isObject()) {
            throw answer.unexpected(KIND);
        }
        return value;
    }

    private Answer ask(String path, String operation) throws IOException {
        List<IOException> failures = new ArrayList<>();
        for (int next = active; failures.size() < nameNodes.size(); next = (next + 1) % nameNodes.size()) {
            try {
                Answer answer = ask(nameNodes.get(next) + "/webhdfs/v1" + WebServers.escape(path) + "?op=" + operation);
                active = next;
                return answer;
            } catch (Standby | Unreachable e) {
                failures.add(e);
            }
        }
        String causes =
                String.join("; ", failures.stream().map(IOException::getMessage).toList());
        throw new IOException(
                failures.size() > 1 ? "no NameNode is active: " + causes : causes + advice(failures.get(0)));
    }

    private String advice(IOException failure) {
        if (!(failure instanceof Unreachable unreachable)) {
            return ". Name the active one, or set HADOOP_CONF_DIR";
        } else if (unreachable.unknownHost) {
            return ". For a nameservice, set HADOOP_CONF_DIR";
        }
        return portIsDerived
                ? ". If the NameNode's web server is elsewhere, set HADOOP_CONF_DIR or write webhdfs://HOST:PORT/PATH"
                : "";
    }

    private Answer ask(String request) throws IOException {
        String user = userParameter;
        Answer answer = web.get(URI.create(request + user));
        if (answer.neededKerberos() && !user.isEmpty()) {
            answer.body().close();
            userParameter = "";
            answer = web.get(URI.create(request));
        }
        if (answer.status() != 200 && answer.location().isEmpty()) {
            throw refusal(answer, KIND);
        }
        return answer;
    }

    private static IOException refusal(Answer answer, String kind) throws IOException {
        String server = WebServers.name(answer.response().uri());
        String text = answer.text();
        JsonNode remote = Answer.json(text).path("RemoteException");
        String exception = remote.path("exception").asText();
        String message = remote.path("message").asText().lines().findFirst().orElse("");
        if (text.contains("Hadoop IPC port")) {
            return new IOException(
                    server + " is an RPC port. Write hdfs:// with that port, or webhdfs:// with the web port");
        } else if (exception.isEmpty()) {
            return answer.unexpected(kind);
        } else if ((exception + message).matches(".*(Standby|ObserverRetryOnActive)Exception.*")) {
            return new Standby(server);
        } else if (exception.equals("FileNotFoundException")) {
            return new FileNotFoundException("there is no such file or directory");
        }
        return new IOException("HDFS says: " + withoutToken(message.isEmpty() ? exception : message, answer));
    }

    /** A server may quote the request, or the delegation token in it. */
    private static String withoutToken(String message, Answer answer) {
        Matcher token = TOKEN.matcher(answer.response().uri().toString());
        return TOKEN.matcher(token.find() ? message.replace(token.group(1), "***") : message)
                .replaceAll("delegation=***");
    }
}
