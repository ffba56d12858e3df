package io.embertap.examples;

import java.io.FileInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.TaskContext;
import org.apache.spark.unsafe.Platform;

/** The ways in which a task of {@link Failing} fails. None throws the error by hand that it is to be known by. */
final class FailingTasks {
    private FailingTasks() {}

    static void fail(String way) throws Exception {
        switch (way) {
            case "executor_heap":
                fillHeap();
                break;
            case "off_heap":
                System.out.println(ByteBuffer.allocateDirect(Integer.MAX_VALUE).capacity());
                break;
            case "record_too_large":
                System.out.println(new byte[Integer.MAX_VALUE].length);
                break;
            case "disk_full":
                Files.write(Paths.get("/dev/full"), new byte[1]);
                break;
            case "access_denied":
                // Not even root may read this one.
                new FileInputStream("/proc/sys/vm/drop_caches").close();
                break;
            case "missing_class":
                Class.forName("com.shop.Absent");
                break;
            case "stack_overflow":
                System.out.println(depth(0));
                break;
            case "native_crash":
                Platform.putLong(null, 0, 1);
                break;
            case "process_killed":
                signalSelf("KILL");
                break;
            case "heartbeats_lost":
                signalSelf("STOP");
                break;
            default:
                price("Mary's card: No space left on device");
        }
    }

    static void fillHeap() {
        List<long[]> held = new ArrayList<>();
        while (held.size() < Integer.MAX_VALUE) {
            held.add(new long[8 << 20]);
        }
    }

    static void fillHeapOnce() {
        if (TaskContext.get().attemptNumber() == 0) {
            fillHeap();
        }
    }

    static void failOnce() {
        if (TaskContext.get().attemptNumber() == 0) {
            throw new IllegalStateException("not yet");
        }
    }

    private static void price(String text) {
        System.out.println(Integer.parseInt(text));
    }

    private static int depth(int level) {
        return level < 0 ? 0 : 1 + depth(level + 1);
    }

    private static void signalSelf(String signal) throws IOException, InterruptedException {
        // A JVM that stayed stopped would never act on the signal that ends it.
        new ProcessBuilder("sh", "-c", "kill -s " + signal + " $PPID; sleep 45; kill -s CONT $PPID")
                .start()
                .waitFor();
        Thread.sleep(60_000);
    }
}
