package io.embertap.protocol;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;

/** Batches with any value in every field of every kind of event, found by reflection so that none is forgotten. */
public final class RandomBatches {
    private static final String LETTERS = "az09 \"\\/\n\u0000é報😀{}[],:";

    private final Random random;

    public RandomBatches(long seed) {
        random = new Random(seed);
    }

    public Batch next() throws ReflectiveOperationException {
        List<Event> events = new ArrayList<>();
        for (JsonSubTypes.Type kind :
                Event.class.getAnnotation(JsonSubTypes.class).value()) {
            events.add((Event) value(kind.value()));
        }
        Collections.shuffle(events, random);
        RunKey run = RunKey.of("c" + text(), "a" + text(), random.nextBoolean() ? null : text(), number());
        return Batch.of(run, "p" + text(), random.nextLong() >>> 1, events);
    }

    private Object value(Type type) throws ReflectiveOperationException {
        if (type instanceof ParameterizedType generic) {
            return container(generic);
        }
        Class<?> plain = (Class<?>) type;
        if (plain.isArray()) {
            Object array = Array.newInstance(plain.getComponentType(), random.nextInt(4));
            for (int index = 0; index < Array.getLength(array); index++) {
                Array.set(array, index, value(plain.getComponentType()));
            }
            return array;
        }
        return switch (plain.getSimpleName()) {
            case "String" -> text();
            case "long", "Long" -> number();
            case "int", "Integer" -> (int) number();
            case "double", "Double" -> random.nextGaussian() * number();
            case "boolean", "Boolean" -> random.nextBoolean();
            case "ClusterManager" ->
                List.of(ClusterManager.values()).get(random.nextInt(ClusterManager.values().length));
            case "RunOutcome" -> List.of(RunOutcome.values()).get(random.nextInt(RunOutcome.values().length));
            case "TaskEnds" -> tasks();
            default -> object(plain);
        };
    }

    private Object container(ParameterizedType type) throws ReflectiveOperationException {
        Type[] arguments = type.getActualTypeArguments();
        Map<Object, Object> entries = new LinkedHashMap<>();
        for (int left = random.nextInt(3); left > 0; left--) {
            entries.put(value(arguments[0]), value(arguments[arguments.length - 1]));
        }
        if (type.getRawType() == Map.class) {
            return entries;
        }
        return type.getRawType() == Set.class ? new TreeSet<>(entries.keySet()) : new ArrayList<>(entries.keySet());
    }

    private Object object(Class<?> type) throws ReflectiveOperationException {
        Object object = type.getConstructor().newInstance();
        for (Field field : type.getFields()) {
            // Some keep their default, which is how a value is absent.
            if (!Modifier.isStatic(field.getModifiers()) && random.nextInt(5) > 0) {
                field.set(object, value(field.getGenericType()));
            }
        }
        return object;
    }

    /** Of sizes on both sides of that from which columns are packed, and with values of every width. */
    private TaskEnds tasks() {
        TaskEnds tasks = new TaskEnds(random.nextInt(130), List.of(text(), text()));
        for (TaskColumn column : TaskColumn.ALL) {
            long base = random.nextBoolean() ? random.nextInt(2) - 1 : random.nextLong() >>> random.nextInt(2, 64);
            long spread = random.nextInt(3) == 0 ? 0 : -1L >>> random.nextInt(2, 64);
            for (int task = 0; task < tasks.count(); task++) {
                tasks.set(column, task, base + (random.nextLong() & spread));
            }
        }
        for (int task = 0; task < tasks.count(); task++) {
            tasks.set(TaskColumn.RESULT_SIZE, task, task == 0 ? Long.MAX_VALUE : TaskEnds.UNKNOWN);
        }
        return tasks;
    }

    private long number() {
        return random.nextLong() >> random.nextInt(64);
    }

    private String text() {
        int[] letters = LETTERS.codePoints().toArray();
        int[] chosen = random.ints(random.nextInt(8), 0, letters.length)
                .map(index -> letters[index])
                .toArray();
        return new String(chosen, 0, chosen.length);
    }
}
