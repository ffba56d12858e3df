package io.embertap.web;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.github.victools.jsonschema.generator.CustomDefinition;
import com.github.victools.jsonschema.generator.Option;
import com.github.victools.jsonschema.generator.OptionPreset;
import com.github.victools.jsonschema.generator.SchemaBuilder;
import com.github.victools.jsonschema.generator.SchemaGenerator;
import com.github.victools.jsonschema.generator.SchemaGeneratorConfigBuilder;
import com.github.victools.jsonschema.generator.SchemaVersion;
import com.github.victools.jsonschema.module.jackson.JacksonModule;
import com.github.victools.jsonschema.module.jackson.JacksonOption;
import io.embertap.api.GpuFigures;
import io.embertap.api.Json;
import io.embertap.api.TaskFigures;
import io.embertap.finding.Recommendation;
import io.embertap.page.PageFormat;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The API's description in OpenAPI 3.1, made from its routes and their records when it is first asked for. */
final class OpenApi {
    private static final Pattern IN_PATH = Pattern.compile("\\{(\\w+)}");
    private static final Map<String, String> INTEGER = Map.of("type", "integer");

    private static final byte[] JSON = Json.bytes(describe());

    record Refusal(String error) {}

    private OpenApi() {}

    static byte[] json() {
        return JSON;
    }

    private static ObjectNode describe() {
        SchemaBuilder schemas = generator().buildMultipleSchemaDefinitions();
        ObjectNode api = Json.object(Map.of("openapi", "3.1.0"));
        api.putObject("info")
                .put("title", "Embertap")
                .put("version", "1")
                .put(
                        "description",
                        "Times are milliseconds since 1970. An unknown value is absent. Fields may be added.");
        api.putArray("servers").addObject().put("url", "../..");
        api.putArray("security").add(Json.object(Map.of())).addObject().putArray("token");
        for (ApiRoute route : ApiRoute.values()) {
            ObjectNode get =
                    api.withObjectProperty("paths").putObject(route.path).putObject("get");
            get.put("operationId", PageFormat.word(route)).put("summary", route.summary);
            ArrayNode parameters = get.putArray("parameters");
            IN_PATH.matcher(route.path)
                    .results()
                    .forEach(name -> parameters
                            .addObject()
                            .put("name", name.group(1))
                            .put("in", "path")
                            .put("required", true)
                            .putObject("schema")
                            .put("type", "string"));
            route.parameters.forEach(parameter -> parameters
                    .addObject()
                    .put("name", parameter.name())
                    .put("in", "query")
                    .put("description", parameter.meaning())
                    .set("schema", Json.object(parameter.schema())));
            respond(get, "200", route.summary, route.contentType(), schemas.createSchemaReference(route.answer));
            respond(
                    get,
                    "default",
                    "Why it was refused. After a 503, try again",
                    Answers.JSON,
                    schemas.createSchemaReference(Refusal.class));
        }
        ObjectNode components = api.putObject("components");
        components.set("schemas", schemas.collectDefinitions("components/schemas"));
        components
                .putObject("securitySchemes")
                .putObject("token")
                .put("type", "http")
                .put("scheme", "bearer");
        return api;
    }

    private static void respond(
            ObjectNode operation, String status, String meaning, String contentType, ObjectNode schema) {
        operation
                .withObjectProperty("responses")
                .putObject(status)
                .put("description", meaning)
                .putObject("content")
                .putObject(contentType.replaceFirst(";.*", ""))
                .set("schema", schema);
    }

    private static SchemaGenerator generator() {
        SchemaGeneratorConfigBuilder config = new SchemaGeneratorConfigBuilder(
                        SchemaVersion.DRAFT_2020_12, OptionPreset.PLAIN_JSON)
                .with(
                        Option.DEFINITIONS_FOR_ALL_OBJECTS,
                        Option.MAP_VALUES_AS_ADDITIONAL_PROPERTIES,
                        Option.EXTRA_OPEN_API_FORMAT_VALUES)
                .without(Option.SCHEMA_VERSION_INDICATOR, Option.FLATTENED_ENUMS);
        config.forTypesInGeneral()
                .withCustomDefinitionProvider((type, context) -> byHand(type.getErasedType()))
                .withDefinitionNamingStrategy((key, context) ->
                        key.getType().getErasedType().getName().replaceAll(".*\\.|\\$", ""));
        config.forFields()
                .withRequiredCheck(field -> field.getDeclaredType().isPrimitive()
                        || (field.getRawMember().getDeclaringClass().isRecord()
                                && !field.getRawMember().getAnnotatedType().isAnnotationPresent(Nullable.class)))
                .withNullableCheck(field -> field.getRawMember().getDeclaringClass() == Recommendation.class
                        && field.getName().equals("current"));
        return new SchemaGenerator(config.with(
                        new JacksonModule(JacksonOption.IGNORE_TYPE_INFO_TRANSFORM, JacksonOption.SKIP_SUBTYPE_LOOKUP))
                .build());
    }

    /** The types whose JSON is not their fields. */
    private static @Nullable CustomDefinition byHand(Class<?> type) {
        Map<String, Object> schema;
        if (type.isEnum()) {
            schema = Map.of(
                    "type",
                    "string",
                    "enum",
                    Stream.of(type.getEnumConstants())
                            .map(constant -> PageFormat.word((Enum<?>) constant))
                            .toList());
        } else if (type == TaskFigures.class) {
            Map<String, Object> figures = new LinkedHashMap<>();
            TaskFigures.NAMES.forEach(name -> figures.put(name, INTEGER));
            schema = Map.of("type", "object", "properties", figures);
        } else if (type == GpuFigures.class) {
            schema = Map.of("type", "object", "additionalProperties", INTEGER);
        } else {
            return null;
        }
        return new CustomDefinition(Json.object(schema));
    }
}
