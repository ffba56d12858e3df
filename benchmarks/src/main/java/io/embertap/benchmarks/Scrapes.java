package io.embertap.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.embertap.startup.Ports;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;

/** Reads a service's {@code /metrics}. */
final class Scrapes {
    private static final HttpClient CLIENT =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    private Scrapes() {}

    static String fetch(int port) throws IOException, InterruptedException {
        return CLIENT.send(request(port).build(), HttpResponse.BodyHandlers.ofString(UTF_8))
                .body();
    }

    /** Fetches it compressed, as Prometheus does, and returns the seconds that it took. */
    static double secondsWithGzip(int port) throws IOException, InterruptedException {
        long start = System.nanoTime();
        CLIENT.send(request(port).header("Accept-Encoding", "gzip").build(), HttpResponse.BodyHandlers.discarding());
        return (System.nanoTime() - start) / 1e9;
    }

    private static HttpRequest.Builder request(int port) {
        return HttpRequest.newBuilder(URI.create("http://" + Ports.LOOPBACK + ":" + port + "/metrics"));
    }

    /** The lines that start with one of the texts. */
    static String only(String scrape, List<String> starts) {
        StringBuilder kept = new StringBuilder("\n");
        for (int line = 0, end; (end = scrape.indexOf('\n', line)) >= 0; line = end + 1) {
            for (String start : starts) {
                if (scrape.startsWith(start, line)) {
                    kept.append(scrape.substring(line, end + 1));
                }
            }
        }
        return kept.toString();
    }

    /** The sum of the series of one name that have a label. */
    static double sum(String scrape, String name, String label) {
        return scrape.lines()
                .filter(line -> line.startsWith(name) && line.contains(label))
                .mapToDouble(line -> Double.parseDouble(line.substring(line.lastIndexOf(' ') + 1)))
                .sum();
    }

    /** The value of the first line that starts with the text, or NaN. */
    static double value(String scrape, String start) {
        int line = scrape.indexOf("\n" + start);
        if (line < 0) {
            return Double.NaN;
        }
        int end = scrape.indexOf('\n', line + 1);
        return Double.parseDouble(scrape.substring(scrape.lastIndexOf(' ', end) + 1, end));
    }
}
