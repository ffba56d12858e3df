package io.embertap.protocol.app;

import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;

/** Recognises the platform by the settings that it adds. */
public final class Platforms {
    public static final List<String> ALL = Collections.unmodifiableList(Arrays.asList(
            "onprem",
            "kubernetes",
            "spark-operator",
            "emr",
            "emr-serverless",
            "emr-eks",
            "glue",
            "dataproc",
            "dataproc-gke",
            "dataproc-serverless",
            "databricks",
            "databricks-aws",
            "databricks-azure"));

    public static final String RAPIDS_PLUGIN = "com.nvidia.spark.SQLPlugin";

    private Platforms() {}

    static String of(SparkSettings settings) {
        String master = settings.textOr("spark.master", "");
        boolean kubernetes = master.startsWith("k8s://");
        if (has(settings, "spark.databricks.clusterUsageTags.")) {
            String cloud = settings.textOr("spark.databricks.clusterUsageTags.cloudProvider", "")
                    .toLowerCase(Locale.ROOT);
            return cloud.equals("aws") || cloud.equals("azure") ? "databricks-" + cloud : "databricks";
        } else if (has(settings, "spark.glue.")) {
            return "glue";
        } else if (master.contains("emr-serverless")) {
            return "emr-serverless";
        } else if (has(settings, "spark.emr.") || has(settings, "spark.sql.emr.")) {
            return kubernetes ? "emr-eks" : "emr";
        } else if (master.equals("dataproc")) {
            return "dataproc-serverless";
        } else if (has(settings, "spark.dataproc.")) {
            return kubernetes ? "dataproc-gke" : "dataproc";
        } else if (has(settings, "spark.kubernetes.driver.label.sparkoperator.k8s.io/")) {
            return "spark-operator";
        }
        return kubernetes ? "kubernetes" : "onprem";
    }

    public static boolean loadsRapids(SparkSettings settings) {
        return settings.textOr("spark.plugins", "").contains(RAPIDS_PLUGIN);
    }

    public static boolean runsRapids(SparkSettings settings) {
        return loadsRapids(settings) && settings.flag("spark.rapids.sql.enabled", true);
    }

    private static boolean has(SparkSettings settings, String prefix) {
        return !settings.under(prefix).isEmpty();
    }
}
