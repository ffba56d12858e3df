package io.embertap.driver.text;

import io.embertap.driver.app.SettingHints;
import io.embertap.protocol.Environment;
import io.embertap.protocol.Event;
import io.embertap.protocol.SqlStart;
import io.embertap.protocol.Text;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Cleans every text field of some events in place, as its {@link Text} says. */
public final class EventScrubber {
    private static final ClassValue<List<Slot>> SLOTS = new ClassValue<List<Slot>>() {
        @Override
        protected List<Slot> computeValue(Class<?> type) {
            return slotsOf(type);
        }
    };

    private final Scrubber scrubber;

    /** Stages and jobs repeat their names. It lasts for one batch, since the next may know more secrets. */
    private final Map<Text.Kind, Map<String, @Nullable String>> cleaned = new EnumMap<>(Text.Kind.class);

    private EventScrubber(Scrubber scrubber) {
        this.scrubber = scrubber;
    }

    public static void scrub(List<Event> events, Scrubber scrubber) {
        for (Event event : events) {
            if (event instanceof SqlStart) {
                ((SqlStart) event).settings.forEach(scrubber.credentials::learn);
            } else if (event instanceof Environment) {
                SettingHints.addTo((Environment) event);
            }
            EventCauses.match(event);
        }
        events.forEach(new EventScrubber(scrubber)::scrubFields);
    }

    private void scrubFields(Object owner) {
        try {
            for (Slot slot : SLOTS.get(owner.getClass())) {
                Object value = slot.field.get(owner);
                if (value != null && slot.kind != null) {
                    slot.field.set(owner, scrubbed(value, slot.kind));
                } else if (value instanceof Collection) {
                    ((Collection<?>) value).forEach(this::scrubFields);
                } else if (value != null) {
                    scrubFields(value);
                }
            }
        } catch (IllegalAccessException impossible) {
            throw new IllegalStateException("the fields of events are public", impossible);
        }
    }

    @SuppressWarnings("unchecked")
    private @Nullable Object scrubbed(Object value, Text.Kind kind) {
        if (kind == Text.Kind.SETTINGS) {
            return SettingsAllowList.filter((Map<String, String>) value, scrubber);
        } else if (value instanceof Map) {
            Map<String, String> texts = new TreeMap<>((Map<String, String>) value);
            texts.replaceAll((key, text) -> Objects.toString(scrub(kind, text), ""));
            return texts;
        } else if (value instanceof List) {
            return ((List<String>) value)
                    .stream()
                            .map(text -> scrub(kind, text))
                            .filter(Objects::nonNull)
                            .distinct()
                            .collect(Collectors.toList());
        }
        return scrub(kind, (String) value);
    }

    private @Nullable String scrub(Text.Kind kind, String text) {
        return cleaned.computeIfAbsent(kind, first -> new HashMap<>())
                .computeIfAbsent(text, first -> scrubber.scrub(kind, text));
    }

    /** The fields that need cleaning, or that hold objects whose fields may. An undeclared text fails the event. */
    private static List<Slot> slotsOf(Class<?> type) {
        List<Slot> slots = new ArrayList<>();
        for (Field field : type.getFields()) {
            if (Modifier.isStatic(field.getModifiers())) {
                continue;
            }
            Text text = field.getAnnotation(Text.class);
            List<Class<?>> held = classesIn(field.getGenericType());
            if (text == null && held.contains(String.class)) {
                throw new IllegalStateException(field + " does not declare its kind of text");
            } else if (text != null && text.value() != Text.Kind.ID) {
                slots.add(new Slot(field, text.value()));
            } else if (text == null
                    && held.stream().anyMatch(part -> part.getName().startsWith("io.embertap."))) {
                slots.add(new Slot(field, null));
            }
        }
        return slots;
    }

    private static List<Class<?>> classesIn(Type type) {
        if (type instanceof ParameterizedType) {
            return Stream.of(((ParameterizedType) type).getActualTypeArguments())
                    .flatMap(argument -> classesIn(argument).stream())
                    .collect(Collectors.toList());
        }
        Class<?> plain = (Class<?>) type;
        return plain.isArray() ? classesIn(plain.getComponentType()) : Collections.singletonList(plain);
    }

    private static final class Slot {
        final Field field;

        /** Null for a field that holds objects. */
        final Text.@Nullable Kind kind;

        Slot(Field field, Text.@Nullable Kind kind) {
            this.field = field;
            this.kind = kind;
        }
    }
}
