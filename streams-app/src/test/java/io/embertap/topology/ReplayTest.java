package io.embertap.topology;

import static org.assertj.core.api.Assertions.assertThat;

import io.embertap.api.AppSummary;
import io.embertap.driver.text.TextMode;
import io.embertap.eventlog.LogReader;
import io.embertap.eventlog.files.LogFinder;
import io.embertap.finding.Finding;
import io.embertap.page.FleetPage;
import io.embertap.profile.RunProfile;
import io.embertap.protocol.Batch;
import io.embertap.protocol.BatchCodec;
import io.embertap.protocol.Event;
import io.embertap.protocol.RunKey;
import io.embertap.testing.FakeDriver;
import io.embertap.testing.SampleLog;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

class ReplayTest {
    private static final List<String> WHOLE = SampleLog.lines("app-1");
    private static final RunKey RUN = RunKey.of("prod", "app-1", null, SampleLog.START);

    @RegisterExtension
    final Simulation cluster = new Simulation();

    @TempDir
    Path directory;

    @Test
    void aSecondReplayChangesNothingAndALogWithoutAnEndPagesNobody() throws IOException {
        replay(WHOLE.subList(0, 11));
        AppSummary first = app();
        cluster.pass(900);
        replay(WHOLE.subList(0, 11));

        assertThat(app()).usingRecursiveComparison().isEqualTo(first);
        assertThat(first.state()).isEqualTo(RunProfile.State.LOST);
        assertThat(cluster.findingRecords).isEmpty();
    }

    @Test
    void aLogThatHasGrownReplacesItsEarlierSelfAndIsThenLeftAlone() throws IOException {
        replay(WHOLE.subList(0, 11));
        replay(WHOLE);
        replay(WHOLE.subList(0, 12));

        assertThat(tasks()).isEqualTo(SampleLog.TASKS);
        assertThat(app().complete()).isTrue();
    }

    @Test
    void aLiveRunIsLeftAloneWhileItRunsAndOnceItIsComplete() throws IOException {
        FakeDriver driver = cluster.driver(RUN).start(Map.of());
        driver.stage(0, 2, 1);
        replay(WHOLE);
        cluster.end(driver);
        replay(WHOLE);

        assertThat(tasks()).isEqualTo(2);
    }

    @Test
    void oneThatLostEventsIsReplacedAndKeepsItsWrongResult() throws IOException {
        FakeDriver driver = cluster.driver(RUN).start(Map.of());
        driver.stage(9, 2, 1);
        driver.shuffle(0, 41);
        driver.loseBatch();
        cluster.end(driver);
        replay(WHOLE);
        driver.stage(10, 2, 1);
        cluster.pass(5);

        assertThat(tasks()).isEqualTo(SampleLog.TASKS);
        assertThat(cluster.detail(driver).path("stages")).hasSize(2);
        assertThat(cluster.firing()).extracting(Finding::type).containsExactly("shuffle_corruption");
    }

    @Test
    void aLogWithNoEndIsListedWithItsOwnLength() throws IOException {
        replay(WHOLE.subList(0, WHOLE.size() - 1));

        assertThat(FleetPage.duration(app())).isEqualTo("5.5 s");
    }

    private AppSummary app() {
        return cluster.fleet().apps().get(RUN.runId()).orElseThrow();
    }

    private long tasks() {
        return app().totals().succeeded();
    }

    /** Sends each event as a batch of its own. */
    private void replay(List<String> lines) throws IOException {
        Path file = Files.write(directory.resolve("log"), SampleLog.bytes(lines));
        List<Event> events = new ArrayList<>();
        new LogFinder(
                        log -> LogReader.read(
                                log,
                                new LogReader.Options(TextMode::of, null),
                                bytes -> {},
                                (run, batch) -> events.addAll(batch)),
                        (address, cause) -> Assertions.fail(cause))
                .find(List.of(file.toString()));
        for (int sequence = 0; sequence < events.size(); sequence++) {
            cluster.send(
                    RUN.runId(),
                    BatchCodec.encode(
                            Batch.replayed(RUN, "replay-" + lines.size(), sequence, List.of(events.get(sequence)))));
        }
        cluster.pass(5);
    }
}
