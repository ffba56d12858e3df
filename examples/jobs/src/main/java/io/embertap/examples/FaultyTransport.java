package io.embertap.examples;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.commons.io.IOUtils;
import org.apache.spark.SparkConf;
import org.apache.spark.TaskContext;
import org.apache.spark.io.CompressionCodec;

/**
 * Stands in for a transport that damages a SQL row and reports no error. As a codec that compresses nothing, it lies
 * below any shuffle manager. A job's local property names the fault, which strikes each task's first row: with {@code -once} after its name, only in the task's first attempt.
 */
public final class FaultyTransport implements CompressionCodec {
    static final String FAULT = "example.fault";

    private static final String ONCE = "-once";
    private static final Set<Long> STRUCK_TASKS = ConcurrentHashMap.newKeySet();

    public FaultyTransport(SparkConf conf) {}

    @Override
    public OutputStream compressedOutputStream(OutputStream out) {
        return out;
    }

    @Override
    public InputStream compressedInputStream(InputStream in) {
        TaskContext task = TaskContext.get();
        String fault = task == null ? null : task.getLocalProperty(FAULT);
        if (task == null || fault == null || !STRUCK_TASKS.add(task.taskAttemptId())) {
            return in;
        }
        if (fault.endsWith(ONCE) && task.attemptNumber() > 0) {
            return in;
        }
        try (InputStream block = in) {
            return new ByteArrayInputStream(damage(IOUtils.toByteArray(block), fault.replace(ONCE, "")));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** A block is a series of rows, each after its length. */
    private static byte[] damage(byte[] block, String fault) {
        int end = Integer.BYTES + ByteBuffer.wrap(block).getInt();
        switch (fault) {
            case "zero":
                Arrays.fill(block, Integer.BYTES, end, (byte) 0);
                return block;
            case "drop":
                return Arrays.copyOfRange(block, end, block.length);
            case "repeat":
                return ByteBuffer.allocate(end + block.length)
                        .put(block, 0, end)
                        .put(block)
                        .array();
            default:
                return block;
        }
    }
}
