package io.embertap.topology;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.embertap.integrity.MapAttempts;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiPredicate;
import java.util.function.Consumer;

/**
 * The decoded map digests of the shuffles that are being read. Every batch of reads needs all of a shuffle's, which can
 * be tens of megabytes. So the partitions share one budget, where each would have too little of its own.
 */
final class DigestCache implements AutoCloseable {
    /** Digests take up to twice their stored size in the heap. */
    private static final Cache<Key, Shuffle> SHUFFLES = Caffeine.newBuilder()
            .maximumWeight(Runtime.getRuntime().maxMemory() / 24)
            .weigher((Key key, Shuffle shuffle) -> shuffle.storedBytes)
            .expireAfterAccess(Duration.ofMinutes(5))
            .executor(Runnable::run)
            .build();

    private record Key(DigestCache partition, String prefix) {}

    private record Shuffle(Map<String, MapAttempts> maps, int storedBytes) {}

    /** The rows under a prefix, in the order of their keys. The scan gives them as stored, if they are not at hand. */
    Map<String, MapAttempts> get(String prefix, Consumer<BiPredicate<String, byte[]>> scan) {
        Shuffle shuffle = SHUFFLES.getIfPresent(new Key(this, prefix));
        if (shuffle == null) {
            Map<String, MapAttempts> maps = new LinkedHashMap<>();
            AtomicInteger bytes = new AtomicInteger(prefix.length());
            scan.accept((key, row) -> {
                maps.put(key, RowCodec.decode(row, MapAttempts.class));
                bytes.addAndGet(row.length);
                return true;
            });
            shuffle = new Shuffle(maps, bytes.get());
            SHUFFLES.put(new Key(this, prefix), shuffle);
        }
        return shuffle.maps;
    }

    void changed(String fullKey) {
        SHUFFLES.invalidate(new Key(this, fullKey.substring(0, fullKey.lastIndexOf('/') + 1)));
    }

    @Override
    public void close() {
        SHUFFLES.asMap().keySet().removeIf(key -> key.partition.equals(this));
    }
}
