package io.embertap.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.embertap.capacity.Amounts;
import io.embertap.capacity.Capacity;
import io.embertap.capacity.DriverLimit;
import io.embertap.capacity.WatchedApp;
import io.embertap.driver.config.Sizes;
import io.embertap.protocol.ClusterManager;
import io.embertap.startup.SetupException;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the JSON page of whichever standalone master is the active one. */
final class StandaloneSource implements CapacitySource {
    private static final Duration TIMEOUT = Duration.ofSeconds(5);
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final Pattern MAX_DRIVERS =
            Pattern.compile(">\\s*spark\\.deploy\\.maxDrivers\\s*</td>\\s*<td[^>]*>\\s*(\\d{1,9})\\s*<");

    /** It changes only with a restart, and is a whole page for the master to draw. */
    private static final int READS_PER_ENVIRONMENT = 12;

    private final List<URI> masters;
    private final HttpClient http = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .connectTimeout(TIMEOUT)
            .build();

    private List<DriverExit> exits = List.of();
    private List<DriverLimit> driverLimits = List.of();
    private int reads;

    StandaloneSource(List<URI> masters) {
        this.masters = masters;
    }

    @Override
    public Capacity read(Map<String, String> driverPods) throws WatchException, InterruptedException {
        WatchException failure = new WatchException(WatchException.Reason.STALE, "no master is the active one");
        for (URI master : masters) {
            try {
                JsonNode page = fetch(master);
                if (page.path("status").asText().equals("ALIVE")) {
                    exits = page.path("completeddrivers")
                            .valueStream()
                            .flatMap(driver -> DriverExit.ofStandalone(driver).stream())
                            .toList();
                    if (reads++ % READS_PER_ENVIRONMENT == 0) {
                        driverLimits = driverLimits(master);
                    }
                    return capacity(page, driverLimits);
                }
            } catch (WatchException e) {
                failure = e;
                reads = 0;
            }
        }
        throw failure;
    }

    @Override
    public List<DriverExit> exits() {
        return exits;
    }

    /** Only the master's page of its environment shows the limit. Both came with Spark 4.0. */
    private List<DriverLimit> driverLimits(URI master) throws WatchException, InterruptedException {
        Matcher limit =
                MAX_DRIVERS.matcher(new String(get(master, "environment").body(), UTF_8));
        return limit.find()
                ? List.of(DriverLimit.ofCount("", "spark.deploy.maxDrivers", Integer.parseInt(limit.group(1))))
                : List.of();
    }

    private JsonNode fetch(URI master) throws WatchException, InterruptedException {
        HttpResponse<byte[]> response = get(master, "json");
        if (response.statusCode() != 200) {
            throw WatchException.ofStatus(response.statusCode(), response.uri() + " answers " + response.statusCode());
        }
        try {
            return JSON.readTree(response.body());
        } catch (IOException notJson) {
            throw new WatchException(WatchException.Reason.UNREACHABLE, response.uri() + " is not a master's web page");
        }
    }

    private HttpResponse<byte[]> get(URI master, String name) throws WatchException, InterruptedException {
        URI page = URI.create(master.toString().replaceAll("(/json)?/*$", "") + "/" + name + "/");
        CompletableFuture<HttpResponse<byte[]>> answer =
                http.sendAsync(HttpRequest.newBuilder(page).build(), HttpResponse.BodyHandlers.ofByteArray());
        try {
            return answer.get(TIMEOUT.toSeconds(), TimeUnit.SECONDS);
        } catch (ExecutionException | TimeoutException e) {
            answer.cancel(true);
            throw new WatchException(
                    WatchException.Reason.UNREACHABLE, page + " does not answer: " + SetupException.rootMessage(e));
        }
    }

    static Capacity capacity(JsonNode page, List<DriverLimit> driverLimits) {
        List<WatchedApp> watchedApps = new ArrayList<>();
        Map<String, Amounts> drivers = new HashMap<>();
        for (JsonNode driver : page.path("activedrivers")) {
            String id = driver.path("id").asText();
            Amounts size = amounts(driver, "cores", "memory", "resources");
            boolean placed = driver.path("state").asText().equals("RUNNING");
            String worker = driver.path("worker").asText();
            if (placed) {
                drivers.merge(worker, size, Amounts::plus);
            }
            watchedApps.add(new WatchedApp(
                    id,
                    "",
                    id,
                    null,
                    driver.path("starttime").asLong(),
                    0,
                    placed ? List.of(new WatchedApp.Holding(worker, size, true)) : List.of(),
                    0,
                    placed ? null : request(true, size),
                    null));
        }
        for (JsonNode app : page.path("activeapps")) {
            boolean served = app.path("cores").asInt() > 0;
            Amounts memory = Amounts.of(
                    0,
                    app.path("memoryperexecutor")
                                    .asLong(app.path("memoryperslave").asLong())
                            * Sizes.MIB);
            // A RUNNING app with no cores has given its executors back, and may want none.
            boolean waits = app.path("state").asText().equals("WAITING");
            watchedApps.add(new WatchedApp(
                    app.path("id").asText(),
                    "",
                    null,
                    null,
                    app.path("starttime").asLong(),
                    0,
                    List.of(),
                    served ? 1 : 0,
                    waits ? request(false, memory) : null,
                    null));
        }
        watchedApps.sort(Comparator.comparingLong(WatchedApp::createdAt));

        List<Capacity.Node> nodes = new ArrayList<>();
        List<WatchedApp.Holding> executors = new ArrayList<>();
        for (JsonNode worker : page.path("workers")) {
            if (worker.path("state").asText().equals("ALIVE")) {
                String id = worker.path("id").asText();
                Amounts size = amounts(worker, "cores", "memory", "resources");
                Amounts used = amounts(worker, "coresused", "memoryused", "resourcesused");
                nodes.add(new Capacity.Node(id, size, size.minus(used), List.of(Capacity.ANY_NODE)));
                Amounts byExecutors = used.minus(drivers.getOrDefault(id, Amounts.NONE));
                if (byExecutors.get(Amounts.CPU) > 0) {
                    executors.add(new WatchedApp.Holding(id, byExecutors, false));
                }
            }
        }
        return new Capacity(
                ClusterManager.STANDALONE,
                page.path("url").asText(),
                nodes,
                List.of(),
                watchedApps,
                executors,
                driverLimits,
                null);
    }

    private static WatchedApp.Request request(boolean driver, Amounts size) {
        return new WatchedApp.Request(driver, size, Capacity.ANY_NODE, WatchedApp.Wait.REFUSED, null, null);
    }

    private static Amounts amounts(JsonNode item, String cores, String memory, String resources) {
        Amounts amounts =
                Amounts.of(item.path(cores).asLong() * 1000, item.path(memory).asLong() * Sizes.MIB);
        int gpus = item.path(resources).path("gpu").path("addresses").size();
        return gpus == 0 ? amounts : amounts.with("gpu", gpus);
    }

    @Override
    public void close() {}
}
