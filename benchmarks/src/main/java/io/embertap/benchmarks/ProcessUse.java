package io.embertap.benchmarks;

import io.embertap.harness.Children;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;

/** What a process has used so far, as Linux tells it. */
final class ProcessUse {
    private final Path directory;

    ProcessUse(Children.Child child) {
        directory = Path.of("/proc", String.valueOf(child.process().pid()));
    }

    double cpuSeconds() throws IOException {
        return cpuSecondsIn(directory);
    }

    double cpuSecondsOf(String threadName) throws IOException {
        try (DirectoryStream<Path> threads = Files.newDirectoryStream(directory.resolve("task"))) {
            for (Path thread : threads) {
                if (Files.readString(thread.resolve("comm")).strip().equals(threadName)) {
                    return cpuSecondsIn(thread);
                }
            }
        }
        throw new IOException("the process has no thread " + threadName);
    }

    String peakResident() throws IOException {
        return Files.readString(directory.resolve("status")).replaceFirst("(?s).*VmHWM:\\s*(\\d+ kB).*", "$1");
    }

    /** The user and system times are the 12th and 13th fields after the name, in hundredths of a second. */
    private static double cpuSecondsIn(Path processOrThread) throws IOException {
        String[] fields = Files.readString(processOrThread.resolve("stat"))
                .replaceFirst(".*\\) ", "")
                .split(" ", -1);
        return (Long.parseLong(fields[11]) + Long.parseLong(fields[12])) / 100.0;
    }
}
