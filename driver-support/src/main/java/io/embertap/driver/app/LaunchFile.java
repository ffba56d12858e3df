package io.embertap.driver.app;

import io.embertap.protocol.ApplicationStart;
import io.embertap.protocol.Batch;
import io.embertap.protocol.BatchCodec;
import io.embertap.protocol.RunKey;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Collections;
import java.util.Optional;

/** How a driver tells {@code embertap run} on the same machine which run it is. The file holds the run's first batch. */
public final class LaunchFile {
    /** The directory's variable. A driver inside a cluster does not inherit it. */
    public static final String VARIABLE = "_EMBERTAP_LAUNCH_DIR";

    private LaunchFile() {}

    public static void write(Path directory, String launchId, RunKey run, ApplicationStart start) throws IOException {
        Path draft = Files.write(
                directory.resolve(launchId + ".draft"),
                BatchCodec.encode(Batch.of(run, launchId, 0, Collections.singletonList(start))));
        Files.move(draft, directory.resolve(launchId), StandardCopyOption.ATOMIC_MOVE);
    }

    public static Optional<Batch> read(Path directory, String launchId) {
        try {
            return Optional.of(BatchCodec.decode(Files.readAllBytes(directory.resolve(launchId))));
        } catch (IOException absent) {
            return Optional.empty();
        }
    }
}
