package io.embertap.eventlog.files;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** A file on this machine, or in a zip file that has been opened as a file system. */
record LocalFile(Path path, String address) implements LogFile {
    @Override
    public String name() {
        return Objects.toString(path.toAbsolutePath().normalize().getFileName(), "");
    }

    @Override
    public String identity() {
        try {
            return path.toRealPath().toUri().toString();
        } catch (IOException aPipeOrGone) {
            return address;
        }
    }

    @Override
    public boolean isDirectory() {
        return Files.isDirectory(path);
    }

    @Override
    public long size() {
        try {
            return Files.size(path);
        } catch (IOException reportedOnOpening) {
            return 0;
        }
    }

    @Override
    public List<LogFile> children() throws IOException {
        try (Stream<Path> children = Files.list(path)) {
            String prefix = address.isEmpty() || address.endsWith("/") ? address : address + "/";
            // Opening a pipe that happens to lie there would wait for ever.
            return children.filter(child -> Files.isRegularFile(child) || Files.isDirectory(child))
                    .<LogFile>map(child -> new LocalFile(child, prefix + child.getFileName()))
                    .toList();
        }
    }

    @Override
    public InputStream open() throws IOException {
        return Files.newInputStream(path);
    }
}
