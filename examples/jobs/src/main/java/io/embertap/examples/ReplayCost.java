package io.embertap.examples;

import com.sun.management.OperatingSystemMXBean;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.scheduler.ReplayListenerBus;

/**
 * Prints the CPU seconds that Spark's own replay of each uncompressed log takes, with no listener to feed. The arguments
 * are the number of rounds, of which the fastest counts, and the logs.
 */
public final class ReplayCost {
    private ReplayCost() {}

    public static void main(String[] arguments) throws IOException {
        OperatingSystemMXBean system = (OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean();
        List<String> logs = Arrays.asList(arguments).subList(1, arguments.length);
        long[] fastest = new long[logs.size()];
        Arrays.fill(fastest, Long.MAX_VALUE);
        for (int round = 0; round < Integer.parseInt(arguments[0]); round++) {
            for (int log = 0; log < logs.size(); log++) {
                long before = system.getProcessCpuTime();
                try (InputStream in = new BufferedInputStream(Files.newInputStream(Paths.get(logs.get(log))))) {
                    if (!new ReplayListenerBus().replay(in, logs.get(log), false, line -> true)) {
                        throw new IOException("Spark cannot read " + logs.get(log));
                    }
                }
                fastest[log] = Math.min(fastest[log], system.getProcessCpuTime() - before);
            }
        }
        Arrays.stream(fastest).forEach(nanos -> System.out.println(nanos / 1e9));
    }
}
