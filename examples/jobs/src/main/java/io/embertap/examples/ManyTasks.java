package io.embertap.examples;

import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaSparkContext;

/**
 * Sums the numbers below its first argument, one task each, and reports what a listener could have cost it. With a
 * second argument, it stops only once that file exists.
 */
public final class ManyTasks {
    private ManyTasks() {}

    public static void main(String[] arguments) throws InterruptedException {
        JavaSparkContext spark = new JavaSparkContext(new SparkConf());
        int tasks = Integer.parseInt(arguments[0]);
        List<Long> numbers = LongStream.range(0, tasks).boxed().collect(Collectors.toList());
        System.out.println("sum=" + spark.parallelize(numbers, tasks).reduce(Long::sum));
        while (arguments.length > 1 && !Files.exists(Paths.get(arguments[1]))) {
            Thread.sleep(100);
        }

        long stopStarted = System.nanoTime();
        spark.stop();
        System.out.println("stopMs=" + TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - stopStarted));
        spark.sc()
                .listenerBus()
                .metrics()
                .metricRegistry()
                .getCounters()
                .forEach((name, counter) -> System.out.println(name + "=" + counter.getCount()));
    }
}
