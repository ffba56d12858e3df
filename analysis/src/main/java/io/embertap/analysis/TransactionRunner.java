package io.embertap.analysis;

import io.embertap.analysis.store.Store;
import io.embertap.analysis.store.Transaction;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Consumer;

/** Runs each step as a transaction, and publishes its outcome only once it is stored. */
public final class TransactionRunner {
    private final Store store;
    private final Consumer<Outcome> publisher;
    private final Consumer<RuntimeException> failures;

    /** A failure of a step that no record asked for goes to {@code failures}, which may throw it on. */
    public TransactionRunner(Store store, Consumer<Outcome> publisher, Consumer<RuntimeException> failures) {
        this.store = store;
        this.publisher = publisher;
        this.failures = failures;
    }

    Store store() {
        return store;
    }

    <T> T call(BiFunction<Transaction, Outcome, T> step) {
        Transaction rows = new Transaction(store);
        Outcome outcome = new Outcome();
        T result;
        try {
            result = step.apply(rows, outcome);
            rows.commit();
        } catch (RuntimeException fault) {
            store.forgetReadRows();
            throw fault;
        }
        publisher.accept(outcome);
        return result;
    }

    /** Runs a step so that a fault in one run's rules does not stop those of the others. */
    void attempt(BiConsumer<Transaction, Outcome> step) {
        try {
            call((rows, outcome) -> {
                step.accept(rows, outcome);
                return true;
            });
        } catch (RuntimeException fault) {
            failures.accept(fault);
        }
    }
}
