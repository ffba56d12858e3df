package io.embertap.topology;

import io.embertap.analysis.store.Store;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.streams.KeyValue;
import org.apache.kafka.streams.state.KeyValueStore;

/** Reads and writes the analysis' tables in one Streams store. */
final class KeyValueTables extends KeyValueRows implements Store {
    private final KeyValueStore<String, byte[]> store;

    KeyValueTables(KeyValueStore<String, byte[]> store) {
        super(store);
        this.store = store;
    }

    @Override
    public void write(List<Change> changes) {
        // All rows are encoded before any is written, since encoding is what can fail.
        List<KeyValue<String, byte[]>> encoded = new ArrayList<>();
        for (Change change : changes) {
            Object row = change.row();
            encoded.add(KeyValue.pair(keyOf(change.table(), change.key()), row == null ? null : RowCodec.encode(row)));
        }
        encoded.forEach(row -> store.put(row.key, row.value));
    }
}
