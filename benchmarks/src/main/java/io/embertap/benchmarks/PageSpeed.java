package io.embertap.benchmarks;

import com.fasterxml.jackson.databind.JsonNode;
import io.embertap.api.Json;
import io.embertap.benchmarks.load.BrokerProcess;
import io.embertap.benchmarks.load.Publisher;
import io.embertap.benchmarks.load.SyntheticApp;
import io.embertap.harness.Children;
import io.embertap.protocol.RunKey;
import io.embertap.startup.Ports;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;

/** Times the pages of a replica with a 1 GB heap that holds a daily run of each workload. The arguments are the workloads and the days. */
public final class PageSpeed {
    private static final int ROUNDS = 20;
    private static final long DAY_MS = 86_400_000;
    /** Keeps a lone reader within the budget, which lets answers take half of the time. */
    private static final long PAUSE_MS = 200;

    private final HttpClient http =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final int port;

    private PageSpeed(int port) {
        this.port = port;
    }

    public static void main(String[] arguments) throws IOException, InterruptedException {
        Workbench.requireArguments(arguments, 2, "PageSpeed WORKLOADS DAYS");
        int workloads = Integer.parseInt(arguments[0]);
        int days = Integer.parseInt(arguments[1]);
        try (Workbench bench = new Workbench()) {
            BrokerProcess broker = bench.broker();
            PageSpeed speed = new PageSpeed(Ports.free());
            Children.Child service =
                    bench.serve(broker, speed.port, "list.max=" + workloads * days, "prices.core.hour=0.04");
            long start = System.nanoTime();
            publish(broker, workloads, days);
            while (speed.json("/api/v1/costs?limit=1").at("/total/runs").asInt() < workloads * days) {
                Thread.sleep(3000);
            }
            System.out.printf(
                    Locale.ROOT,
                    "%,d runs are listed, %.0f s after the first was sent%n",
                    speed.json("/api/v1/apps?limit=1").path("total").asInt(),
                    Seconds.since(start));
            speed.time();
            System.out.println("The most resident memory: " + new ProcessUse(service).peakResident());
        }
    }

    private static void publish(BrokerProcess broker, int workloads, int days) {
        long now = System.currentTimeMillis();
        try (Publisher publisher = new Publisher(broker.address(), "embertap.events", Map.of())) {
            for (int run = 0; run < workloads * days; run++) {
                int workload = run % workloads;
                long startTime = now - (days - 1 - run / workloads) * DAY_MS - 600_000 - workload;
                SyntheticApp app = new SyntheticApp(
                        RunKey.of("cluster-" + workload % 5, "spark-" + run, null, startTime),
                        workload,
                        1 + workload % 4,
                        4);
                app.info.name = "job" + workload;
                app.info.workload = app.info.name;
                publisher.send(
                        app.pass(20_000L + 10L * workload + run % 7).work(8).end());
            }
            publisher.flush();
        }
    }

    private void time() throws IOException, InterruptedException {
        List<String> routes = List.of(
                "/",
                "/?sort=cost",
                "/?q=job12+team%3Dteam-7",
                "/findings",
                "/workloads",
                "/workloads/job7",
                "/costs",
                "/costs?by=label.team",
                "/apps/spark-7");
        Map<String, List<Double>> seconds = new LinkedHashMap<>();
        Map<String, Integer> sizes = new HashMap<>();
        // The first round warms the service up.
        for (int round = -1; round < ROUNDS; round++) {
            for (String route : routes) {
                long start = System.nanoTime();
                sizes.put(route, fetch(route).length);
                if (round >= 0) {
                    seconds.computeIfAbsent(route, first -> new ArrayList<>()).add(Seconds.since(start));
                }
                Thread.sleep(PAUSE_MS);
            }
        }
        seconds.forEach((route, times) ->
                Seconds.print(route + ", " + Objects.requireNonNull(sizes.get(route)) / 1000 + " kB", times));
    }

    private JsonNode json(String route) throws IOException, InterruptedException {
        return Json.parse(fetch(route));
    }

    private byte[] fetch(String route) throws IOException, InterruptedException {
        HttpResponse<byte[]> answer = http.send(
                HttpRequest.newBuilder(URI.create("http://" + Ports.LOOPBACK + ":" + port + route))
                        .build(),
                HttpResponse.BodyHandlers.ofByteArray());
        if (answer.statusCode() != 200) {
            throw new IOException(route + " answers " + answer.statusCode());
        }
        return answer.body();
    }
}
