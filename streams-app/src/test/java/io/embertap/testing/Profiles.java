package io.embertap.testing;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.embertap.analysis.LogAnalysis;
import io.embertap.analysis.store.MemoryStore;
import io.embertap.eventlog.LogReader;
import io.embertap.eventlog.files.LogFinder;
import io.embertap.profile.ClusterDescription;
import io.embertap.protocol.text.TextMode;
import io.embertap.view.AppDetail;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assumptions;

/** What {@code profile} makes of some arguments. */
public record Profiles(List<JsonNode> apps, List<String> failures) {
    public static Profiles of(Object... arguments) {
        return on(ClusterDescription.NONE, arguments);
    }

    public static Profiles on(ClusterDescription cluster, Object... arguments) {
        MemoryStore workloads = new MemoryStore();
        Profiles found = new Profiles(new ArrayList<>(), new ArrayList<>());
        new LogFinder(
                        log -> {
                            LogAnalysis analysis = new LogAnalysis(cluster, workloads);
                            LogReader.read(
                                    log,
                                    new LogReader.Options(app -> TextMode.PLAIN, null),
                                    bytes -> {},
                                    analysis::accept);
                            LogAnalysis.Result result = analysis.finish();
                            found.apps.add(AppDetail.of(result.profile(), result.findings()));
                        },
                        (address, cause) -> found.failures.add(address + ": " + cause))
                .find(Stream.of(arguments).map(Object::toString).toList());
        return found;
    }

    public JsonNode only() {
        assertThat(failures).isEmpty();
        assertThat(apps).hasSize(1);
        return apps.get(0);
    }

    public static Path corpus() {
        String corpus = System.getenv("EMBERTAP_CORPUS");
        Assumptions.assumeTrue(corpus != null, "EMBERTAP_CORPUS does not name the folder of public event logs");
        return Path.of(corpus, "eventlogs");
    }
}
