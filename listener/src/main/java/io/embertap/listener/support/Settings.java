package io.embertap.listener.support;

import io.embertap.driver.config.ListenerSettings;
import java.util.HashMap;
import java.util.Map;
import org.apache.spark.SparkConf;
import scala.Tuple2;

/** Reads our settings out of Spark's. */
public final class Settings {
    private Settings() {}

    public static ListenerSettings of(SparkConf conf) {
        Map<String, String> all = new HashMap<>();
        for (Tuple2<String, String> setting : conf.getAll()) {
            all.put(setting._1(), setting._2());
        }
        return new ListenerSettings(all);
    }
}
