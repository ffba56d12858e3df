package io.embertap.install;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLGenerator;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import io.embertap.api.Json;
import io.embertap.finding.Words;
import io.embertap.startup.SetupException;
import java.io.UncheckedIOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Writes a recipe as its platform takes it. */
public final class Formats {
    private static final String DEFAULTS = "spark-defaults";

    private final Map<String, String> all;
    private final String jars;
    private final Map<String, String> withoutJars;

    Formats(Map<String, String> settings) {
        all = settings;
        jars = settings.getOrDefault(Recipe.JARS, "");
        withoutJars = new LinkedHashMap<>(settings);
        withoutJars.remove(Recipe.JARS);
    }

    public static String of(Recipe recipe) {
        if (recipe.request.script()) {
            return InstallScript.of(recipe);
        }
        Formats formats = new Formats(recipe.settings);
        return switch (recipe.request.platform()) {
            case ONPREM, KUBERNETES -> formats.sparkSubmit();
            case SPARK_OPERATOR -> yaml(formats.sparkApplication("your-application"));
            case EMR -> formats.emr();
            case EMR_SERVERLESS, EMR_EKS -> formats.emrOverrides();
            case GLUE -> formats.glueParameters().toPrettyString() + "\n";
            case DATAPROC, DATAPROC_GKE, DATAPROC_SERVERLESS -> formats.gcloud();
            case DATABRICKS, DATABRICKS_AWS, DATABRICKS_AZURE -> InstallScript.of(recipe);
        };
    }

    /** One line, so that it can be pasted or substituted alike. */
    String sparkSubmit() {
        return "--jars " + Words.quoted(jars)
                + assignments().map(each -> " --conf " + Words.quoted(each)).collect(Collectors.joining()) + "\n";
    }

    ObjectNode sparkApplication(String name) {
        ObjectNode application = Json.object(Map.of())
                .put("apiVersion", "sparkoperator.k8s.io/v1beta2")
                .put("kind", "SparkApplication");
        application.putObject("metadata").put("name", name);
        ObjectNode spec = application.putObject("spec");
        List.of(jars.split(",", -1)).forEach(spec.putObject("deps").putArray("jars")::add);
        spec.set("sparkConf", Json.object(withoutJars));
        return application;
    }

    static String yaml(ObjectNode application) {
        try {
            return YAMLMapper.builder()
                    .disable(YAMLGenerator.Feature.WRITE_DOC_START_MARKER, YAMLGenerator.Feature.SPLIT_LINES)
                    .build()
                    .writeValueAsString(application);
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** EMR on EC2 capitalises the keys that the other two EMRs want in lower case. */
    private String emr() {
        ObjectNode entry = Json.object(Map.of("Classification", DEFAULTS));
        entry.set("Properties", Json.object(all));
        return entry.arrayNode().add(entry).toPrettyString() + "\n";
    }

    private String emrOverrides() {
        ObjectNode overrides = Json.object(Map.of());
        overrides
                .putArray("applicationConfiguration")
                .addObject()
                .put("classification", DEFAULTS)
                .set("properties", Json.object(all));
        return overrides.toPrettyString() + "\n";
    }

    /** Glue takes each parameter once, so one value carries every setting. */
    ObjectNode glueParameters() {
        withoutJars.forEach((key, value) -> {
            if (value.contains(" ")) {
                throw new SetupException(
                        "the value of " + key + " has a space, which Glue's chained --conf cannot carry."
                                + " For Kafka's settings, name a file with spark.embertap.kafka.file and --extra-files.");
            }
        });
        return Json.object(Map.of("--extra-jars", jars))
                .put("--conf", assignments().collect(Collectors.joining(" --conf ")));
    }

    /** A value with a comma needs another delimiter, which gcloud takes between carets. */
    String gcloud() {
        String text = assignments().collect(Collectors.joining());
        String delimiter = text.contains(",") ? "#" : ",";
        for (int number = 0; text.contains(delimiter); number++) {
            delimiter = "#" + number + "|";
        }
        String properties = (delimiter.equals(",") ? "" : "^" + delimiter + "^")
                + assignments().collect(Collectors.joining(delimiter));
        return "--jars=" + Words.quoted(jars) + " --properties=" + Words.quoted(properties) + "\n";
    }

    private Stream<String> assignments() {
        return withoutJars.entrySet().stream().map(setting -> setting.getKey() + "=" + setting.getValue());
    }
}
