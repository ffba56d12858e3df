package io.embertap.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import io.embertap.capacity.WatchedApp;
import io.embertap.driver.cause.FailureCause;
import io.embertap.protocol.RunOutcome;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The watch against stand-ins for two ResourceManagers, which answer as Hadoop's do when active and when standby. */
class YarnSourceTest {
    private static final String APP = "application_1_0001";

    private final FakeYarn yarn = new FakeYarn();
    private final List<HttpServer> servers = new ArrayList<>();
    private final Map<Integer, Integer> refusals = new ConcurrentHashMap<>();
    private volatile int active;
    private volatile String ended = "null";

    @AfterEach
    void stop() {
        servers.forEach(server -> server.stop(0));
    }

    @Test
    void itFollowsTheActiveManager() throws Exception {
        yarn.node(3072);
        yarn.app(APP);
        CapacitySource source = watch(manager() + "/cluster/apps", manager() + "/");

        for (int manager : List.of(1, 0, 1)) {
            active = manager;
            assertThat(source.read(Map.of()).watchedApps())
                    .extracting(WatchedApp::id)
                    .containsExactly(APP);
        }
        servers.get(1).stop(0);
        active = 0;
        assertThat(source.read(Map.of()).nodes()).hasSize(1);
    }

    @Test
    void eachFailureIsNamed() throws Exception {
        CapacitySource source = watch(manager(), manager());
        active = -1;
        assertFails(source, WatchException.Reason.STALE, "no ResourceManager is the active one");
        refusals.put(0, 403);
        refusals.put(1, 500);
        assertFails(source, WatchException.Reason.REFUSED, "answers 403");
        refusals.put(0, 200);
        refusals.remove(1);
        assertFails(source, WatchException.Reason.UNREACHABLE, "is not a ResourceManager's web address");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "SUCCEEDED | | SUCCEEDED |",
                "KILLED | Application application_1_0001 was killed by user etl | KILLED |",
                "FAILED | User class threw exception: a child exited with exitCode: -104 | FAILED |",
                "FAILED | Application application_1_0001 failed 2 times due to AM Container for appattempt_1_0001_000002 exited with  exitCode: -104 | FAILED | CONTAINER_MEMORY"
            })
    void anAppsEndIsThatOfItsLastAttempt(String status, String diagnostics, RunOutcome outcome, FailureCause cause)
            throws Exception {
        ended = """
                {"app": [{"id": "%s", "finalStatus": "%s", "diagnostics": "%s",
                "amContainerLogs": "http://n0:8042/node/containerlogs/container_e07_1_0001_02_000001/etl"}]}
                """.formatted(APP, status, diagnostics);
        CapacitySource source = watch(manager());

        source.read(Map.of());

        assertThat(source.exits()).containsExactly(new DriverExit(APP, outcome, null, cause, "2"));
    }

    private static void assertFails(CapacitySource source, WatchException.Reason reason, String message) {
        assertThatThrownBy(() -> source.read(Map.of()))
                .hasMessageContaining(message)
                .isInstanceOfSatisfying(
                        WatchException.class,
                        failure -> assertThat(failure.reason()).isEqualTo(reason));
    }

    private static CapacitySource watch(String... addresses) {
        return new WatchedCluster.Yarn(Stream.of(addresses).map(URI::create).toList(), null, null, null, null).source();
    }

    private String manager() throws IOException {
        int number = servers.size();
        HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/ws/v1/cluster/", exchange -> {
            String route = exchange.getRequestURI().toString().replace("/ws/v1/cluster/", "");
            byte[] body = (refusals.containsKey(number) ? "<html>" : answer(route, number == active)).getBytes(UTF_8);
            exchange.sendResponseHeaders(
                    refusals.getOrDefault(number, number == active || route.equals("info") ? 200 : 307), body.length);
            exchange.getResponseBody().write(body);
            exchange.close();
        });
        server.start();
        servers.add(server);
        return "http://127.0.0.1:" + server.getAddress().getPort();
    }

    private String answer(String route, boolean isActive) {
        return switch (route.replaceFirst(",.*", "")) {
            case "info" -> "{\"clusterInfo\": {\"haState\": \"" + (isActive ? "ACTIVE" : "STANDBY") + "\"}}";
            case "nodes?states=RUNNING" -> "{\"nodes\": {\"node\": " + yarn.nodes() + "}}";
            case "scheduler" -> "{\"scheduler\": {\"schedulerInfo\": " + yarn.scheduler() + "}}";
            case "apps?states=ACCEPTED" -> "{\"apps\": {\"app\": " + yarn.apps() + "}}";
            default -> "{\"apps\": " + ended + "}";
        };
    }
}
