package io.embertap.examples;

import java.lang.reflect.InvocationTargetException;
import org.apache.spark.sql.SparkSession;

/** Calls the canary in a Spark that is already running, as a notebook does, and then goes on with a query of its own. */
public final class HostedCanary {
    private HostedCanary() {}

    public static void main(String[] arguments) throws ReflectiveOperationException {
        SparkSession spark = SparkSession.builder().getOrCreate();
        try {
            Class.forName("io.embertap.EmbertapCanary")
                    .getMethod("main", String[].class)
                    .invoke(null, (Object) arguments);
        } catch (InvocationTargetException failed) {
            System.out.println("the canary threw: " + failed.getCause());
        }
        Object groups = spark.sql("SELECT count(DISTINCT id % 7) FROM range(0, 100, 1, 2)")
                .collectAsList()
                .get(0)
                .get(0);
        System.out.println("groups afterwards: " + groups);
        spark.stop();
    }
}
