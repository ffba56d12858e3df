package io.embertap.install;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.embertap.api.Json;
import io.embertap.driver.app.Platform;
import io.embertap.driver.config.Part;
import io.embertap.finding.Words;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.text.StringEscapeUtils;
import org.apache.commons.text.StringSubstitutor;

/** A script that puts the jar on a machine, and switches Embertap on only once the jar has proved whole. */
final class InstallScript {
    private InstallScript() {}

    static String whereItGoes(Platform platform) {
        return switch (platform.vendor) {
            case DATABRICKS -> Destination.of(platform).instruction();
            case EMR ->
                "Run this as the cluster's first step, with script-runner.jar and ActionOnFailure=CONTINUE."
                        + " As a bootstrap action it would come before Spark is installed.";
            case DATAPROC ->
                "Save this in Cloud Storage, and give it to `gcloud dataproc clusters create --initialization-actions`.";
            case APACHE, GLUE -> "Run this on every machine of the cluster, workers first, with SPARK_HOME set.";
        };
    }

    static String of(Recipe recipe) {
        Platform platform = recipe.request.platform();
        String settings = recipe.settings.entrySet().stream()
                .map(setting -> platform.isDatabricks() ? driverLine(setting) : defaultsCall(setting))
                .collect(Collectors.joining("\n"));
        Map<String, String> blanks = Map.of(
                "JAR", Words.quoted(recipe.request.jar()),
                "EXIT", mayFail(recipe) ? "1" : "0",
                "AS_ROOT", platform == Platform.EMR ? "((EUID == 0)) || exec sudo -n bash \"$0\"\n" : "",
                "SPARK_HOME", platform == Platform.ONPREM ? "${SPARK_HOME:-}" : "/usr/lib/spark",
                "SETTINGS", settings);
        return new StringSubstitutor(blanks, "@@", "@@")
                .setDisableSubstitutionInValues(true)
                .replace(template("check-jar.sh") + template(platform.isDatabricks() ? "databricks.sh" : "node.sh"));
    }

    /**
     * A failed init script takes its machine with it. That is right only where executors need the jar, and would die on
     * a machine that joined without.
     */
    private static boolean mayFail(Recipe recipe) {
        return recipe.request.platform() == Platform.ONPREM
                || recipe.request.platform() == Platform.EMR
                || recipe.settings.containsKey(Part.SHUFFLE_MANAGER.key)
                || recipe.request.plugin();
    }

    private static String driverLine(Map.Entry<String, String> setting) {
        return "  " + new String(Json.bytes(setting.getKey()), UTF_8) + " = "
                + new String(Json.bytes(setting.getValue()), UTF_8);
    }

    private static String defaultsCall(Map.Entry<String, String> setting) {
        String key = setting.getKey();
        String function = key.equals(Part.SHUFFLE_MANAGER.key)
                ? "shuffle_manager"
                : key.equals(Recipe.JARS) || Stream.of(Part.values()).anyMatch(part -> part.key.equals(key))
                        ? "append"
                        : "assign";
        // A properties file has Java's escapes.
        return "  " + function + " " + Words.quoted(key) + " "
                + Words.quoted(StringEscapeUtils.escapeJava(setting.getValue()).replace("\\\"", "\""));
    }

    private static String template(String name) {
        try (InputStream file = requireNonNull(InstallScript.class.getResourceAsStream(name))) {
            return new String(file.readAllBytes(), UTF_8).replace("\r\n", "\n");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
