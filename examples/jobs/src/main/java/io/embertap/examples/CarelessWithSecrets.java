package io.embertap.examples;

import static org.apache.spark.sql.functions.col;

import org.apache.spark.sql.SparkSession;

/** Puts secrets wherever Spark will show them. The arguments are two passwords and an e-mail address. */
public final class CarelessWithSecrets {
    private CarelessWithSecrets() {}

    public static void main(String[] arguments) {
        String url = "jdbc:h2:mem:shop;USER=shop;PASSWORD=" + arguments[0];
        String loginPassword = arguments[1];
        String address = arguments[2];
        SparkSession spark = SparkSession.builder().getOrCreate();
        spark.conf().set("spark.sql.catalog.shop.url", url);

        spark.read()
                .format("jdbc")
                .option("driver", "org.h2.Driver")
                .option("url", url)
                .option("query", "SELECT 'nobody' AS EMAIL")
                .load()
                .where(col("EMAIL").equalTo(address))
                .collectAsList();

        String query = "SELECT count(*) FROM range(100) WHERE concat('user', id) = '" + address + "'";
        spark.sparkContext().setJobDescription(query);
        spark.sql(query).collectAsList();
        spark.sparkContext().setJobDescription("Load from " + url);
        failing(() -> spark.sql("SELECT assert_true(concat('user', id) = '" + address + "') FROM range(1)")
                .collectAsList());
        failing(() -> spark.range(0, 1, 1, 1).javaRDD().foreach(row -> {
            throw new IllegalStateException("cannot connect to " + url + " with password " + loginPassword);
        }));
        spark.stop();
    }

    private static void failing(Runnable job) {
        try {
            job.run();
        } catch (Exception expected) {
            System.out.println("A job failed, as planned");
        }
    }
}
