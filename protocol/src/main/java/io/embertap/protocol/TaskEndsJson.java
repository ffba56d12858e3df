package io.embertap.protocol;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.deser.std.PrimitiveArrayDeserializers;
import com.fasterxml.jackson.databind.jsontype.TypeSerializer;
import java.io.IOException;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** The JSON form of {@link TaskEnds}: for each column one number if all values are equal, else an array or a {@link PackedColumn}. */
final class TaskEndsJson {
    /** Fewer values stay readable, as packing them gains little. */
    private static final int PACKED_FROM = 32;

    private TaskEndsJson() {}

    static final class Writer extends JsonSerializer<TaskEnds> {
        @Override
        public void serializeWithType(
                TaskEnds tasks, JsonGenerator json, SerializerProvider provider, TypeSerializer type)
                throws IOException {
            serialize(tasks, json, provider);
        }

        @Override
        public void serialize(TaskEnds tasks, JsonGenerator json, SerializerProvider provider) throws IOException {
            json.writeStartObject();
            json.writeStringField("kind", "tasks");
            json.writeNumberField("count", tasks.count());
            provider.defaultSerializeField("executorIds", tasks.executorIds(), json);
            json.writeObjectFieldStart("columns");
            for (TaskColumn column : TaskColumn.ALL) {
                long[] values = tasks.column(column);
                if (values == null) {
                    continue;
                }
                json.writeFieldName(column.wireName);
                if ((tasks.isZero(column) && values.length > 0) || allEqual(values)) {
                    json.writeNumber(values[0]);
                } else if (values.length >= PACKED_FROM) {
                    PackedColumn.write(values, json);
                } else {
                    json.writeArray(values, 0, values.length);
                }
            }
            json.writeEndObject();
            json.writeEndObject();
        }

        private static boolean allEqual(long[] values) {
            for (long value : values) {
                if (value != values[0]) {
                    return false;
                }
            }
            return values.length > 0;
        }
    }

    static final class Reader extends JsonDeserializer<TaskEnds> {
        private static final JsonDeserializer<?> LONGS = PrimitiveArrayDeserializers.forType(long.class);

        @Override
        public TaskEnds deserialize(JsonParser json, DeserializationContext context) throws IOException {
            int count = -1;
            List<String> executorIds = Collections.emptyList();
            Map<TaskColumn, long[]> arrays = new EnumMap<>(TaskColumn.class);
            Map<TaskColumn, Long> constants = new EnumMap<>(TaskColumn.class);
            // Jackson has already read past the opening brace and the kind.
            for (JsonToken token = json.currentToken(); token == JsonToken.FIELD_NAME; token = json.nextToken()) {
                String field = json.currentName();
                JsonToken value = json.nextToken();
                if (field.equals("count")) {
                    count = json.getIntValue();
                } else if (field.equals("executorIds") && value == JsonToken.START_ARRAY) {
                    executorIds = Arrays.asList(context.readValue(json, String[].class));
                } else if (field.equals("columns") && value == JsonToken.START_OBJECT) {
                    readColumns(json, context, arrays, constants);
                } else {
                    json.skipChildren();
                }
            }
            // The context lasts as long as the batch is being read.
            Object earlier = context.getAttribute(Reader.class);
            long inBatch = (long) count + (earlier == null ? 0 : (Long) earlier);
            if (count < 0 || inBatch > TaskEnds.MAX_TASKS) {
                throw new InvalidBatchException(
                        "each tasks event needs a count, and a batch may have " + TaskEnds.MAX_TASKS + " tasks");
            }
            context.setAttribute(Reader.class, inBatch);
            TaskEnds tasks = new TaskEnds(count, executorIds);
            constants.forEach(tasks::fill);
            for (Map.Entry<TaskColumn, long[]> array : arrays.entrySet()) {
                if (array.getValue().length != count) {
                    throw new InvalidBatchException(
                            "column " + array.getKey().wireName + " does not hold " + count + " values");
                }
                tasks.setColumn(array.getKey(), array.getValue());
            }
            return tasks;
        }

        private static void readColumns(
                JsonParser json,
                DeserializationContext context,
                Map<TaskColumn, long[]> arrays,
                Map<TaskColumn, Long> constants)
                throws IOException {
            while (json.nextToken() == JsonToken.FIELD_NAME) {
                TaskColumn column = TaskColumn.named(json.currentName());
                JsonToken value = json.nextToken();
                if (column == null || value == JsonToken.VALUE_NULL) {
                    json.skipChildren();
                } else if (value == JsonToken.START_ARRAY) {
                    arrays.put(column, (long[]) LONGS.deserialize(json, context));
                } else if (value == JsonToken.START_OBJECT) {
                    arrays.put(column, PackedColumn.read(json));
                } else {
                    constants.put(column, json.getLongValue());
                }
            }
        }
    }
}
