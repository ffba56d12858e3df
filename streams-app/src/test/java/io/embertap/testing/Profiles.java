package io.embertap.testing;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.embertap.analysis.LogAnalysis;
import io.embertap.analysis.store.MemoryStore;
import io.embertap.api.AppDetail;
import io.embertap.api.Json;
import io.embertap.driver.text.TextMode;
import io.embertap.eventlog.LogReader;
import io.embertap.eventlog.files.LogFinder;
import io.embertap.profile.ClusterDescription;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assumptions;

/** What {@code profile} makes of some arguments. */
public record Profiles(List<AppDetail> details, List<String> failures) {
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
                            found.details.add(AppDetail.of(result.profile(), result.findings(), null));
                        },
                        (address, cause) -> found.failures.add(address + ": " + cause))
                .find(Stream.of(arguments).map(Object::toString).toList());
        return found;
    }

    /** As {@code --format json} prints them. */
    public List<JsonNode> apps() {
        return details.stream().<JsonNode>map(Json::object).toList();
    }

    public JsonNode only() {
        return Json.object(detail());
    }

    public AppDetail detail() {
        assertThat(failures).isEmpty();
        assertThat(details).hasSize(1);
        return details.get(0);
    }

    public static Path corpus() {
        String corpus = System.getenv("EMBERTAP_CORPUS");
        Assumptions.assumeTrue(corpus != null, "EMBERTAP_CORPUS does not name the folder of public event logs");
        return Path.of(corpus, "eventlogs");
    }
}
