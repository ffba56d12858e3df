package io.embertap.protocol;

import java.nio.ByteBuffer;

/** Numbers of seven bits to a byte, the lowest first. Stored rows use it, so it must never change. */
public final class Varints {
    public static final int MAX_BYTES = 10;

    private Varints() {}

    /** Returns the next free position. */
    public static int write(long value, byte[] target, int position) {
        int end = position;
        long rest = value;
        while ((rest & ~0x7fL) != 0) {
            target[end++] = (byte) (rest | 0x80);
            rest >>>= 7;
        }
        target[end] = (byte) rest;
        return end + 1;
    }

    public static long read(ByteBuffer source) {
        long value = 0;
        for (int shift = 0; ; shift += 7) {
            byte next = source.get();
            value |= (next & 0x7fL) << shift;
            if (next >= 0) {
                return value;
            }
        }
    }
}
