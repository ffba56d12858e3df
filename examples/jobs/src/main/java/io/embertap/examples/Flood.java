package io.embertap.examples;

import java.util.Collections;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.scheduler.SparkListenerInterface;

/** Gives the listener as many task ends a second as its argument says, far more than Spark could, until it is killed. */
public final class Flood {
    private Flood() {}

    public static void main(String[] arguments) throws ReflectiveOperationException {
        JavaSparkContext spark = new JavaSparkContext(new SparkConf());
        Tape tape = new Tape();
        spark.sc().addSparkListener(tape);
        for (int job = 0; job < 20; job++) {
            spark.parallelize(Collections.emptyList(), 100).count();
        }
        spark.stop();
        SparkListenerInterface listener = Tape.listener("io.embertap.EmbertapListener", spark.getConf());
        System.out.println("flooding");
        while (true) {
            tape.play(listener, Integer.parseInt(arguments[0]));
        }
    }
}
