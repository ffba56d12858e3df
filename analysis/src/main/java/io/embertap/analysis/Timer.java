package io.embertap.analysis;

import io.embertap.analysis.store.Store;
import io.embertap.analysis.store.Table;
import io.embertap.analysis.store.Transaction;
import java.util.ArrayList;
import java.util.List;

/** Something to look at again later. Timers are rows, so they survive a restart, and finding the due ones is cheap. */
record Timer(long dueAt, Kind kind, String subject) {
    private static final Table<Timer> TABLE = new Table<>("timer", Timer.class);

    /** Keeps one tick short after a long pause. The rest wait for the next. */
    private static final int MAX_PER_TICK = 200;

    enum Kind {
        JUDGE_RUN,
        EXPIRE_RUN,
        EXPIRE_FINDING,
        EXPIRE_RESULT,
        FORGET_DEMAND,
        CHECK_DUE,
        EXPIRE_COSTS,
        EXPIRE_TUNING
    }

    void set(Transaction rows) {
        rows.put(TABLE, key(), this);
    }

    /** Removes the due timers and returns them, so that one whose step fails is not tried for ever. */
    static List<Timer> takeDue(Store store, long now) {
        List<Timer> due = new ArrayList<>();
        store.scan(TABLE, "", (key, timer) -> timer.dueAt <= now && due.add(timer) && due.size() < MAX_PER_TICK);
        store.write(due.stream()
                .map(timer -> new Store.Change(TABLE, timer.key(), null))
                .toList());
        return due;
    }

    private String key() {
        return Table.sortable(dueAt) + "/" + kind + "/" + subject;
    }
}
