package io.embertap.harness;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.embertap.startup.SetupException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** The processes that we started, so that none outlives us. */
public final class Children implements AutoCloseable {
    private final Path directory;
    private final List<Child> started = new ArrayList<>();
    private boolean closed;

    /** A process, with its standard output and its log in files. */
    public record Child(Process process, Path outputFile, Path logFile) {
        /** Waits for it to succeed, and returns what it printed. */
        public String finish(Duration limit) throws IOException, InterruptedException {
            boolean ended = process.waitFor(limit.toMillis(), TimeUnit.MILLISECONDS);
            if (!ended || process.exitValue() != 0) {
                kill();
                List<String> lines = log().lines().toList();
                throw new SetupException(logFile.getFileName()
                        + (ended ? " shows a failed process" : " shows a process that did not end") + ":\n"
                        + String.join("\n", lines.subList(Math.max(0, lines.size() - 30), lines.size())));
            }
            return output();
        }

        /** Waits until it has printed the text. */
        public void awaitOutput(String text) throws IOException, InterruptedException {
            while (!output().contains(text)) {
                if (process.waitFor(100, TimeUnit.MILLISECONDS) && !output().contains(text)) {
                    throw new SetupException(logFile.getFileName() + " shows a process that ended early:\n" + log());
                }
            }
        }

        public String output() throws IOException {
            return new String(Files.readAllBytes(outputFile), UTF_8);
        }

        public String log() throws IOException {
            return new String(Files.readAllBytes(logFile), UTF_8);
        }

        /** The parent goes first, as a worker would replace the executors that it lost. */
        public void kill() {
            List<ProcessHandle> descendants = process.descendants().toList();
            process.destroyForcibly().onExit().join();
            descendants.forEach(ProcessHandle::destroyForcibly);
        }
    }

    public Children(Path directory) {
        this.directory = directory;
    }

    public synchronized Child start(String name, ProcessBuilder builder) throws IOException {
        if (closed) {
            throw new IOException("shutting down");
        }
        Path output = directory.resolve(started.size() + "-" + name + ".out");
        Path log = directory.resolve(started.size() + "-" + name + ".log");
        Child child = new Child(
                builder.redirectOutput(output.toFile())
                        .redirectError(log.toFile())
                        .start(),
                output,
                log);
        started.add(child);
        return child;
    }

    @Override
    public synchronized void close() {
        closed = true;
        started.forEach(Child::kill);
    }
}
