package io.embertap.examples;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds the shuffle files of an app that runs on this machine. */
final class ShuffleFiles {
    private ShuffleFiles() {}

    static List<Path> under(Path directory) throws IOException {
        try (Stream<Path> all = Files.walk(directory)) {
            return all.filter(file -> file.getFileName().toString().matches("shuffle_.*\\.data"))
                    .collect(Collectors.toList());
        }
    }
}
