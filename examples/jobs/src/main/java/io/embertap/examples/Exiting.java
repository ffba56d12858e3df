package io.embertap.examples;

import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.Arrays;
import java.util.concurrent.Executors;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaSparkContext;

/** Does a little work, and then ends in the way that its argument names. */
public final class Exiting {
    private Exiting() {}

    @SuppressWarnings("FutureReturnValueIgnored")
    public static void main(String[] arguments) throws Exception {
        JavaSparkContext spark = new JavaSparkContext(new SparkConf());
        System.out.println(
                "counted " + spark.parallelize(Arrays.asList(1, 2), 1).count());
        switch (arguments[0]) {
            case "finally":
                try {
                    throw new IllegalStateException("too few rows");
                } finally {
                    spark.stop();
                }
            case "handler":
                Thread.currentThread().setUncaughtExceptionHandler((thread, thrown) -> {
                    System.out.println("handled " + thrown.getMessage());
                    System.exit(7);
                });
                throw new IllegalStateException("too few rows");
            case "late":
                spark.stop();
                Thread.sleep(25_000);
                throw new IllegalStateException("too few rows");
            case "first_attempt":
                if (spark.sc().applicationAttemptId().contains("1")) {
                    throw new IllegalStateException("Mary's first try");
                }
                break;
            case "exit":
                System.exit(0);
                break;
            case "wait":
                Thread.sleep(600_000);
                break;
            case "forgotten_pool":
                Executors.newFixedThreadPool(1).submit(() -> {});
                break;
            case "server":
                Executors.newSingleThreadExecutor()
                        .submit(() -> new ServerSocket(0, 1, InetAddress.getLoopbackAddress()).accept());
                break;
            case "stop":
                spark.stop();
                break;
            default:
        }
    }
}
