package io.embertap.listener.shuffle;

import io.embertap.listener.support.WordHash;
import io.embertap.protocol.Hashes;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.apache.spark.unsafe.Platform;

/**
 * Counts and hashes the rows of a pickled list, of protocol 4 or 5. It follows the opcodes with a hash in place of each
 * object, so it builds nothing and runs nothing.
 *
 * <p>The hash leaves out what a healthy rerun may change: which objects are shared, the order inside containers, an
 * object's class, a float's last digits, and the contents of byte strings, which is how NumPy keeps its floats.
 */
final class PickleScanner {
    /** With these, a task holds at most 20 MB. */
    private static final int MAX_MEMO = 1 << 21;

    private static final int MAX_DEPTH = 1 << 17;

    /** Of a double's 52 bits of mantissa, 12 stay. */
    private static final int DROPPED_BITS = 40;

    /** About half a step, and irregular, so that neither round nor binary fractions lie on the edge between two. */
    private static final long ROUNDING = 0x82f3a5c6d1L;

    /** What is left of terms that cancel. */
    private static final double NEARLY_ZERO = 1e-6;

    private static final int MARK = '(';
    private static final int EMPTY_TUPLE = ')';
    private static final int STOP = '.';
    private static final int POP = '0';
    private static final int POP_MARK = '1';
    private static final int BINBYTES = 'B';
    private static final int SHORT_BINBYTES = 'C';
    private static final int BINFLOAT = 'G';
    private static final int BININT = 'J';
    private static final int BININT1 = 'K';
    private static final int BININT2 = 'M';
    private static final int NONE = 'N';
    private static final int REDUCE = 'R';
    private static final int BINUNICODE = 'X';
    private static final int EMPTY_LIST = ']';
    private static final int APPEND = 'a';
    private static final int BUILD = 'b';
    private static final int APPENDS = 'e';
    private static final int BINGET = 'h';
    private static final int LONG_BINGET = 'j';
    private static final int SETITEM = 's';
    private static final int TUPLE = 't';
    private static final int SETITEMS = 'u';
    private static final int EMPTY_DICT = '}';
    private static final int PROTO = 0x80;
    private static final int NEWOBJ = 0x81;
    private static final int TUPLE1 = 0x85;
    private static final int TUPLE2 = 0x86;
    private static final int TUPLE3 = 0x87;
    private static final int NEWTRUE = 0x88;
    private static final int NEWFALSE = 0x89;
    private static final int LONG1 = 0x8a;
    private static final int LONG4 = 0x8b;
    private static final int SHORT_BINUNICODE = 0x8c;
    private static final int EMPTY_SET = 0x8f;
    private static final int ADDITEMS = 0x90;
    private static final int FROZENSET = 0x91;
    private static final int NEWOBJ_EX = 0x92;
    private static final int STACK_GLOBAL = 0x93;
    private static final int MEMOIZE = 0x94;
    private static final int FRAME = 0x95;
    private static final int BYTEARRAY8 = 0x96;

    private static final long CONTAINER = Hashes.SEED;

    /** Of the latest list. */
    long rows;

    long sum;

    private final boolean grouped;

    // The stack: each object's hash, how many rows it stands for, and its place in the memo or -1.
    private long[] hashes = new long[64];
    private int[] sizes = new int[64];
    private int[] slots = new int[64];
    private int depth;

    private int[] marks = new int[16];
    private int marked;

    private long[] memo = new long[256];
    private int memoized;

    /** @param grouped whether each element is a key and the list of its values, each of which is a row */
    PickleScanner(boolean grouped) {
        this.grouped = grouped;
    }

    /** Returns false for anything but a whole pickled list that is within the limits. */
    boolean scan(byte[] pickle) {
        depth = 0;
        marked = 0;
        memoized = 0;
        rows = 0;
        try {
            ByteBuffer in = ByteBuffer.wrap(pickle).order(ByteOrder.LITTLE_ENDIAN);
            require((in.get() & 0xff) == PROTO && in.get() >= 4);
            int opcode = in.get() & 0xff;
            if (opcode == FRAME) {
                in.getLong();
                opcode = in.get() & 0xff;
            }
            require(opcode == EMPTY_LIST);
            for (; opcode != STOP; opcode = in.get() & 0xff) {
                follow(opcode, in);
            }
            sum = hashes[0] - CONTAINER;
            return depth == 1 && !in.hasRemaining();
        } catch (RuntimeException unreadable) {
            return false;
        }
    }

    private void follow(int opcode, ByteBuffer in) {
        switch (opcode) {
            case MEMOIZE:
                memoize();
                break;
            case BINGET:
                recall(in.get() & 0xff);
                break;
            case LONG_BINGET:
                recall(in.getInt());
                break;
            case MARK:
                mark();
                break;
            case EMPTY_LIST:
            case EMPTY_DICT:
            case EMPTY_SET:
            case EMPTY_TUPLE:
                push(CONTAINER, 0);
                break;
            case APPEND:
            case BUILD:
                fill(depth - 1);
                break;
            case SETITEM:
                fill(depth - 2);
                break;
            case APPENDS:
            case SETITEMS:
            case ADDITEMS:
                fill(marks[--marked]);
                break;
            case TUPLE1:
                gather(depth - 1);
                break;
            case TUPLE2:
            case STACK_GLOBAL:
                gather(depth - 2);
                break;
            case TUPLE3:
                gather(depth - 3);
                break;
            case TUPLE:
            case FROZENSET:
                gather(marks[--marked]);
                break;
            case REDUCE:
            case NEWOBJ:
                construct(depth - 2);
                break;
            case NEWOBJ_EX:
                construct(depth - 3);
                break;
            case POP:
                dropTo(depth - 1);
                break;
            case POP_MARK:
                dropTo(marks[--marked]);
                break;
            case FRAME:
                in.getLong();
                break;
            default:
                push(scalar(opcode, in), 1);
        }
    }

    private static long scalar(int opcode, ByteBuffer in) {
        switch (opcode) {
            case NONE:
                return ~CONTAINER;
            case NEWFALSE:
                return 0;
            case NEWTRUE:
                return 1;
            case BININT1:
                return in.get() & 0xff;
            case BININT2:
                return in.getShort() & 0xffff;
            case BININT:
                return in.getInt();
            case BINFLOAT:
                return rounded(Double.longBitsToDouble(Long.reverseBytes(in.getLong())));
            case LONG1:
            case SHORT_BINUNICODE:
                return contents(in, in.get() & 0xff);
            case LONG4:
            case BINUNICODE:
                return contents(in, in.getInt());
            case SHORT_BINBYTES:
                return skip(in, in.get() & 0xff);
            case BINBYTES:
                return skip(in, in.getInt());
            case BYTEARRAY8:
                return skip(in, in.getLong());
            default:
                throw new IllegalArgumentException();
        }
    }

    private static long rounded(double value) {
        return Math.abs(value) < NEARLY_ZERO ? 0 : (Double.doubleToLongBits(value) + ROUNDING) >> DROPPED_BITS;
    }

    private static long contents(ByteBuffer in, int length) {
        long start = (long) Platform.BYTE_ARRAY_OFFSET + in.arrayOffset() + in.position();
        // Skipping comes first, because it checks the bounds.
        skip(in, length);
        return WordHash.of(in.array(), start, length);
    }

    private static long skip(ByteBuffer in, long length) {
        require(length >= 0 && length <= in.remaining());
        in.position(in.position() + (int) length);
        return length;
    }

    /** Moves the objects from that depth on into the one below them. */
    private void fill(int from) {
        int target = from - 1;
        for (int element = from; element < depth; element++) {
            hashes[target] += Hashes.mix(hashes[element] + Hashes.SEED);
            sizes[target]++;
            if (target == 0) {
                rows += grouped ? sizes[element] : 1;
            }
        }
        // A container is memoized while it is still empty.
        if (slots[target] >= 0) {
            memo[slots[target]] = hashes[target];
        }
        dropTo(from);
    }

    /** Replaces the objects from that depth on with a tuple, which stands for as many rows as its last part. */
    private void gather(int from) {
        long hash = CONTAINER;
        for (int part = from; part < depth; part++) {
            hash += Hashes.mix(hashes[part] + Hashes.SEED);
        }
        int size = sizes[depth - 1];
        dropTo(from);
        push(hash, size);
    }

    /** A class that a worker defined is pickled with an id of that process, so only the arguments count. */
    private void construct(int callable) {
        hashes[callable] = 0;
        gather(callable);
    }

    private void push(long hash, int size) {
        if (depth == hashes.length) {
            require(depth < MAX_DEPTH);
            hashes = Arrays.copyOf(hashes, 2 * depth);
            sizes = Arrays.copyOf(sizes, 2 * depth);
            slots = Arrays.copyOf(slots, 2 * depth);
        }
        hashes[depth] = hash;
        sizes[depth] = size;
        slots[depth++] = -1;
    }

    private void dropTo(int remaining) {
        require(remaining > 0 && remaining <= depth);
        depth = remaining;
    }

    private void mark() {
        if (marked == marks.length) {
            require(marked < MAX_DEPTH);
            marks = Arrays.copyOf(marks, 2 * marked);
        }
        marks[marked++] = depth;
    }

    /** Nearly every object is memoized and few are recalled, so a full memo is no reason to give up yet. */
    private void memoize() {
        if (memoized == MAX_MEMO) {
            return;
        } else if (memoized == memo.length) {
            memo = Arrays.copyOf(memo, 2 * memoized);
        }
        slots[depth - 1] = memoized;
        memo[memoized++] = hashes[depth - 1];
    }

    private void recall(int slot) {
        require(slot < memoized);
        push(memo[slot], 1);
    }

    private static void require(boolean holds) {
        if (!holds) {
            throw new IllegalArgumentException();
        }
    }
}
