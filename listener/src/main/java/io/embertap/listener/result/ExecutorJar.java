package io.embertap.listener.result;

import java.io.File;
import java.util.Objects;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkContext;

/** Tells whether executors can load our classes. A task that needed them and could not would fail. */
final class ExecutorJar {
    private static final String[] SHIPPING_SETTINGS = {
        "spark.jars", "spark.executor.extraClassPath", "spark.yarn.dist.jars", "spark.yarn.secondary.jars"
    };

    private ExecutorJar() {}

    static boolean isShipped(SparkContext context) {
        SparkConf conf = context.conf();
        if (context.isLocal()
                || conf.get("spark.shuffle.manager", "").trim().startsWith("io.embertap.")
                || conf.get("spark.plugins", "").contains("io.embertap.")) {
            return true;
        }
        File jar = jarOf(ExecutorJar.class);
        for (String setting : SHIPPING_SETTINGS) {
            for (String entry : conf.get(setting, "").split("[,:]", -1)) {
                if (new File(entry.trim()).getName().equals(jar.getName())) {
                    return true;
                }
            }
        }
        // A driver in a pod has its executors' image.
        return conf.contains("spark.kubernetes.submitInDriver")
                && Objects.equals(jar.getParent(), jarOf(SparkContext.class).getParent());
    }

    private static File jarOf(Class<?> type) {
        return new File(type.getProtectionDomain().getCodeSource().getLocation().getPath());
    }
}
