package io.embertap.listener.shuffle;

import io.embertap.listener.support.BoundedMap;
import io.embertap.listener.support.Key;
import io.embertap.protocol.Event;
import io.embertap.protocol.ShuffleRead;
import io.embertap.protocol.ShuffleWrite;
import java.util.Map;
import java.util.UUID;

/**
 * Hides the sums of a shuffle from whoever reads the topic, since the hash of a lone row can be searched for. The mask
 * is linear in sums and row counts, so what added up before still does. Its secret stays in the driver.
 */
public final class ShuffleMask {
    private final Map<Integer, long[]> byShuffle = new BoundedMap<>();
    private final String secret = UUID.randomUUID().toString();

    public void apply(Event event) {
        if (event instanceof ShuffleWrite) {
            ShuffleWrite write = (ShuffleWrite) event;
            mask(write.shuffleId, write.sums, write.rows);
            if (write.sumLayout != null && write.rowLayout != null) {
                write.sumLayout = masked(write.shuffleId, write.sumLayout, write.rowLayout);
            }
            if (write.innerSums != null && write.innerRows != null) {
                mask(write.shuffleId, write.innerSums, write.innerRows);
            }
            if (write.innerSumLayout != null && write.innerRowLayout != null) {
                write.innerSumLayout = masked(write.shuffleId, write.innerSumLayout, write.innerRowLayout);
            }
        } else if (event instanceof ShuffleRead) {
            ShuffleRead read = (ShuffleRead) event;
            read.sum = masked(read.shuffleId, read.sum, read.rows);
        }
    }

    private void mask(int shuffleId, long[] sums, long[] rows) {
        for (int cell = 0; cell < sums.length; cell++) {
            sums[cell] = masked(shuffleId, sums[cell], rows[cell]);
        }
    }

    private long masked(int shuffleId, long sum, long rows) {
        long[] factors = byShuffle.computeIfAbsent(shuffleId, id -> new long[] {
            new Key().add(secret).add(id).add("sum").number() | 1,
            new Key().add(secret).add(id).add("rows").number()
        });
        return factors[0] * sum + factors[1] * rows;
    }
}
