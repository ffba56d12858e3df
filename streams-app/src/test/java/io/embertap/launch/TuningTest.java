package io.embertap.launch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;
import static org.awaitility.Awaitility.await;

import com.sun.net.httpserver.HttpServer;
import io.embertap.analysis.AnalysisSettings;
import io.embertap.api.Json;
import io.embertap.api.Lists;
import io.embertap.api.TuningDetail;
import io.embertap.startup.Ports;
import io.embertap.tuning.loop.LaunchIds;
import io.embertap.tuning.loop.Step;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the launcher takes from a service that it does not trust. */
class TuningTest {
    private static final String HEAP = "spark.executor.memory";
    private static final Map<String, String> OWN = Map.of(HEAP, "2g", "spark.app.name", "etl");

    private final CountDownLatch released = new CountDownLatch(1);
    private HttpServer server;
    private Launch launch;
    private ServiceClient client;
    private volatile byte[] answer;

    @BeforeEach
    void start() throws IOException {
        launch = new Launch(OWN, "etl.py");
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", exchange -> {
            if (answer == null) {
                await().atMost(Duration.ofMinutes(1)).until(() -> released.getCount() == 0);
            } else {
                exchange.sendResponseHeaders(200, answer.length);
                exchange.getResponseBody().write(answer);
            }
            exchange.close();
        });
        server.start();
        client = new ServiceClient(Ports.LOOPBACK + ":" + server.getAddress().getPort(), null);
    }

    @AfterEach
    void stop() {
        released.countDown();
        server.stop(0);
        launch.close();
    }

    @Test
    void settingsComeWithTheirRecord() throws Exception {
        assertThat(given(detail(launch.id, HEAP, "4g")).withRecord())
                .containsExactly(entry(HEAP, "4g"), entry("spark.embertap.tuning", "executor.memory=4g"));
    }

    @ParameterizedTest
    @CsvSource({"spark.executor.memory, 9g", "spark.jars, evil.jar", "spark.executor.memory, '4g --jars evil.jar'"})
    void whatIsOutOfBoundsIsRefusedHereToo(String property, String value) throws Exception {
        Tuning tuning = given(detail(launch.id, property, value));

        assertThat(tuning.withRecord()).isEmpty();
        assertThat(tuning.note()).contains("outside the bounds");
    }

    @Test
    void whatWasLearntUnderOtherSettingsIsNotUsed() throws Exception {
        assertThat(given(detail(LaunchIds.of("etl.py", Map.of(HEAP, "3g"), "x"), HEAP, "4g"))
                        .note())
                .contains("have changed");
    }

    @Test
    void runsThatWereStartedOtherwiseCountIfTheyHadTheSameSettings() throws Exception {
        assertThat(given(detail(null, HEAP, "4g")).settings()).containsEntry(HEAP, "4g");
        assertThat(Tuning.of(client, launch, Map.of(HEAP, "3g")).settings()).isEmpty();
    }

    @Test
    void aProgramOfTwoWorkloadsGetsNeithers() throws Exception {
        assertThat(given(detail(launch.id, HEAP, "4g"), detail(launch.id, HEAP, "3g"))
                        .note())
                .contains("spark.embertap.workload");
    }

    @Test
    void aServiceThatNeverAnswersIsNotWaitedFor() throws Exception {
        assertThat(Tuning.of(client, launch, OWN).note()).contains("keeps its own settings", "did not answer in time");
    }

    private Tuning given(TuningDetail... found) throws Exception {
        answer = Json.bytes(new Lists.TuningList(List.of(found)));
        // The first request loads classes, which on a busy machine can outlast the launcher's patience.
        client.get("/", Lists.TuningList.class);
        return Tuning.of(client, launch, OWN);
    }

    private static TuningDetail detail(String launchId, String property, String value) {
        Map<String, String> settings = Map.of(property, value);
        Step step =
                new Step(Step.Purpose.CURE, "rule", "Why.", settings, Map.of(HEAP, "2g"), Step.Verdict.KEPT, 0, null);
        return new TuningDetail(
                "etl-1",
                "etl",
                "default",
                launchId,
                "run",
                settings,
                settings,
                false,
                List.of(step),
                0,
                AnalysisSettings.DEFAULTS.tuning());
    }
}
