package io.embertap.benchmarks;

/** Reads a service's {@code /metrics}. */
final class Scrapes {
    private static final HttpClient CLIENT =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    private Scrapes() {}

    static String fetch(int port) throws IOException, InterruptedException {
        HttpRequest request = HttpRequest.newBuilder(URI.create("http://" + Ports.LOOPBACK + ":" + port + "/metrics"))
                .build();
        return CLIENT.send(request, HttpResponse.BodyHandlers.ofString(UTF_8)).body();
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
