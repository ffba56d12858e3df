package io.embertap.driver.app;

import io.embertap.driver.config.SparkSettings;
import io.embertap.protocol.AppInfo;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Where Spark runs. Events carry its {@link #id}, so that a service can show a platform that only a newer listener knows. */
public enum Platform {
    ONPREM(Vendor.APACHE, Nodes.MACHINES, 0.10),
    KUBERNETES(Vendor.APACHE, Nodes.PODS, 0.10),
    SPARK_OPERATOR(Vendor.APACHE, Nodes.PODS, 0.10),
    EMR(Vendor.EMR, Nodes.MACHINES, 0.30),
    EMR_SERVERLESS(Vendor.EMR, Nodes.SERVERLESS, 0.30),
    EMR_EKS(Vendor.EMR, Nodes.PODS, 0.30),
    GLUE(Vendor.GLUE, Nodes.MANAGED, 0.10),
    DATAPROC(Vendor.DATAPROC, Nodes.MACHINES, 0.20),
    DATAPROC_GKE(Vendor.DATAPROC, Nodes.PODS, 0.20),
    DATAPROC_SERVERLESS(Vendor.DATAPROC, Nodes.SERVERLESS, 0.20),
    DATABRICKS(Vendor.DATABRICKS, Nodes.MACHINES, 0.30),
    DATABRICKS_AWS(Vendor.DATABRICKS, Nodes.MACHINES, 0.35),
    DATABRICKS_AZURE(Vendor.DATABRICKS, Nodes.MACHINES, 0.30);

    /** Whose build of Spark it runs. */
    public enum Vendor {
        APACHE,
        EMR,
        GLUE,
        DATAPROC,
        DATABRICKS
    }

    /** What its executors run on. */
    public enum Nodes {
        /** The cluster's own machines, on which a script can install a jar. */
        MACHINES,
        PODS,
        /** Workers of a fixed type, which the platform provides for each job. */
        MANAGED,
        /** A container for each process, of the size that the app asks for. */
        SERVERLESS
    }

    public final Vendor vendor;
    public final Nodes nodes;

    /** The share of a node's memory that its system and the platform's daemons keep. */
    public final double reservedMemory;

    Platform(Vendor vendor, Nodes nodes, double reservedMemory) {
        this.vendor = vendor;
        this.nodes = nodes;
        this.reservedMemory = reservedMemory;
    }

    public String id() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    public boolean isDatabricks() {
        return vendor == Vendor.DATABRICKS;
    }

    public static Optional<Platform> named(String id) {
        return Stream.of(values())
                .filter(platform -> platform.id().equalsIgnoreCase(id))
                .findFirst();
    }

    /** Every id, for a message. */
    public static String ids() {
        return Stream.of(values()).map(Platform::id).collect(Collectors.joining(", "));
    }

    /** An unknown platform is treated as plain Spark. */
    public static Platform of(AppInfo app) {
        return named(app.platform).orElse(ONPREM);
    }

    /** Recognises the platform by the settings that it adds. */
    static Platform of(SparkSettings settings) {
        String master = settings.textOr("spark.master", "");
        boolean kubernetes = master.startsWith("k8s://");
        if (has(settings, "spark.databricks.clusterUsageTags.")) {
            return named("databricks-" + settings.textOr("spark.databricks.clusterUsageTags.cloudProvider", ""))
                    .orElse(DATABRICKS);
        } else if (has(settings, "spark.glue.")) {
            return GLUE;
        } else if (master.contains("emr-serverless")) {
            return EMR_SERVERLESS;
        } else if (has(settings, "spark.emr.") || has(settings, "spark.sql.emr.")) {
            return kubernetes ? EMR_EKS : EMR;
        } else if (master.equals("dataproc")) {
            return DATAPROC_SERVERLESS;
        } else if (has(settings, "spark.dataproc.")) {
            return kubernetes ? DATAPROC_GKE : DATAPROC;
        } else if (has(settings, "spark.kubernetes.driver.label.sparkoperator.k8s.io/")) {
            return SPARK_OPERATOR;
        }
        return kubernetes ? KUBERNETES : ONPREM;
    }

    private static boolean has(SparkSettings settings, String prefix) {
        return !settings.under(prefix).isEmpty();
    }
}
