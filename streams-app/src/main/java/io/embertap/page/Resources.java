package io.embertap.page;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Optional;

/** The files that are packed beside the pages. */
final class Resources {
    private Resources() {}

    static Optional<String> text(String name) {
        try (InputStream file = Resources.class.getResourceAsStream(name)) {
            // A browser hashes a script after it has made its line ends plain.
            return file == null
                    ? Optional.empty()
                    : Optional.of(new String(file.readAllBytes(), UTF_8).replace("\r\n", "\n"));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
