package io.embertap.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.MissingNode;
import io.embertap.capacity.Capacity;
import io.embertap.capacity.WatchedApp;
import io.embertap.hadoop.HadoopClient;
import io.embertap.startup.SetupException;
import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads the REST API of whichever ResourceManager is the active one. */
final class YarnSource implements CapacitySource {
    private static final Duration TIMEOUT = Duration.ofSeconds(10);
    private static final ObjectMapper JSON = new ObjectMapper();

    /** An app's end is asked for again for this long, as it can be known before its run is. */
    private static final long EXIT_OVERLAP_MS = 60_000;

    private static final long OLDEST_EXIT_MS = 600_000;

    private final WatchedCluster.Yarn cluster;

    /** The one that was last active comes first. */
    private final List<URI> managers;

    private @Nullable HadoopClient http;
    private Map<String, WatchedApp> lastApps = Map.of();
    private List<DriverExit> exits = List.of();
    private long lastExitAt;

    YarnSource(WatchedCluster.Yarn cluster) {
        this.cluster = cluster;
        managers = new ArrayList<>(cluster.managers());
    }

    @Override
    public Capacity read(Map<String, String> driverPods) throws WatchException, InterruptedException {
        WatchException failure =
                new WatchException(WatchException.Reason.STALE, "no ResourceManager is the active one");
        for (URI manager : List.copyOf(managers)) {
            try {
                // A standby answers this route itself, and redirects the others.
                JsonNode info = fetch(manager, "info?", "clusterInfo");
                if (info.path("haState").asText().equals("ACTIVE")) {
                    Collections.swap(managers, 0, managers.indexOf(manager));
                    return read(manager, info);
                }
            } catch (WatchException e) {
                // A refusal is the news, whatever the other managers say.
                failure = failure.reason() == WatchException.Reason.REFUSED ? failure : e;
            }
        }
        throw failure;
    }

    private Capacity read(URI manager, JsonNode info) throws WatchException, InterruptedException {
        JsonNode nodes = fetch(manager, "nodes?states=RUNNING&", "nodes").path("node");
        JsonNode labels = nodes.findValue("nodeLabels") == null
                ? MissingNode.getInstance()
                : fetch(manager, "get-node-labels?", "");
        YarnNodes machines = new YarnNodes(nodes, labels);
        YarnQueues queues =
                new YarnQueues(fetch(manager, "scheduler?", "scheduler").path("schedulerInfo"), machines.total());
        JsonNode apps = fetch(manager, "apps?states=ACCEPTED,RUNNING&", "apps").path("app");
        boolean inCloud =
                machines.inCloud() || info.path("hadoopVersion").asText().contains("amzn");
        Capacity capacity = new YarnCapacity(machines, queues, lastApps)
                .of(apps, new Capacity.Yarn(queues.fair, inCloud, cluster.growthWaitMs()));
        lastApps = capacity.watchedApps().stream().collect(Collectors.toMap(WatchedApp::id, app -> app));
        readExits(manager);
        return capacity;
    }

    private void readExits(URI manager) throws WatchException, InterruptedException {
        long from = Math.max(lastExitAt - EXIT_OVERLAP_MS, System.currentTimeMillis() - OLDEST_EXIT_MS);
        JsonNode ended = fetch(manager, "apps?states=FINISHED,FAILED,KILLED&finishedTimeBegin=" + from + "&", "apps")
                .path("app");
        lastExitAt = ended.valueStream()
                .mapToLong(app -> app.path("finishedTime").asLong())
                .reduce(lastExitAt, Math::max);
        exits = ended.valueStream()
                .flatMap(app -> DriverExit.ofYarn(app).stream())
                .toList();
    }

    @Override
    public List<DriverExit> exits() {
        return exits;
    }

    /** Takes a route that is ready for one more parameter, and gives one field of the answer, or all of it. */
    private JsonNode fetch(URI manager, String route, String field) throws WatchException, InterruptedException {
        String root = manager.toString().replaceFirst("(/ws/v1)?(/cluster(/\\w+)?|/ui2)?/*$", "");
        String user = cluster.user() == null ? "" : "user.name=" + URLEncoder.encode(cluster.user(), UTF_8);
        try {
            http = http == null ? new HadoopClient(cluster.keytab(), cluster.authorities(), TIMEOUT) : http;
            HttpResponse<byte[]> response =
                    http.read(URI.create((root + "/ws/v1/cluster/" + route + user).replaceFirst("[?&]$", "")));
            if (response.statusCode() != 200) {
                throw WatchException.ofStatus(response.statusCode(), root + " answers " + response.statusCode());
            }
            JsonNode answer = JSON.readTree(response.body());
            if (field.isEmpty() || answer.has(field)) {
                return field.isEmpty() ? answer : answer.path(field);
            }
        } catch (HadoopClient.LoginException e) {
            throw new WatchException(
                    WatchException.Reason.REFUSED, root + " needs a Kerberos login: " + e.getMessage());
        } catch (IllegalArgumentException badCertificates) {
            throw new WatchException(WatchException.Reason.UNREACHABLE, String.valueOf(badCertificates.getMessage()));
        } catch (JsonProcessingException otherServer) {
            // Said below.
        } catch (IOException e) {
            throw new WatchException(
                    WatchException.Reason.UNREACHABLE, root + " does not answer: " + SetupException.rootMessage(e));
        }
        throw new WatchException(WatchException.Reason.UNREACHABLE, root + " is not a ResourceManager's web address");
    }

    @Override
    public void close() {}
}
