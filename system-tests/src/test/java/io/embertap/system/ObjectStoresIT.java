package io.embertap.system;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.embertap.api.Json;
import io.embertap.harness.Children;
import io.embertap.startup.Ports;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.URLDecoder;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.core.checksums.RequestChecksumCalculation;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;

/** Logs in buckets: on a real MinIO server, and on a stand-in for Cloud Storage's JSON API. */
class ObjectStoresIT {
    private static final String USER = "embertap";
    private static final String SECRET = "loopback-only";

    @RegisterExtension
    final Bench bench = new Bench();

    private final NavigableMap<String, String> objects = new TreeMap<>(Map.of(
            "logs/app one", log("one"),
            "logs/eventlog_v2_two/events_1_two", log("two").lines().findFirst().orElseThrow() + "\n",
            "logs/eventlog_v2_two/events_2_two", log("two").lines().skip(1).collect(Collectors.joining("\n")),
            "logs/z/three", log("three"),
            "logs-of-others/four", log("four")));

    static String log(String name) {
        return """
                {"Event":"SparkListenerApplicationStart","App Name":"%1$s","App ID":"%1$s","Timestamp":1700000000000}
                {"Event":"SparkListenerEnvironmentUpdate","Spark Properties":{}}
                {"Event":"SparkListenerApplicationEnd","Timestamp":1700000001000}
                """.formatted(name);
    }

    @Tag("full")
    @Test
    void s3() throws Exception {
        Programs.require("minio");
        String address = Ports.LOOPBACK + ":" + Ports.free();
        ProcessBuilder minio = new ProcessBuilder(
                "minio",
                "server",
                "--address",
                address,
                "--certs-dir",
                bench.directory.resolve("certs").toString(),
                bench.directory.resolve("store").toString());
        minio.environment()
                .putAll(Map.of(
                        "MINIO_ROOT_USER",
                        USER,
                        "MINIO_ROOT_PASSWORD",
                        SECRET,
                        "MINIO_UPDATE",
                        "off",
                        "MINIO_BROWSER",
                        "off"));
        bench.children.start("minio", minio);
        // These sort first, and fill the first page of a listing.
        IntStream.range(0, 1001).forEach(marker -> objects.put("logs/_marker" + marker, "x"));
        try (S3Client s3 = S3Client.builder()
                .endpointOverride(URI.create("http://" + address))
                .region(Region.US_EAST_1)
                .forcePathStyle(true)
                .requestChecksumCalculation(RequestChecksumCalculation.WHEN_REQUIRED)
                .credentialsProvider(StaticCredentialsProvider.create(AwsBasicCredentials.create(USER, SECRET)))
                .build()) {
            await().atMost(RunningService.PATIENCE)
                    .ignoreExceptions()
                    .until(() -> s3.createBucket(request -> request.bucket("lake")) != null);
            objects.forEach((key, text) ->
                    s3.putObject(request -> request.bucket("lake").key(key), RequestBody.fromString(text)));
            assertThat(s3.listObjectsV2(request ->
                                    request.bucket("lake").prefix("logs/").delimiter("/"))
                            .isTruncated())
                    .isTrue();
        }
        Map<String, String> environment = new HashMap<>(Map.of(
                "AWS_ENDPOINT_URL",
                "http://" + address,
                "AWS_REGION",
                "us-east-1",
                "AWS_EC2_METADATA_DISABLED",
                "true",
                "AWS_ACCESS_KEY_ID",
                USER,
                "AWS_SECRET_ACCESS_KEY",
                SECRET));

        assertFound("s3", environment);
        assertThat(profile("s3a://lake/logs/z", environment).finish(Bench.JOB_LIMIT))
                .contains("three");
        environment.put("AWS_SECRET_ACCESS_KEY", "wrong");
        assertRefused(profile("s3://lake/logs/", environment), "S3 says");
    }

    @Test
    void cloudStorage() throws Exception {
        HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", this::answer);
        server.start();
        try {
            assertFound(
                    "gs",
                    Map.of(
                            "STORAGE_EMULATOR_HOST",
                            Ports.LOOPBACK + ":" + server.getAddress().getPort()));
        } finally {
            server.stop(0);
        }
    }

    private void assertFound(String scheme, Map<String, String> environment) throws Exception {
        String lake = scheme + "://lake/";
        Map<String, List<String>> expected = Map.of(
                lake + "logs",
                List.of("one", "two", "three"),
                lake + "logs/app one," + lake + "logs*/f*",
                List.of("four", "one"));
        for (Map.Entry<String, List<String>> each : expected.entrySet()) {
            JsonNode apps = Json.parse(profile(each.getKey(), environment)
                            .finish(Bench.JOB_LIMIT)
                            .getBytes(UTF_8))
                    .path("apps");
            assertThat(apps.findValuesAsText("appId")).isEqualTo(each.getValue());
            assertThat(apps.findValuesAsText("complete")).containsOnly("true");
        }
        assertRefused(profile(lake + "absent", environment), "no such file");
    }

    private static void assertRefused(Children.Child profile, String cause) throws Exception {
        assertThat(profile.process().waitFor()).isEqualTo(1);
        assertThat(profile.log()).contains(cause).hasLineCount(1);
    }

    private Children.Child profile(String address, Map<String, String> environment) throws IOException {
        ProcessBuilder profile = RunningService.command("profile", address, "--format", "json");
        profile.environment().keySet().removeIf(name -> name.matches("(AWS|GOOGLE)_.*"));
        profile.environment().putAll(environment);
        return bench.children.start("profile", profile);
    }

    private void answer(HttpExchange exchange) throws IOException {
        Map<String, String> query = Pattern.compile("(\\w+)=([^&]*)")
                .matcher(String.valueOf(exchange.getRequestURI().getRawQuery()))
                .results()
                .collect(Collectors.toMap(pair -> pair.group(1), pair -> URLDecoder.decode(pair.group(2), UTF_8)));
        String key = exchange.getRequestURI().getPath().replaceFirst(".*/b/lake/o/?", "");
        boolean found = key.isEmpty() || objects.containsKey(key);
        byte[] body;
        if (!found) {
            body = Json.bytes(Map.of("error", Map.of("code", 404, "message", "No such object")));
        } else if (key.isEmpty()) {
            body = Json.bytes(
                    page(query.getOrDefault("prefix", ""), Integer.parseInt(query.getOrDefault("pageToken", "0"))));
        } else {
            body = query.containsKey("alt") ? objects.get(key).getBytes(UTF_8) : Json.bytes(describe(key));
        }
        exchange.getResponseHeaders().set("Content-Type", "application/json");
        exchange.sendResponseHeaders(found ? 200 : 404, body.length);
        exchange.getResponseBody().write(body);
        exchange.close();
    }

    /** One entry to a page. */
    private Map<String, Object> page(String prefix, int position) {
        List<String> entries = objects.keySet().stream()
                .filter(key -> key.startsWith(prefix))
                .map(key -> prefix + key.substring(prefix.length()).replaceFirst("/.*", "/"))
                .distinct()
                .toList();
        Map<String, Object> page = new HashMap<>();
        entries.stream()
                .skip(position)
                .findFirst()
                .ifPresent(entry -> page.put(
                        entry.endsWith("/") ? "prefixes" : "items",
                        List.of(entry.endsWith("/") ? entry : describe(entry))));
        if (position + 1 < entries.size()) {
            page.put("nextPageToken", String.valueOf(position + 1));
        }
        return page;
    }

    private Map<String, String> describe(String key) {
        return Map.of("name", key, "size", String.valueOf(objects.get(key).length()));
    }
}
