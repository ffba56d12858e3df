package io.embertap.listener.threads;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.embertap.listener.support.RunningTasks;
import java.util.List;
import java.util.concurrent.Phaser;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.apache.spark.TaskContext;
import org.apache.spark.TaskContext$;
import org.junit.jupiter.api.Test;

class ThreadWatchTest {
    private final RunningTasks tasks = new RunningTasks();
    private final ThreadWatch watch = new ThreadWatch("1", 1000, tasks, sent -> {});

    @Test
    void samplesATaskOnlyWhileItStandsStill() {
        TaskContext task = TaskContext$.MODULE$.empty();
        tasks.started(task);
        assertThat(watch.look()).isEmpty();
        assertThat(watch.look()).singleElement().satisfies(sample -> {
            assertThat(sample.taskId).isEqualTo(task.taskAttemptId());
            assertThat(sample.cpuShare).isNotNull();
            assertThat(sample.deadlocked).isFalse();
        });

        task.taskMetrics().inputMetrics().incRecordsRead(1);
        assertThat(watch.look()).isEmpty();

        tasks.ended();
        assertThat(watch.look()).isEmpty();
    }

    @Test
    void reportsACycleOfLocksFromTheSecondLookOn() throws InterruptedException {
        ReentrantLock orders = new ReentrantLock();
        ReentrantLock stock = new ReentrantLock();
        Phaser bothHoldOne = new Phaser(2);
        List<Thread> cycle = List.of(
                new Thread(() -> lockBoth(orders, stock, bothHoldOne)),
                new Thread(() -> lockBoth(stock, orders, bothHoldOne)));
        cycle.forEach(Thread::start);
        try {
            await().until(() -> orders.hasQueuedThreads()
                    && stock.hasQueuedThreads()
                    && cycle.stream().allMatch(thread -> thread.getState() == Thread.State.WAITING));

            assertThat(watch.look()).isEmpty();
            assertThat(watch.look()).hasSize(2).allMatch(sample -> sample.deadlocked);
        } finally {
            for (Thread thread : cycle) {
                thread.interrupt();
                thread.join();
            }
        }
    }

    private static void lockBoth(Lock first, Lock second, Phaser bothHoldOne) {
        first.lock();
        try {
            bothHoldOne.arriveAndAwaitAdvance();
            second.lockInterruptibly();
            second.unlock();
        } catch (InterruptedException released) {
            Thread.currentThread().interrupt();
        } finally {
            first.unlock();
        }
    }
}
