package io.embertap.topology;

import io.embertap.analysis.store.Rows;
import io.embertap.analysis.store.Table;
import java.util.function.BiPredicate;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.streams.KeyValue;
import org.apache.kafka.streams.state.KeyValueIterator;
import org.apache.kafka.streams.state.ReadOnlyKeyValueStore;
import org.jspecify.annotations.Nullable;

/** Reads the analysis' tables from one Streams store, whose keys are {@code table/key}. */
class KeyValueRows implements Rows {
    private final ReadOnlyKeyValueStore<String, byte[]> store;

    KeyValueRows(ReadOnlyKeyValueStore<String, byte[]> store) {
        this.store = store;
    }

    static String keyOf(Table<?> table, String key) {
        return table.name() + "/" + key;
    }

    @Override
    public <T> @Nullable T get(Table<T> table, String key) {
        byte[] row = stored(keyOf(table, key));
        return row == null ? null : RowCodec.decode(row, table.type());
    }

    @Override
    public <T> void scan(Table<T> table, String prefix, BiPredicate<String, T> visitor) {
        scanStored(table, prefix, (key, row) -> visitor.test(key, RowCodec.decode(row, table.type())));
    }

    final byte @Nullable [] stored(String fullKey) {
        return store.get(fullKey);
    }

    final void scanStored(Table<?> table, String prefix, BiPredicate<String, byte[]> visitor) {
        int keyStart = keyOf(table, "").length();
        try (KeyValueIterator<String, byte[]> rows = store.prefixScan(keyOf(table, prefix), new StringSerializer())) {
            boolean wanted = true;
            while (wanted && rows.hasNext()) {
                KeyValue<String, byte[]> row = rows.next();
                wanted = visitor.test(row.key.substring(keyStart), row.value);
            }
        }
    }
}
