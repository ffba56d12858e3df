package io.embertap.examples;

import java.util.UUID;
import org.apache.spark.JobArtifactSet;
import org.apache.spark.JobArtifactState;
import org.apache.spark.sql.SparkSession;
import scala.Option;

/** Writes a query twice with the class loader of a session of its own, as Spark Connect's server does. */
public final class IsolatedSession {
    private IsolatedSession() {}

    public static void main(String[] arguments) {
        SparkSession spark = SparkSession.builder().getOrCreate();
        JobArtifactSet.withActiveJobArtifactState(
                new JobArtifactState(UUID.randomUUID().toString(), Option.empty()), () -> {
                    String query = "/* write */ SELECT id % " + arguments[0] + " FROM range(100)";
                    Scripts.run(spark, query);
                    return Scripts.run(spark, query);
                });
        spark.stop();
    }
}
