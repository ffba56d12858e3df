package io.embertap.benchmarks;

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
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;

/**
 * Times a damaged shuffle's way to {@code /metrics} in a 1 GB heap, in turns with nobody reading and with a crowd on
 * the page of an app of 1,000 executors and 3,000 stages. The arguments are the number of readers and of rounds.
 */
public final class ReaderLoad {
    private static final int CLUES_PER_TURN = 12;
    private static final long SCRAPE_PAUSE_MS = 20;
    private static final long PAUSE_AFTER_REFUSAL_MS = 100;

    private final HttpClient http =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final Map<Integer, List<Double>> answersByStatus = new ConcurrentHashMap<>();
    private final Random pauses = new Random(1);
    private final Publisher publisher;
    private final int port;
    private int clues;

    private ReaderLoad(Publisher publisher, int port) {
        this.publisher = publisher;
        this.port = port;
    }

    public static void main(String[] arguments) throws IOException, InterruptedException {
        Workbench.requireArguments(arguments, 2, "ReaderLoad READERS ROUNDS");
        try (Workbench bench = new Workbench()) {
            BrokerProcess broker = bench.broker();
            int port = Ports.free();
            Children.Child service = bench.serve(broker, port);
            try (Publisher publisher = new Publisher(broker.address(), "embertap.events", Map.of())) {
                new ReaderLoad(publisher, port).run(Integer.parseInt(arguments[0]), Integer.parseInt(arguments[1]));
            }
            System.out.println("The most resident memory: " + new ProcessUse(service).peakResident());
        }
    }

    private void run(int readers, int rounds) throws IOException, InterruptedException {
        SyntheticApp large = new SyntheticApp(
                RunKey.of("prod", "large", null, System.currentTimeMillis() - 3_000_000), 1, 1000, 1000);
        for (int stage = 0; stage < 3000; stage++) {
            publisher.send(large.pass(1000).work(1000));
        }
        publisher.send(large.shuffle(0, true).end());
        awaitFinding(large);

        List<Double> quiet = new ArrayList<>();
        List<Double> crowded = new ArrayList<>();
        // The first round warms the service up.
        for (int round = -1; round < rounds; round++) {
            if (round == 0) {
                quiet.clear();
                crowded.clear();
                answersByStatus.clear();
            }
            turn(0, large, quiet);
            turn(readers, large, crowded);
        }
        double quietMedian = Seconds.print("to /metrics, with no reader", quiet);
        double crowdedMedian = Seconds.print("to /metrics, with " + readers + " readers", crowded);
        System.out.printf(Locale.ROOT, "  times the quiet median: %.2f%n", crowdedMedian / quietMedian);
        new TreeMap<>(answersByStatus).forEach((status, seconds) -> Seconds.print("answers of " + status, seconds));
    }

    private void turn(int readers, SyntheticApp large, List<Double> delays) throws IOException, InterruptedException {
        AtomicBoolean over = new AtomicBoolean();
        List<Thread> crowd = Stream.generate(() -> new Thread(() -> read(large, over)))
                .limit(readers)
                .toList();
        crowd.forEach(Thread::start);
        Thread.sleep(3000);
        for (int clue = 0; clue < CLUES_PER_TURN; clue++) {
            // At random, so as not to fall in step with the service's commits.
            Thread.sleep(pauses.nextInt(500));
            SyntheticApp app =
                    new SyntheticApp(RunKey.of("prod", "app-" + clues++, null, System.currentTimeMillis()), 1, 1, 1);
            long start = System.nanoTime();
            publisher.send(app.shuffle(0, true).end());
            awaitFinding(app);
            delays.add(Seconds.since(start));
        }
        over.set(true);
        for (Thread reader : crowd) {
            reader.join();
        }
    }

    private void awaitFinding(SyntheticApp app) throws IOException, InterruptedException {
        while (!Scrapes.fetch(port).contains("embertap_finding_firing{app_ids=\"" + app.run.appId + "\"")) {
            Thread.sleep(SCRAPE_PAUSE_MS);
        }
    }

    /** Asks again as soon as it has its page, where a browser waits 5 s. */
    private void read(SyntheticApp app, AtomicBoolean over) {
        HttpRequest page = HttpRequest.newBuilder(
                        URI.create("http://" + Ports.LOOPBACK + ":" + port + "/apps/" + app.runId))
                .header("Accept-Encoding", "gzip")
                .build();
        try {
            while (!over.get()) {
                long start = System.nanoTime();
                int status =
                        http.send(page, HttpResponse.BodyHandlers.discarding()).statusCode();
                answersByStatus
                        .computeIfAbsent(status, first -> Collections.synchronizedList(new ArrayList<>()))
                        .add(Seconds.since(start));
                Thread.sleep(status == 200 ? 0 : PAUSE_AFTER_REFUSAL_MS);
            }
        } catch (IOException | InterruptedException e) {
            throw new IllegalStateException("a reader got no answer", e);
        }
    }
}
