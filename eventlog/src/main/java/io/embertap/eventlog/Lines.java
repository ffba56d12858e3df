package io.embertap.eventlog;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.InputStream;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/**
 * Splits UTF-8 bytes into lines. Each comes as a string with a character for each byte, which costs no decoding and lets
 * the JVM's fast string search run over it.
 */
final class Lines {
    static final int MAX_BYTES = 32 << 20;

    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final long ONES = 0x0101010101010101L;

    private final InputStream in;
    private byte[] buffer = new byte[1 << 18];
    private int start;
    private int searched;
    private int end;
    private boolean ended;

    /** How many lines were left out for their length. */
    int tooLong;

    private boolean skipping;

    /** Whether the stream ended in damage. */
    boolean damaged;

    Lines(InputStream in) {
        this.in = in;
    }

    /** Whether the text is in the next so many bytes. */
    boolean startsWithin(int bytes, String text) {
        while (!new String(buffer, start, end - start, ISO_8859_1).contains(text)) {
            int before = end - start;
            if (ended || before >= bytes) {
                return false;
            }
            while (!ended && end - start < Math.max(1, 2 * before)) {
                fill();
            }
        }
        return true;
    }

    /** Returns null at the end. */
    @Nullable
    String next() {
        int newline = findNewline();
        while (newline < 0 && !ended) {
            fill();
            newline = findNewline();
        }
        if (newline < 0 && start == end) {
            return null;
        }
        String line = skipping ? "" : new String(buffer, start, (newline < 0 ? end : newline) - start, ISO_8859_1);
        skipping = false;
        start = newline < 0 ? end : newline + 1;
        searched = start;
        return line;
    }

    /** Looks at eight bytes at a time. */
    private int findNewline() {
        for (; searched + Long.BYTES <= end; searched += Long.BYTES) {
            long word = (long) WORDS.get(buffer, searched);
            long zeros = zeroBytes(word ^ (ONES * '\n')) | zeroBytes(word ^ (ONES * '\r'));
            if (zeros != 0) {
                return searched + Long.numberOfTrailingZeros(zeros) / Byte.SIZE;
            }
        }
        for (; searched < end; searched++) {
            if (buffer[searched] == '\n' || buffer[searched] == '\r') {
                return searched;
            }
        }
        return -1;
    }

    /** Marks the first byte that is zero. */
    private static long zeroBytes(long word) {
        return (word - ONES) & ~word & (ONES << 7);
    }

    private void fill() {
        if (end == buffer.length) {
            if (end - start >= MAX_BYTES) {
                tooLong += skipping ? 0 : 1;
                skipping = true;
                start = end;
            }
            byte[] room = start == 0 ? new byte[2 * buffer.length] : buffer;
            System.arraycopy(buffer, start, room, 0, end - start);
            buffer = room;
            end -= start;
            searched -= start;
            start = 0;
        }
        try {
            int count = in.read(buffer, end, buffer.length - end);
            ended = count < 0;
            end += Math.max(0, count);
        } catch (IOException damage) {
            ended = true;
            damaged = true;
        }
    }
}
