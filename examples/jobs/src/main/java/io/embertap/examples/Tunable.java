package io.embertap.examples;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.apache.spark.HashPartitioner;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.resource.ExecutorResourceRequests;
import org.apache.spark.resource.ResourceProfileBuilder;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.unsafe.Platform;
import scala.Tuple2;

/**
 * Jobs that are sound as code, and that settings can make slow or make fail. The arguments are the job's name and the
 * folder of tables that the job {@code prepare} writes. Each prints a digest of its result.
 */
public final class Tunable {
    private static final int SALES = 12_000_000;
    private static final long BATCH_ROWS = 200_000;
    private static final int CUSTOMERS = 100_000;

    private final SparkSession spark = SparkSession.builder().getOrCreate();
    private final JavaSparkContext context = JavaSparkContext.fromSparkContext(spark.sparkContext());
    private final String tables;

    private Tunable(String tables) {
        this.tables = tables;
        spark.udf().register("look_up", (UDF1<Long, Long>) Tunable::lookUp, DataTypes.LongType);
    }

    public static void main(String[] arguments) {
        Tunable jobs = new Tunable(arguments[1]);
        try {
            System.out.println("result=" + jobs.run(arguments[0]));
        } finally {
            jobs.spark.stop();
        }
    }

    private Object run(String job) {
        switch (job) {
            case "prepare":
                return prepare();
            case "rollup":
                return digest("SELECT region, count(DISTINCT n) FROM (SELECT id % 50 AS region, count(*) AS n"
                        + " FROM range(0, 3000000, 1, 4) GROUP BY id % 50, id % 300007) GROUP BY region");
            case "audit":
                return context.parallelize(Arrays.asList(1, 2, 3, 4))
                                .sample(false, 0.5, 1)
                                .collect() + " " + run("rollup");
            case "visits":
                return digest(spark.read()
                        .schema("id LONG, page INT, token STRING")
                        .csv(tables + "/visits")
                        .groupBy("page")
                        .count());
            case "enrich":
                return digest(
                        "SELECT look_up(customer), n FROM (SELECT id % 750000 AS customer, max(sha1(string(id))) AS n"
                                + " FROM range(0, 1500000, 1, 8) GROUP BY 1)");
            case "hot-key":
                return digest(
                        "SELECT /*+ MERGE(users) */ look_up(clicks.id + country), token FROM (SELECT id, IF(id % 10 = 0, id, 1)"
                                + " AS user, sha2(string(id), 256) AS token FROM range(0, 800000, 1, 16)) clicks"
                                + " JOIN (SELECT id AS user, id % 50 AS country FROM range(0, 800000, 1, 2)) users USING (user)");
            case "star-join":
                return digest(table("sales").join(table("customers"), "customer"));
            case "ranking":
                return digest(table("sales").selectExpr("*", "rank() OVER (PARTITION BY customer ORDER BY amount)"));
            case "index":
                return context.parallelize(Arrays.asList(1, 2, 3, 4), 4)
                        .map(part -> index(part, 6_000_000, 0))
                        .reduce(Long::sum);
            case "cache":
                return context.parallelize(Arrays.asList(1, 2), 2)
                        .map(part -> index(part, 2_000_000, 250))
                        .reduce(Long::sum);
            case "crawl":
                return digest("SELECT look_up(id) FROM range(0, 500000, 1, 1)");
            case "export":
                return table("visits-parquet").toJSON().collectAsList().stream()
                        .mapToLong(String::hashCode)
                        .sum();
            case "reports":
                return reports();
            case "wide-sort":
                return digest(spark.range(0, 4, 1, 1)
                        .selectExpr("id", "repeat(string(id), 20000000) AS text")
                        .sortWithinPartitions("text")
                        .selectExpr("spark_partition_id()", "length(text)", "monotonically_increasing_id() + id"));
            case "native":
                return context.parallelize(Arrays.asList(1), 1)
                        .map(Tunable::holdNative)
                        .reduce(Long::sum);
            case "profiled-index":
                return context.parallelize(Arrays.asList(1, 2), 2)
                        .withResources(new ResourceProfileBuilder()
                                .require(new ExecutorResourceRequests().cores(1).memory("512m"))
                                .build())
                        .map(part -> index(part, 6_000_000, 0))
                        .reduce(Long::sum);
            case "sessions":
                return sessions();
            default:
                throw new IllegalArgumentException("There is no job " + job);
        }
    }

    private long prepare() {
        spark.range(0, SALES, 1, 8)
                .selectExpr(
                        "id",
                        "pmod(hash(id), " + CUSTOMERS + ") AS customer",
                        "xxhash64(id) % 100000 AS amount",
                        "md5(string(id)) AS note")
                .write()
                .parquet(tables + "/sales");
        spark.range(0, CUSTOMERS, 1, 1)
                .selectExpr("id AS customer", "concat('name ', id) AS name")
                .write()
                .parquet(tables + "/customers");
        Dataset<Row> visits = spark.range(0, 1_000_000, 1, 4)
                .selectExpr("id", "int(id % 1000) AS page", "sha2(string(id), 256) AS token");
        visits.write().csv(tables + "/visits");
        visits.write().parquet(tables + "/visits-parquet");
        return SALES;
    }

    private String reports() {
        StringBuilder digests = new StringBuilder();
        for (int report = 0; report < 6; report++) {
            digests.append(digest(table("customers")
                    .groupBy(functions.expr("customer % " + (900 + report)))
                    .count()));
        }
        return digests.toString();
    }

    /** Stands for a native library, for long enough that the cluster's monitor sees it. */
    private static long holdNative(int part) throws InterruptedException {
        long bytes = 900L << 20;
        long address = Platform.allocateMemory(bytes);
        Platform.setMemory(address, (byte) part, bytes);
        Thread.sleep(12_000);
        long first = Platform.getLong(null, address);
        Platform.freeMemory(address);
        return first;
    }

    private long sessions() {
        return context.parallelize(Arrays.asList(0, 1, 2, 3, 4, 5, 6, 7), 8)
                .flatMapToPair(part -> LongStream.range(part * 1_000_000L, (part + 1) * 1_000_000L)
                        .mapToObj(id -> new Tuple2<>(id, new Tuple2<>(id * 31, "page " + id % 1000)))
                        .iterator())
                .partitionBy(new HashPartitioner(8))
                .map(visit -> visit._1() ^ visit._2()._1() ^ visit._2()._2().hashCode())
                .reduce(Long::sum);
    }

    private Dataset<Row> table(String name) {
        return spark.read().parquet(tables + "/" + name);
    }

    private Row digest(String query) {
        return digest(spark.sql(query));
    }

    private static Row digest(Dataset<Row> rows) {
        return rows.selectExpr("count(*)", "sum(hash(*))").first();
    }

    /** Holds a map of so many entries, and then looks up so many batches of rows in it. */
    private static long index(int part, int entries, int batches) {
        Map<Long, long[]> index = new HashMap<>();
        for (long key = 0; key < entries; key++) {
            index.put(key, new long[] {key * part});
        }
        long sum = index.size();
        for (long first = 0; first < batches * BATCH_ROWS; first += BATCH_ROWS) {
            List<long[]> rows = LongStream.range(first, first + BATCH_ROWS)
                    .mapToObj(row -> Arrays.copyOf(Objects.requireNonNull(index.get(row % entries)), 8))
                    .collect(Collectors.toList());
            sum += rows.stream().mapToLong(row -> row[0]).sum();
        }
        return sum;
    }

    /** Stands for a batched call to another service, which lets two cores keep eight task slots busy. */
    private static Long lookUp(Long id) throws InterruptedException {
        if (id % 199 == 0) {
            Thread.sleep(10);
        }
        return id;
    }
}
