package io.embertap.analysis;

import static org.assertj.core.api.Assertions.assertThat;

import io.embertap.analysis.store.MemoryStore;
import io.embertap.analysis.store.Store;
import io.embertap.analysis.store.Table;
import io.embertap.analysis.store.Transaction;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class HistoriesTest {
    private static final Table<long[]> TABLE = new Table<>("history", long[].class);
    private static final int LIMIT = 100;

    private final MemoryStore store = new MemoryStore();
    private final Histories<long[]> histories = new Histories<>(store, TABLE, seenAt -> seenAt[0], LIMIT, 1_000_000);
    private long now;

    @Test
    void aDailyJobOutlastsAnyNumberOfOneOffNames() {
        use("daily");
        use("daily");

        IntStream.range(0, 50 * LIMIT).forEach(name -> use("once" + name));

        assertThat(store.keys(TABLE, "")).hasSize(LIMIT).contains("daily");
    }

    @Test
    void amongRepeatedOnesTheLongestUnusedGoesAndANewcomerCanStay() {
        for (int name = 0; name < 3 * LIMIT; name++) {
            use("job" + name);
            use("in use");
            use("job" + name);
        }

        assertThat(store.keys(TABLE, ""))
                .hasSize(LIMIT)
                .contains("in use", "job299")
                .doesNotContain("job0");
    }

    @Test
    void thoseThatExpireMakeRoom() {
        for (int name = 0; name < LIMIT; name++) {
            use("old" + name);
            Transaction rows = new Transaction(store);
            histories.expireIfUnused(rows, "old" + name, now + 1_000_000);
            rows.commit();
        }

        IntStream.range(0, LIMIT).forEach(name -> use("new" + name));

        assertThat(store.keys(TABLE, "")).hasSize(LIMIT).allMatch(key -> key.startsWith("new"));
    }

    @Test
    void aHistoryOfFormatVersion1IsKeptAndItsRingIsDropped() {
        Table<String> ring = new Table<>("ring", String.class);
        store.write(List.of(
                new Store.Change(TABLE, "daily", new long[] {0, 7}),
                new Store.Change(ring, "0", "daily"),
                new Store.Change(new Table<>("admitted", Long.class), "", 1L)));

        use("daily");
        IntStream.range(0, 2 * LIMIT).forEach(name -> use("once" + name));

        assertThat(store.get(TABLE, "daily")).containsExactly(1, 7);
        assertThat(store.keys(ring, "")).isEmpty();
    }

    private void use(String key) {
        Transaction rows = new Transaction(store);
        histories.edit(rows, key, () -> new long[2], ++now)[0] = now;
        rows.commit();
    }
}
