package io.embertap.listener.result;

import java.io.File;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.spark.JobArtifactSet;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkContext;

/** Tells whether executors can load our classes. A task that needed them and could not would fail. */
final class ExecutorJar {
    private static final String CLASS_PATH = "spark.executor.extraClassPath";
    private static final String[] SHIPPING_SETTINGS = {"spark.jars", "spark.yarn.dist.jars", "spark.yarn.secondary.jars"
    };

    /** Before SPARK-51537, the tasks of a Connect session see the executor's class path and none of the app's jars. */
    private static final Pattern ISOLATES_SESSIONS = Pattern.compile("3\\.5\\.[0-5](?!\\d).*");

    private ExecutorJar() {}

    static boolean isShipped(SparkContext context) {
        SparkConf conf = context.conf();
        File jar = jarOf(ExecutorJar.class);
        if (ISOLATES_SESSIONS.matcher(context.version()).matches()
                && JobArtifactSet.getCurrentJobArtifactState().isDefined()) {
            return context.isLocal()
                    ? ExecutorJar.class.getClassLoader() == SparkContext.class.getClassLoader()
                    : isOnClassPath(conf, jar);
        }
        return context.isLocal()
                || conf.get("spark.shuffle.manager", "").trim().startsWith("io.embertap.")
                || conf.get("spark.plugins", "").contains("io.embertap.")
                || Stream.of(SHIPPING_SETTINGS).anyMatch(setting -> names(conf, setting, jar))
                || isOnClassPath(conf, jar);
    }

    private static boolean isOnClassPath(SparkConf conf, File jar) {
        // A driver in a pod has its executors' image.
        return names(conf, CLASS_PATH, jar)
                || (conf.contains("spark.kubernetes.submitInDriver")
                        && Objects.equals(
                                jar.getParent(), jarOf(SparkContext.class).getParent()));
    }

    private static boolean names(SparkConf conf, String setting, File jar) {
        return Stream.of(conf.get(setting, "").split("[,:]", -1))
                .anyMatch(entry -> new File(entry.trim()).getName().equals(jar.getName()));
    }

    private static File jarOf(Class<?> type) {
        return new File(type.getProtectionDomain().getCodeSource().getLocation().getPath());
    }
}
