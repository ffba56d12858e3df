package io.embertap.system;

import static org.awaitility.Awaitility.await;

import io.embertap.testing.Profiles;
import java.io.IOException;
import java.nio.file.Path;
import java.util.stream.Stream;

/** The public event logs, replayed into a service. */
final class PublicLogs {
    private PublicLogs() {}

    static void replay(Bench bench, RunningService service, String... names) throws IOException, InterruptedException {
        ProcessBuilder replay = RunningService.command("replay", "--bootstrap-servers", service.kafka);
        Stream.of(names).forEach(name -> replay.command().add(path(name).toString()));
        bench.children.start("replay", replay).finish(Bench.JOB_LIMIT);
    }

    /** An empty name stands for all of them. */
    static Path path(String name) {
        return Profiles.corpus().resolve("logs").resolve(name);
    }

    static void awaitBooked(RunningService service, int runs) {
        await().atMost(RunningService.PATIENCE)
                .ignoreExceptions()
                .until(() -> service.json("/api/v1/costs").at("/total/runs").asInt() >= runs);
    }
}
