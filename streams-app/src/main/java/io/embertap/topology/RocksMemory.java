package io.embertap.topology;

import io.embertap.driver.config.Sizes;
import java.util.Map;
import org.apache.kafka.streams.state.RocksDBConfigSetter;
import org.rocksdb.BlockBasedTableConfig;
import org.rocksdb.Cache;
import org.rocksdb.CompressionType;
import org.rocksdb.LRUCache;
import org.rocksdb.Options;
import org.rocksdb.WriteBufferManager;

/** Gives all of a replica's stores one budget outside the heap. By default each partition's would take 100 MB. */
public final class RocksMemory implements RocksDBConfigSetter {
    private static final long BUDGET_BYTES = 256 * Sizes.MIB;
    private static final long WRITE_BUFFER_BYTES = 4 * Sizes.MIB;

    // These live as long as the process, since any store may use them.
    private static final Cache CACHE = new LRUCache(BUDGET_BYTES);
    private static final WriteBufferManager WRITE_BUFFERS = new WriteBufferManager(BUDGET_BYTES / 2, CACHE);

    @Override
    public void setConfig(String storeName, Options options, Map<String, Object> settings) {
        BlockBasedTableConfig table = (BlockBasedTableConfig) options.tableFormatConfig();
        options.setTableFormatConfig(table.setBlockCache(CACHE).setCacheIndexAndFilterBlocks(true))
                .setWriteBufferManager(WRITE_BUFFERS)
                .setWriteBufferSize(WRITE_BUFFER_BYTES)
                .setCompressionType(CompressionType.LZ4_COMPRESSION);
    }

    @Override
    public void close(String storeName, Options options) {}
}
