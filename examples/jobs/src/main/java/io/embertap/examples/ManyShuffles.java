package io.embertap.examples;

import java.lang.management.ManagementFactory;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.management.ObjectName;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.functions;

/** Runs many small queries with a shuffle each. After the first fifth and at the end, it prints what the driver holds. */
public final class ManyShuffles {
    private static final Pattern HISTOGRAM_LINE = Pattern.compile("(?m)^ *\\d+: +(\\d+) +(\\d+) +(\\S+)");

    private ManyShuffles() {}

    public static void main(String[] arguments) throws Exception {
        SparkSession spark = SparkSession.builder().getOrCreate();
        int shuffles = Integer.parseInt(arguments[0]);
        for (int shuffle = 1; shuffle <= shuffles; shuffle++) {
            spark.range(0, 4, 1, 1)
                    .repartition(2, functions.col("id"))
                    .sortWithinPartitions("id")
                    .collectAsList();
            if (shuffle == shuffles / 5 || shuffle == shuffles) {
                printLiveObjects();
            }
        }
        spark.stop();
    }

    private static void printLiveObjects() throws Exception {
        // Spark's cleaner acts on what a collection finds, and the next one frees what it let go.
        for (int pass = 0; pass < 3; pass++) {
            System.gc();
            Thread.sleep(3000);
        }
        Matcher line = HISTOGRAM_LINE.matcher(ManagementFactory.getPlatformMBeanServer()
                .invoke(
                        new ObjectName("com.sun.management:type=DiagnosticCommand"),
                        "gcClassHistogram",
                        new Object[] {null},
                        new String[] {String[].class.getName()})
                .toString());
        long ours = 0;
        long bytes = 0;
        while (line.find()) {
            ours += line.group(3).contains("io.embertap") ? Long.parseLong(line.group(1)) : 0;
            bytes += Long.parseLong(line.group(2));
        }
        System.out.println(ours + " objects of Embertap, " + bytes + " bytes in all");
    }
}
