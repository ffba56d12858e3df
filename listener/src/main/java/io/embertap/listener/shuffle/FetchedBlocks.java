package io.embertap.listener.shuffle;

import io.embertap.listener.support.TappedIterator;
import io.embertap.protocol.CheckGap;
import java.lang.reflect.Field;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Set;
import org.apache.spark.shuffle.BlockStoreShuffleReader;
import org.apache.spark.shuffle.ShuffleReader;
import org.apache.spark.storage.ShuffleBlockBatchId;
import org.apache.spark.storage.ShuffleBlockId;
import org.jspecify.annotations.Nullable;
import scala.Tuple2;
import scala.Tuple3;

/**
 * Learns which map attempts a reader fetches, by watching the reader's own list of blocks go by. Asking the map output
 * tracker a second time could give other attempts, and so a false alarm.
 */
final class FetchedBlocks extends TappedIterator<Tuple2<?, ?>> {
    private static final @Nullable Field BLOCKS = blocksField();

    private final Set<Long> mapIds = new HashSet<>();

    private FetchedBlocks(scala.collection.Iterator<Tuple2<?, ?>> blocksByAddress) {
        super(blocksByAddress);
    }

    /** Returns null if this Spark's reader is built another way. */
    @SuppressWarnings("unchecked")
    static @Nullable FetchedBlocks tap(ShuffleReader<?, ?> reader) {
        if (BLOCKS == null || reader.getClass() != BlockStoreShuffleReader.class) {
            return null;
        }
        try {
            FetchedBlocks tap = new FetchedBlocks((scala.collection.Iterator<Tuple2<?, ?>>) BLOCKS.get(reader));
            BLOCKS.set(reader, tap);
            return tap;
        } catch (IllegalAccessException refused) {
            return null;
        }
    }

    @Override
    public boolean hasNext() {
        return noted(source.hasNext());
    }

    @Override
    public Tuple2<?, ?> next() {
        Tuple2<?, ?> addressAndBlocks = source.next();
        if (watching()) {
            try {
                note(addressAndBlocks);
            } catch (Throwable fault) {
                giveUp(CheckGap.CHECK_FAILED);
            }
        }
        return addressAndBlocks;
    }

    private void note(Tuple2<?, ?> addressAndBlocks) {
        scala.collection.Iterator<?> blocks = ((scala.collection.Iterable<?>) addressAndBlocks._2()).iterator();
        while (blocks.hasNext()) {
            Object block = ((Tuple3<?, ?, ?>) blocks.next())._1();
            if (block instanceof ShuffleBlockId) {
                mapIds.add(((ShuffleBlockId) block).mapId());
            } else if (block instanceof ShuffleBlockBatchId) {
                mapIds.add(((ShuffleBlockBatchId) block).mapId());
            } else {
                // A push-merged block does not say whose output it holds.
                giveUp(CheckGap.UNSUPPORTED);
                return;
            }
        }
    }

    long[] mapIdRanges() {
        long[] sorted = mapIds.stream().mapToLong(Long::longValue).sorted().toArray();
        long[] ranges = new long[2 * sorted.length];
        int length = 0;
        for (long mapId : sorted) {
            if (length == 0 || ranges[length - 1] != mapId) {
                ranges[length] = mapId;
                length += 2;
            }
            ranges[length - 1] = mapId + 1;
        }
        return Arrays.copyOf(ranges, length);
    }

    private static @Nullable Field blocksField() {
        try {
            Field field = BlockStoreShuffleReader.class.getDeclaredField("blocksByAddress");
            field.setAccessible(true);
            return field.getType() == scala.collection.Iterator.class ? field : null;
        } catch (NoSuchFieldException | RuntimeException absent) {
            return null;
        }
    }
}
