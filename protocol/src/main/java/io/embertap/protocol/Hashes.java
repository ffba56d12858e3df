package io.embertap.protocol;

/** The arithmetic that digests are made of. Results are compared across releases, so it must never change. */
public final class Hashes {
    /** Not zero, so that a zeroed row does not hash to nothing. */
    public static final long SEED = 0x656d626572746170L;

    private Hashes() {}

    /** SplitMix64's finaliser. */
    public static long mix(long value) {
        long mixed = (value ^ (value >>> 30)) * 0xbf58476d1ce4e5b9L;
        mixed = (mixed ^ (mixed >>> 27)) * 0x94d049bb133111ebL;
        return mixed ^ (mixed >>> 31);
    }

    /** A sum in which each value is weighted by its position, so that it changes when an amount moves. */
    public static long layout(long[] values) {
        long layout = 0;
        for (int position = 0; position < values.length; position++) {
            layout += values[position] * (mix(SEED + position) | 1);
        }
        return layout;
    }
}
