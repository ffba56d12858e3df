package io.embertap.eventlog.files;

import io.embertap.hadoop.WebServers;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.ProviderNotFoundException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;
import java.util.regex.Pattern;
import java.util.zip.ZipException;
import org.jspecify.annotations.Nullable;

/** Hands over each event log that some arguments name. One that fails is reported, and the rest go on. */
public final class LogFinder {
    private static final int MAX_DEPTH = 12;
    private static final Duration PATIENCE = Duration.ofMinutes(1);

    /** Hidden files, checksums, markers and what macOS adds to a zip. */
    private static final Pattern NOT_A_LOG = Pattern.compile("[._].*|appstatus_.*");

    private final ReadAhead reading;
    private final BiConsumer<String, String> failures;
    private final Set<String> visited = new HashSet<>();
    private boolean inArchive;

    /** Takes one log. */
    public interface Visitor {
        void visit(EventLog log) throws IOException;
    }

    /** Reads one log, on any thread. */
    public interface Reader {
        /** Returns what must be done in the logs' order. Once the log is awaited, all those before it are done. */
        Rest read(EventLog log, BooleanSupplier awaited) throws IOException;
    }

    /** Runs on the thread that called {@link #find}. */
    public interface Rest {
        void run() throws IOException;
    }

    /** Each failure is an address and its cause. */
    public LogFinder(Visitor visitor, BiConsumer<String, String> failures) {
        this(ReadAhead.none((log, awaited) -> () -> visitor.visit(log)), failures);
    }

    private LogFinder(ReadAhead reading, BiConsumer<String, String> failures) {
        this.reading = reading;
        this.failures = failures;
    }

    public static LogFinder onAllCores(Reader reader, BiConsumer<String, String> failures) {
        return new LogFinder(ReadAhead.onAllCores(reader), failures);
    }

    public void find(List<String> arguments) {
        find(arguments, new WebServers(System.getenv(), PATIENCE));
    }

    void find(List<String> arguments, WebServers web) {
        Addresses addresses = new Addresses(web);
        // A shell expands a wildcard over a rolled log into its files, which belong together.
        List<LogFile> files = new ArrayList<>();
        for (String address : arguments.stream()
                .flatMap(argument -> Addresses.split(argument).stream())
                .toList()) {
            try {
                for (LogFile match : addresses.resolve(address)) {
                    collect(match, files);
                }
            } catch (IOException e) {
                failures.accept(address.replaceFirst("^(https?://)[^/]*@", "$1***@"), explain(e));
            }
        }
        visitAll(files);
    }

    private void collect(LogFile match, List<LogFile> files) {
        if (!match.isDirectory()) {
            if (!match.name().startsWith("appstatus_")) {
                files.add(match);
            }
            return;
        }
        int before = files.size();
        if (walk(match, 0, files) && files.size() == before) {
            failures.accept(match.address(), "it holds no event log");
        }
    }

    /** Returns false if it has reported a failure. */
    private boolean walk(LogFile directory, int depth, List<LogFile> files) {
        try {
            if (depth == MAX_DEPTH) {
                throw new IOException("it is more than " + MAX_DEPTH + " directories deep");
            }
            List<LogFile> children = directory.children();
            if (depth > 0 && isOwnOutput(directory, children)) {
                return true;
            }
            for (LogFile child : children) {
                if (NOT_A_LOG.matcher(child.name()).matches()) {
                    continue;
                }
                if (child.isDirectory()) {
                    walk(child, depth + 1, files);
                } else {
                    files.add(child);
                }
            }
            return true;
        } catch (IOException e) {
            failures.accept(directory.address(), explain(e));
            return false;
        }
    }

    private static boolean isOwnOutput(LogFile directory, List<LogFile> children) {
        return directory.name().equals("rapids_4_spark_profile")
                || children.stream().map(LogFile::name).toList().containsAll(List.of("profile.json", "stages.csv"));
    }

    private void visitAll(List<LogFile> files) {
        List<EventLog> logs = EventLog.among(
                files.stream().filter(file -> visited.add(file.identity())).toList());
        reading.forEach(logs, (log, rest) -> {
            try {
                visit(log, rest);
            } catch (IOException e) {
                failures.accept(log.address(), explain(e));
            } catch (UncheckedIOException e) {
                failures.accept(log.address(), explain(e.getCause()));
            }
        });
    }

    private void visit(EventLog log, Rest rest) throws IOException {
        try {
            rest.run();
        } catch (Compression.IsArchive archive) {
            if (inArchive || log.parts().size() > 1) {
                throw new IOException("it is an archive inside a log or another archive. Unpack it first", archive);
            }
            inArchive = true;
            try {
                if (archive.zip) {
                    unzip(log.parts().get(0));
                } else {
                    untar(log.parts().get(0));
                }
            } finally {
                inArchive = false;
            }
        }
    }

    private void untar(LogFile archive) throws IOException {
        try (TarArchive tar = new TarArchive()) {
            tar.unpack(archive, name -> !NOT_A_LOG.matcher(name).matches());
            visitAll(tar.files);
            if (tar.damaged || tar.files.isEmpty()) {
                throw new IOException(
                        tar.damaged ? "it is a tar archive that is damaged or cut off" : "it holds no event log");
            }
        }
    }

    /** A zip's table of contents is at its end, so one from elsewhere is fetched whole. */
    private void unzip(LogFile archive) throws IOException {
        if (archive instanceof LocalFile local) {
            visitZip(local.path(), archive.address());
            return;
        }
        Path copy = Files.createTempFile("embertap-", ".zip");
        try {
            // Written in place, so that it stays its owner's alone.
            try (InputStream in = archive.open();
                    OutputStream out = Files.newOutputStream(copy)) {
                in.transferTo(out);
            }
            visitZip(copy, archive.address());
        } finally {
            Files.delete(copy);
        }
    }

    private void visitZip(Path archive, String address) throws IOException {

        try (FileSystem zip = FileSystems.newFileSystem(archive)) {
            List<LogFile> files = new ArrayList<>();
            collect(new LocalFile(zip.getPath("/"), address + "!/"), files);
            visitAll(files);
        } catch (ZipException | ProviderNotFoundException e) {
            throw new IOException("it is a zip file that is damaged or cut off", e);
        }
    }

    private static String explain(@Nullable IOException failure) {
        if (failure instanceof AccessDeniedException) {
            return "permission to read it is denied";
        }
        return failure == null || failure.getMessage() == null ? String.valueOf(failure) : failure.getMessage();
    }
}
