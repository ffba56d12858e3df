package io.embertap.examples;

import java.io.Serializable;
import java.util.Arrays;
import java.util.Collections;
import java.util.concurrent.Phaser;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaSparkContext;

/** One task that misbehaves as its argument says, or only seems to. */
public final class SlowTask {
    private static final Object ORDERS = new Object();
    private static final Object STOCK = new Object();

    private SlowTask() {}

    public static void main(String[] arguments) throws InterruptedException {
        String kind = arguments[0];
        try (JavaSparkContext spark = new JavaSparkContext(new SparkConf())) {
            if (kind.equals("driver-deadlock")) {
                deadlock();
            } else if (kind.equals("barrier")) {
                // More tasks than slots: Spark retries for minutes, and tells its listeners nothing.
                spark.parallelize(Collections.nCopies(64, 1), 64)
                        .rdd()
                        .barrier()
                        .mapPartitions(
                                new Unchanged(),
                                false,
                                spark.parallelize(Arrays.asList(1)).classTag())
                        .count();
            }
            spark.parallelize(Collections.nCopies(100_000, 1), 1).repartition(1).foreach(row -> {
                if (kind.equals("deadlock")) {
                    deadlock();
                }
                waitForDatabase(kind.equals("hung") ? 3_600_000 : 20);
            });
        }
    }

    private static void waitForDatabase(long millis) throws InterruptedException {
        Thread.sleep(millis);
    }

    private static void deadlock() {
        Phaser bothHoldOne = new Phaser(2);
        new Thread(() -> lockBoth(STOCK, ORDERS, bothHoldOne)).start();
        lockBoth(ORDERS, STOCK, bothHoldOne);
    }

    private static void lockBoth(Object first, Object second, Phaser bothHoldOne) {
        synchronized (first) {
            bothHoldOne.arriveAndAwaitAdvance();
            synchronized (second) {
                System.out.println("never reached");
            }
        }
    }

    private static final class Unchanged
            extends scala.runtime.AbstractFunction1<
                    scala.collection.Iterator<Integer>, scala.collection.Iterator<Integer>>
            implements Serializable {
        private static final long serialVersionUID = 1;

        @Override
        public scala.collection.Iterator<Integer> apply(scala.collection.Iterator<Integer> rows) {
            return rows;
        }
    }
}
