package io.embertap.install;

import io.embertap.driver.app.Platform;

/**
 * Where a platform expects the jar, and where its set-up goes.
 *
 * @param defaultJar empty where it is the jar of this installation
 */
public record Destination(String defaultJar, String instruction) {
    static final String IN_IMAGE = "local:///opt/spark/jars/embertap-listener.jar";

    private static final String IN_S3 = "s3://YOUR-BUCKET/embertap-listener.jar";
    private static final String IN_GCS = "gs://YOUR-BUCKET/embertap-listener.jar";
    private static final String IN_VOLUME = "/Volumes/YOUR-CATALOG/default/embertap/embertap-listener.jar";

    public static Destination of(Platform platform) {
        return switch (platform) {
            case ONPREM -> new Destination("", "Put these arguments in front of your job in spark-submit.");
            case KUBERNETES ->
                new Destination(
                        IN_IMAGE,
                        "Copy the jar to that path in your Spark image, and put these arguments in front of your job in"
                                + " spark-submit.");
            case SPARK_OPERATOR ->
                new Destination(
                        IN_IMAGE,
                        "Copy the jar to that path in your Spark image, and merge this into the application.");
            case EMR ->
                new Destination(
                        IN_S3,
                        "Give this to `aws emr create-cluster --configurations`. A step with --jars of its own must then list the"
                                + " jar too, or it fails. --install-script has no such catch.");
            case EMR_SERVERLESS ->
                new Destination(IN_S3, "Give this to `aws emr-serverless start-job-run --configuration-overrides`.");
            case EMR_EKS ->
                new Destination(IN_S3, "Give this to `aws emr-containers start-job-run --configuration-overrides`.");
            case GLUE ->
                new Destination(
                        IN_S3, "Add these to the job's parameters, or to `aws glue start-job-run --arguments`.");
            case DATAPROC -> new Destination(IN_GCS, "Add these flags to `gcloud dataproc jobs submit`.");
            case DATAPROC_GKE ->
                new Destination(
                        IN_IMAGE,
                        "Copy the jar to that path in your Spark image, readable by user 1099, and add these flags to `gcloud"
                                + " dataproc jobs submit`.");
            case DATAPROC_SERVERLESS -> new Destination(IN_GCS, "Add these flags to `gcloud dataproc batches submit`.");
            case DATABRICKS, DATABRICKS_AWS, DATABRICKS_AZURE ->
                new Destination(
                        IN_VOLUME,
                        "Save this in the same volume as the jar, with LF line ends, and add it"
                                + " to the cluster's init scripts. Standard access mode needs it on the allowlist.");
        };
    }
}
