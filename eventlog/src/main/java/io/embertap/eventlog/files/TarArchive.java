package io.embertap.eventlog.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.apache.commons.io.file.PathUtils;
import org.apache.commons.io.output.ProxyOutputStream;

/** A tar archive's files, copied out because a rolled log is not read in the archive's order. */
final class TarArchive implements Closeable {
    final List<LogFile> files = new ArrayList<>();

    /** Whether it was cut off or broken after these files. */
    boolean damaged;

    private final Path copies = Files.createTempDirectory("embertap-");

    TarArchive() throws IOException {}

    void unpack(LogFile archive, Predicate<String> wanted) throws IOException {
        try (TarArchiveInputStream tar = new TarArchiveInputStream(Compression.openArchive(archive), UTF_8.name())) {
            for (TarArchiveEntry entry = tar.getNextEntry(); entry != null; entry = tar.getNextEntry()) {
                List<String> names = Pattern.compile("/+")
                        .splitAsStream(entry.getName())
                        .filter(name -> !name.isEmpty() && !name.equals("."))
                        .toList();
                if (entry.isFile()
                        && !entry.isSymbolicLink()
                        && !entry.isLink()
                        && names.stream().allMatch(wanted)) {
                    // Numbered, so that no name in the archive can choose where it is written.
                    Path copy = copies.resolve(String.valueOf(files.size()));
                    files.add(new Entry(new LocalFile(copy, ""), archive.address() + "!/" + String.join("/", names)));
                    copy(tar, copy);
                }
            }
        } catch (IOException | IllegalArgumentException broken) {
            damaged = true;
        }
    }

    private void copy(InputStream from, Path to) throws IOException {
        try (OutputStream out = new ProxyOutputStream(Files.newOutputStream(to)) {
            @Override
            protected void handleIOException(IOException e) {
                throw new UncheckedIOException(
                        new IOException("it cannot be unpacked in " + copies.getParent() + ": " + e.getMessage(), e));
            }
        }) {
            from.transferTo(out);
        }
    }

    @Override
    public void close() throws IOException {
        PathUtils.deleteDirectory(copies);
    }

    private record Entry(LocalFile copy, String address) implements LogFile {
        @Override
        public String name() {
            return address.substring(address.lastIndexOf('/') + 1);
        }

        @Override
        public boolean isDirectory() {
            return false;
        }

        @Override
        public long size() {
            return copy.size();
        }

        @Override
        public List<LogFile> children() {
            return List.of();
        }

        @Override
        public InputStream open() throws IOException {
            return copy.open();
        }
    }
}
