package io.embertap.listener.canary;

import io.embertap.listener.canary.Outcome.Kind;
import io.embertap.listener.support.Reflect;
import java.util.concurrent.TimeoutException;
import org.apache.spark.Dependency;
import org.apache.spark.ShuffleDependency;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.rdd.RDD;
import org.apache.spark.rdd.ShuffledRDD;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import scala.Product2;
import scala.reflect.ClassTag;
import scala.reflect.ClassTag$;

/**
 * Shuffles a query's rows, with its own serializer and partitioner, in records that change between the check and Spark's
 * writer. The fault thus lies in the canary's data, and the shuffle manager needs no code that could damage a row.
 */
final class ShuffleTrial implements Trial {
    private static final String QUERY = "SELECT /*+ REPARTITION(2, a) */ 1 + 9 * id AS a FROM range(0, 2, 1, 2)";

    private final Runner runner;

    ShuffleTrial(Runner runner) {
        this.runner = runner;
    }

    @Override
    public void switchOn(SparkSession session) {
        runner.digestShuffles(true);
    }

    @Override
    public Outcome judge(SparkSession session, Observed healthy) throws TimeoutException {
        ReadVerdicts reads = new ReadVerdicts(healthy.events);
        String gaps = reads.gaps.isEmpty() ? "" : " Some went unchecked (" + String.join(", ", reads.gaps) + ").";
        if (reads.mismatched > 0) {
            return Kind.UNSAFE.because("It found " + reads.mismatched
                    + " reads damaged whose answers were right, so it would page falsely.");
        } else if (reads.verified == 0) {
            return Kind.NOT_WORKING.because("It verified no read." + gaps);
        }
        try {
            shuffleChangingRows(session);
        } catch (Exception | LinkageError fault) {
            return Kind.NOT_WORKING.because(
                    "No fault could be planted to show that it works: " + Errors.describe(fault));
        }
        return new ReadVerdicts(runner.observed().events).mismatched == 0
                ? Kind.NOT_WORKING.because("It missed a changed row.")
                : Kind.PASSED.because("It caught a changed row, and verified " + reads.verified + " reads." + gaps);
    }

    @SuppressWarnings("unchecked")
    private static void shuffleChangingRows(SparkSession session) {
        // An adaptive plan would run its shuffle before handing it over.
        session.conf().set("spark.sql.adaptive.enabled", "false");
        ShuffleDependency<Object, Object, Object> exchange = (ShuffleDependency<Object, Object, Object>)
                shuffleUnder(session.sql(QUERY).queryExecution().toRdd());
        JavaRDD<Product2<Object, Object>> records = exchange.rdd().toJavaRDD().map(ChangingRecord::new);
        ClassTag<Object> any = ClassTag$.MODULE$.AnyRef();
        new ShuffledRDD<>(records.rdd(), exchange.partitioner(), any, any, any)
                .setSerializer(exchange.serializer())
                .count();
    }

    private static Dependency<?> shuffleUnder(RDD<?> rdd) {
        Dependency<?> input =
                Reflect.list(rdd, "dependencies", Dependency.class).get(0);
        return input instanceof ShuffleDependency ? input : shuffleUnder(input.rdd());
    }

    /** Whoever looks at its row next sees another value. */
    private static final class ChangingRecord implements Product2<Object, Object> {
        private final Object key;
        private final UnsafeRow row;
        private int looks;

        ChangingRecord(Product2<Object, Object> record) {
            key = record._1();
            row = ((UnsafeRow) record._2()).copy();
        }

        @Override
        public Object _1() {
            return key;
        }

        @Override
        public Object _2() {
            UnsafeRow seen = row.copy();
            seen.setLong(0, row.getLong(0) + looks++);
            return seen;
        }

        @Override
        public boolean canEqual(Object other) {
            return other instanceof ChangingRecord;
        }
    }
}
