package io.embertap.system;

import io.embertap.harness.Children;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.kafka.common.utils.Utils;
import org.junit.jupiter.api.extension.ExtensionContext;

/** One service for all the tests that leave it alone, since each start takes seconds. */
final class SharedService implements AutoCloseable {
    private final Path directory;
    private final Children children;
    final RunningService service;

    private SharedService() {
        try {
            directory = Files.createTempDirectory("embertap-shared-");
            children = new Children(directory);
            service = RunningService.start(children, directory.resolve("data"));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static RunningService of(ExtensionContext context) {
        return context.getRoot()
                .getStore(ExtensionContext.Namespace.GLOBAL)
                .getOrComputeIfAbsent(SharedService.class, type -> new SharedService(), SharedService.class)
                .service;
    }

    @Override
    public void close() throws IOException {
        children.close();
        Utils.delete(directory.toFile());
    }
}
