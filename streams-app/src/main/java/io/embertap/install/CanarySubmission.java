package io.embertap.install;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.embertap.api.Json;
import io.embertap.driver.app.Platform;
import io.embertap.driver.config.ListenerKeys;
import io.embertap.finding.Words;
import io.embertap.startup.SetupException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Writes the submission of the canary as its platform takes it: a recipe, with the listener's jar as the job. */
public final class CanarySubmission {
    private static final String MAIN_CLASS = "io.embertap.EmbertapCanary";
    private static final String NAME = "embertap-canary";

    /** In cluster mode YARN gives the job's own jar this name, and then leaves it out of {@code --jars}. */
    private static final String JAR_ON_YARN = "__app__.jar";

    private final Recipe recipe;
    private final Platform platform;
    private final String jar;
    private final Map<String, String> settings;

    public CanarySubmission(Recipe recipe) {
        this.recipe = recipe;
        platform = recipe.request.platform();
        jar = Recipe.asUri(recipe.request.jar());
        settings = new LinkedHashMap<>(recipe.settings);
        if (mayRunOnYarn(platform)) {
            settings.computeIfPresent(Recipe.EXECUTOR_PATH, (key, path) -> path + ":" + JAR_ON_YARN);
        }
    }

    /** What the canary needs beside the checks, unless the user says otherwise. */
    public static Map<String, String> settingsOn(Platform platform) {
        Map<String, String> settings = new LinkedHashMap<>();
        if (platform.vendor != Platform.Vendor.APACHE) {
            settings.put(ListenerKeys.FORCE_CHECKS.key, "true");
        }
        if (mayRunOnYarn(platform)) {
            // A second attempt would only bury the verdict of the first.
            settings.put("spark.yarn.maxAppAttempts", "1");
        }
        return settings;
    }

    public String text() {
        Formats formats = new Formats(settings);
        return switch (platform) {
            case ONPREM, KUBERNETES ->
                "spark-submit --class " + MAIN_CLASS + " "
                        + formats.sparkSubmit().strip() + " " + Words.quoted(jar) + "\n";
            case SPARK_OPERATOR -> sparkApplication(formats);
            case EMR -> emrStep();
            case EMR_SERVERLESS -> emrJobDriver("sparkSubmit");
            case EMR_EKS -> emrJobDriver("sparkSubmitJobDriver");
            case GLUE ->
                formats.glueParameters()
                                .put("--job-language", "scala")
                                .put("--class", "Canary")
                                .toPrettyString()
                        + "\n";
            case DATAPROC, DATAPROC_GKE, DATAPROC_SERVERLESS -> "--class=" + MAIN_CLASS + " " + formats.gcloud();
            case DATABRICKS, DATABRICKS_AWS, DATABRICKS_AZURE -> InstallScript.of(recipe);
        };
    }

    /** Where it goes, and then what else the recipe's reader must know. */
    public List<String> notes() {
        List<String> notes = new ArrayList<>(recipe.notes);
        notes.set(0, instruction());
        return notes;
    }

    private String instruction() {
        return switch (platform) {
            case ONPREM ->
                "Run this. Give the master and the cluster's usual settings with --conf, unless they are in spark-defaults.conf.";
            case KUBERNETES ->
                "Copy the jar to that path in your Spark image, and run this. Give the master, the image and the cluster's usual settings with --conf.";
            case SPARK_OPERATOR ->
                "Copy the jar to that path in your Spark image, and merge this into a copy of one of your applications.";
            case EMR -> "Give this to `aws emr add-steps --steps`.";
            case EMR_SERVERLESS -> "Give this to `aws emr-serverless start-job-run --job-driver`.";
            case EMR_EKS -> "Give this to `aws emr-containers start-job-run --job-driver`.";
            case GLUE ->
                "Give these parameters to a Scala job whose script is: object Canary { def main(glue: Array[String]): Unit = "
                        + MAIN_CLASS + ".main(Array.empty[String]) }";
            case DATAPROC -> "Add these flags to `gcloud dataproc jobs submit spark`.";
            case DATAPROC_GKE ->
                "Copy the jar to that path in your Spark image, and add these flags to `gcloud dataproc jobs submit spark`.";
            case DATAPROC_SERVERLESS -> "Add these flags to `gcloud dataproc batches submit spark`.";
            case DATABRICKS, DATABRICKS_AWS, DATABRICKS_AZURE ->
                "Make this the init script of a job cluster that runs nothing else, since it forces the checks on. Give that job a JAR task of the"
                        + " listener's jar, with the main class " + MAIN_CLASS + ".";
        };
    }

    private String sparkApplication(Formats formats) {
        ObjectNode application = formats.sparkApplication(NAME);
        application
                .withObjectProperty("spec")
                .put("type", "Java")
                .put("mainClass", MAIN_CLASS)
                .put("mainApplicationFile", jar)
                .putObject("restartPolicy")
                .put("type", "Never");
        return Formats.yaml(application);
    }

    private String emrStep() {
        ObjectNode step =
                Json.object(Map.of()).put("Type", "Spark").put("Name", NAME).put("ActionOnFailure", "CONTINUE");
        arguments().forEach(step.putArray("Args")::add);
        step.withArrayProperty("Args").add(jar);
        return step.arrayNode().add(step).toPrettyString() + "\n";
    }

    private String emrJobDriver(String kind) {
        settings.forEach((key, value) -> {
            if (value.matches(".*[\\s\"'].*")) {
                throw new SetupException("the value of " + key + " has a space or a quote, which sparkSubmitParameters"
                        + " may not carry. Set it with --configuration-overrides.");
            }
        });
        ObjectNode driver = Json.object(Map.of());
        driver.putObject(kind).put("entryPoint", jar).put("sparkSubmitParameters", String.join(" ", arguments()));
        return driver.toPrettyString() + "\n";
    }

    private List<String> arguments() {
        List<String> arguments = new ArrayList<>(List.of("--class", MAIN_CLASS));
        settings.forEach((key, value) -> arguments.addAll(List.of("--conf", key + "=" + value)));
        return arguments;
    }

    private static boolean mayRunOnYarn(Platform platform) {
        return platform.nodes == Platform.Nodes.MACHINES && !platform.isDatabricks();
    }
}
