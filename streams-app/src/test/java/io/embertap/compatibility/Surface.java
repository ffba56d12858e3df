package io.embertap.compatibility;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.databind.JsonNode;
import io.embertap.analysis.AnalysisSettings;
import io.embertap.api.AppAdvice;
import io.embertap.api.AppSummary;
import io.embertap.api.GpuFigures;
import io.embertap.api.TaskFigures;
import io.embertap.cli.Main;
import io.embertap.config.ServiceKeys;
import io.embertap.cost.Account;
import io.embertap.driver.app.FindingType;
import io.embertap.driver.app.Platform;
import io.embertap.driver.config.ListenerKeys;
import io.embertap.driver.config.Part;
import io.embertap.driver.config.Setting;
import io.embertap.finding.Finding;
import io.embertap.protocol.Batch;
import io.embertap.protocol.Event;
import io.embertap.protocol.TaskColumn;
import io.embertap.protocol.TaskEnds;
import io.embertap.topology.Topics;
import io.embertap.tuning.Advisor;
import io.embertap.tuning.loop.WorkloadTuning;
import java.io.IOException;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Gathers the names that programs and stored data rely on, by what they belong to. */
final class Surface {
    private static final Pattern SERIES = Pattern.compile("(?m)^(embertap_\\w+)(.*) \\S+$");
    private static final Pattern LABEL = Pattern.compile("[{,](\\w+)=\"(?:[^\"\\\\]|\\\\.)*\"");

    /** Their keys are the user's or Spark's. */
    private static final Set<String> MAPS = Set.of("labels", "settings", "peakMemory", "holds", "needs");

    private final Map<String, Set<String>> names = new TreeMap<>();

    static Surface parse(String text) {
        Surface surface = new Surface();
        text.lines()
                .map(line -> line.split(": ", 2))
                .forEach(parts -> surface.add(parts[0], Stream.of(parts[1].split(" "))));
        return surface;
    }

    Surface add(String owner, Stream<String> some) {
        some.forEach(
                name -> names.computeIfAbsent(owner, first -> new TreeSet<>()).add(name));
        return this;
    }

    /** All that needs no running service. */
    Surface addDeclared() throws Exception {
        Main.commandLine()
                .getSubcommands()
                .forEach((name, command) -> add(
                        "command " + name,
                        command.getCommandSpec().options().stream().flatMap(option -> Stream.of(option.names()))));
        add("service setting", keys(ServiceKeys.ALL)).add("service setting", keys(AnalysisSettings.ALL));
        add("listener setting", keys(ListenerKeys.ALL));
        add("spark class", Stream.of(Part.values()).map(part -> part.className));
        add("platform", Stream.of(Platform.values()).map(Platform::id));
        add("finding type", FindingType.ids().stream());
        add("tuning rule", Advisor.RULES.stream().map(Map.Entry::getKey));
        add("topic", new Topics("embertap").all(1).stream().map(Topics.Spec::name));
        add("alert", matches("alert: (\\w+)", "prometheus/rules.yml"));
        add("chart value", matches("(?m)^(\\w+):", "helm/embertap/values.yaml"));
        // Totals are stored by position.
        add("task column", TaskColumn.ALL.stream().map(column -> column.wireName + "@" + column.slot()));
        for (JsonSubTypes.Type kind :
                Event.class.getAnnotation(JsonSubTypes.class).value()) {
            add("event kind", Stream.of(kind.name()));
            addFields("event " + kind.name(), kind.value() == TaskEnds.class ? Object.class : kind.value());
        }
        addFields("batch", Batch.class);
        addFields("record profiles", AppSummary.class);
        addFields("record findings", Finding.class);
        addFields("record costs", Account.class);
        addFields("record tuning", WorkloadTuning.class);
        addFields("record recommendations", AppAdvice.class);
        return this;
    }

    void addJson(String owner, JsonNode json) {
        json.properties().forEach(field -> {
            add(owner, Stream.of(field.getKey()));
            if (!MAPS.contains(field.getKey())) {
                addJson(owner + "." + field.getKey(), field.getValue());
            }
        });
        if (json.isArray()) {
            json.forEach(item -> addJson(owner, item));
        }
    }

    /** The golden state leaves many fields absent. Generated clients also rely on the operations' and schemas' names. */
    void addDescribed(JsonNode openApi) {
        openApi.path("paths").properties().forEach(route -> {
            JsonNode get = route.getValue().path("get");
            add("operation", Stream.of(get.path("operationId").asText() + "@" + route.getKey()));
            get.path("parameters").forEach(parameter -> {
                String name = parameter.path("name").asText();
                add("parameters " + route.getKey(), Stream.of(name));
                addSchema("parameters " + route.getKey() + " " + name, parameter.path("schema"));
            });
        });
        openApi.at("/components/schemas")
                .properties()
                .forEach(schema -> addSchema("schema " + schema.getKey(), schema.getValue()));
    }

    private void addSchema(String owner, JsonNode schema) {
        add(owner, schema.path("enum").valueStream().map(JsonNode::asText));
        schema.path("properties").properties().forEach(field -> {
            add(owner, Stream.of(field.getKey()));
            addSchema(owner + "." + field.getKey(), field.getValue());
        });
    }

    void addSeries(String scrape) {
        SERIES.matcher(scrape).results().forEach(series -> {
            add("metric", Stream.of(series.group(1)));
            add(
                    "labels " + series.group(1),
                    LABEL.matcher(series.group(2)).results().map(label -> label.group(1)));
        });
    }

    /** Each name with its owner, less those that the other has. */
    List<String> without(Surface other) {
        return names.entrySet().stream()
                .flatMap(owner -> owner.getValue().stream()
                        .filter(name -> !other.names
                                .getOrDefault(owner.getKey(), Set.of())
                                .contains(name))
                        .map(name -> owner.getKey() + ": " + name))
                .toList();
    }

    String text() {
        return names.entrySet().stream()
                .map(owner -> owner.getKey() + ": " + String.join(" ", owner.getValue()) + "\n")
                .collect(Collectors.joining());
    }

    private void addFields(String owner, Type type) {
        if (type instanceof ParameterizedType generic) {
            addFields(owner, generic.getRawType());
            Stream.of(generic.getActualTypeArguments()).forEach(argument -> addFields(owner, argument));
        } else if (type instanceof Class<?> plain && plain.isEnum()) {
            add(owner, Stream.of(plain.getEnumConstants()).map(String::valueOf));
        } else if (type instanceof Class<?> plain
                && plain.getName().startsWith("io.embertap.")
                && !Set.of(TaskFigures.class, GpuFigures.class).contains(plain)) {
            for (Field field : plain.getDeclaredFields()) {
                if ((field.getModifiers() & (Modifier.STATIC | Modifier.TRANSIENT)) == 0) {
                    JsonProperty stored = field.getAnnotation(JsonProperty.class);
                    String name = stored == null || stored.value().isEmpty() ? field.getName() : stored.value();
                    add(owner, Stream.of(name));
                    addFields(owner + "." + name, field.getGenericType());
                }
            }
        }
    }

    private static Stream<String> keys(Setting.Group group) {
        return group.members().stream().map(setting -> setting.key.substring(group.prefix.length()));
    }

    private static Stream<String> matches(String pattern, String projectFile) throws IOException {
        return Pattern.compile(pattern)
                .matcher(Files.readString(Path.of("..", projectFile)))
                .results()
                .map(match -> match.group(1));
    }
}
