package io.embertap.system;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.awaitility.Awaitility.await;

import io.embertap.startup.Ports;
import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A real Prometheus and Alertmanager on the shipped files, with only their addresses and pace changed. */
final class Monitoring {
    static final String TOKEN_FILE = "/run/embertap/token";

    final String prometheus = "http://127.0.0.1:" + Ports.free();
    final String alertmanager = "http://127.0.0.1:" + Ports.free();
    final Path files;
    private final Bench bench;

    Monitoring(Bench bench, String... serviceUrls) throws IOException {
        this.bench = bench;
        files = Files.createDirectory(bench.directory.resolve("monitoring"));
        Files.writeString(files.resolve("token"), "unused");
        for (String file : List.of("rules.yml", "prometheus.yml", "alertmanager.yml", "alertmanager-trial.yml")) {
            Files.writeString(
                    files.resolve(file),
                    bench.read("prometheus/" + file)
                            .replace(
                                    "embertap:8470",
                                    Stream.of(serviceUrls)
                                            .map(Monitoring::address)
                                            .collect(Collectors.joining("\", \"")))
                            .replace("alertmanager:9093", address(alertmanager))
                            .replace(TOKEN_FILE, files.resolve("token").toString())
                            .replaceAll("(scrape|evaluation|group)_interval: \\w+", "$1_interval: 2s"));
        }
    }

    /** Starts both with the routes for owners, whose secrets lead to the two webhooks. A routing key is its team's name. */
    void page(Webhook pager, Webhook chat) throws IOException {
        Path secrets = Files.createDirectory(files.resolve("secrets"));
        for (String team : List.of("platform", "analytics")) {
            Files.writeString(secrets.resolve(team + "-pagerduty"), team);
            Files.writeString(secrets.resolve(team + "-slack"), chat.url());
        }
        Files.writeString(
                files.resolve("alertmanager.yml"),
                "global: {pagerduty_url: '" + pager.url() + "'}\n",
                StandardOpenOption.APPEND);
        start(
                List.of("--config.file=prometheus.yml", "--storage.tsdb.path=series"),
                List.of("--config.file=alertmanager.yml", "--storage.path=alerts", "--cluster.listen-address="));
    }

    void start(List<String> prometheusFlags, List<String> alertmanagerFlags) throws IOException {
        start(Programs.require("prometheus-alertmanager", "alertmanager"), alertmanager, alertmanagerFlags);
        start(Programs.require("prometheus"), prometheus, prometheusFlags);
    }

    double query(String expression) throws IOException, InterruptedException {
        return Http.json(prometheus + "/api/v1/query?query=" + URLEncoder.encode(expression, UTF_8))
                .at("/data/result/0/value/1")
                .asDouble(Double.NaN);
    }

    private void start(String program, String url, List<String> flags) throws IOException {
        ProcessBuilder command =
                new ProcessBuilder(program, "--web.listen-address=" + address(url)).directory(files.toFile());
        command.command().addAll(flags);
        bench.children.start(Path.of(program).getFileName().toString(), command);
        await().atMost(RunningService.PATIENCE)
                .ignoreExceptions()
                .untilAsserted(() -> Http.text(url + "/-/ready", null));
    }

    private static String address(String url) {
        return URI.create(url).getAuthority();
    }
}
