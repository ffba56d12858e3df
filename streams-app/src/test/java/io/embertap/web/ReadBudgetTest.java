package io.embertap.web;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.javalin.http.ServiceUnavailableResponse;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class ReadBudgetTest {
    private final ReadBudget budget = new ReadBudget(1);
    private final ExecutorService readers = Executors.newCachedThreadPool();
    private final CountDownLatch mayFinish = new CountDownLatch(1);
    private final AtomicInteger admitted = new AtomicInteger();
    private final AtomicInteger made = new AtomicInteger();

    @AfterEach
    void stop() {
        readers.shutdownNow();
    }

    @Test
    void thoseWhoWaitShareOneFreshAnswerAndOneMoreIsRefused() throws Exception {
        Future<byte[]> first = read();
        await().until(() -> made.get() == 1);
        List<Future<byte[]>> waiting =
                Stream.generate(this::read).limit(ReadBudget.MAX_READERS - 1).toList();
        await().until(() -> admitted.get() == ReadBudget.MAX_READERS);

        assertThatThrownBy(() -> budget.admit(() -> true)).isInstanceOf(ServiceUnavailableResponse.class);
        mayFinish.countDown();

        assertThat(first.get()).containsExactly(1);
        for (Future<byte[]> reader : waiting) {
            assertThat(reader.get()).containsExactly(2);
        }
        assertThat(read().get()).containsExactly(3);
    }

    @Test
    void aReaderDoesNotWaitLongForAnAnswerThatIsStuck() {
        Future<byte[]> stuck = read();
        await().until(() -> made.get() == 1);

        assertThatThrownBy(() -> read().get()).hasCauseInstanceOf(ServiceUnavailableResponse.class);
        assertThat(stuck).isNotDone();
    }

    private Future<byte[]> read() {
        return readers.submit(() -> budget.admit(() -> {
            admitted.incrementAndGet();
            return budget.make("page", () -> {
                byte[] answer = {(byte) made.incrementAndGet()};
                mayFinish.await();
                return answer;
            });
        }));
    }
}
