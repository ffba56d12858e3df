package io.embertap.listener;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class InboxTest {
    private final Inbox inbox = new Inbox();
    private final List<Integer> done = new ArrayList<>();

    @Test
    void aStepRunsOnItsOwnThread() {
        CompletableFuture<String> thread = new CompletableFuture<>();
        inbox.start();

        inbox.add(() -> thread.complete(Thread.currentThread().getName()));

        assertThat(thread).succeedsWithin(Duration.ofMinutes(1)).isEqualTo("embertap-reader");
        inbox.close();
    }

    @Test
    void aFloodKeepsItsOrderAndIsAllDoneWhenTheLastStepReturns() {
        inbox.start();

        IntStream.range(0, 500_000).forEach(this::add);
        inbox.close();
        add(500_000);

        assertThat(done).hasSize(500_001).isSorted();
    }

    @Test
    void withNoReaderFewStepsWait() {
        IntStream.range(0, 10_000).forEach(this::add);

        assertThat(done).hasSize(8000).isSorted();
    }

    private void add(int number) {
        inbox.add(() -> done.add(number));
    }
}
