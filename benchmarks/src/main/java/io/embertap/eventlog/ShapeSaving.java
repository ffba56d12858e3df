package io.embertap.eventlog;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Measures what {@link LineShape} saves. It is in the reader's package, since the two ways to read are not public. */
public final class ShapeSaving {
    private ShapeSaving() {}

    /** The CPU seconds that a plain log's task ends would take more, if the JSON parser read them all. */
    public static double seconds(Path log, int rounds) throws IOException {
        List<String> lines;
        try (Stream<String> all = Files.lines(log, ISO_8859_1)) {
            lines = all.filter(line -> line.startsWith("{\"Event\":\"SparkListenerTaskEnd\""))
                    .toList();
        }
        ThreadMXBean threads = ManagementFactory.getThreadMXBean();
        long byShape = Long.MAX_VALUE;
        long byParser = Long.MAX_VALUE;
        for (int round = 0; round < rounds; round++) {
            TaskEndReader reader = new TaskEndReader();
            long start = threads.getCurrentThreadCpuTime();
            for (String line : lines) {
                reader.read(line);
            }
            long middle = threads.getCurrentThreadCpuTime();
            for (String line : lines) {
                TaskEndLine.parse(line);
            }
            byShape = Math.min(byShape, middle - start);
            byParser = Math.min(byParser, threads.getCurrentThreadCpuTime() - middle);
        }
        return (byParser - byShape) / 1e9;
    }
}
