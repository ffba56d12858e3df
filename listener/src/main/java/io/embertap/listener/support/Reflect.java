package io.embertap.listener.support;

import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Reaches members by name, for classes that we do not compile against or that differ between versions. */
public final class Reflect {
    private Reflect() {}

    /** Calls a method without parameters, which must exist and give a value. */
    public static Object call(Object target, String name) {
        try {
            for (Class<?> type = target.getClass(); type != null; type = type.getSuperclass()) {
                for (Method method : type.getDeclaredMethods()) {
                    if (method.getName().equals(name) && method.getParameterCount() == 0) {
                        method.setAccessible(true);
                        return Objects.requireNonNull(method.invoke(target));
                    }
                }
            }
            return Objects.requireNonNull(target.getClass().getMethod(name).invoke(target));
        } catch (ReflectiveOperationException fault) {
            throw new IllegalStateException(name, fault);
        }
    }

    /** Returns null if the owner has no such field. Unlike its getter, reading a lazy value's field computes nothing. */
    public static @Nullable Object field(Class<?> owner, Object target, String name) {
        try {
            Field field = owner.getDeclaredField(name);
            field.setAccessible(true);
            return field.get(target);
        } catch (ReflectiveOperationException absent) {
            return null;
        }
    }

    /** Calls a method that returns a Scala collection. */
    public static <T> List<T> list(Object target, String name, Class<T> type) {
        List<T> elements = new ArrayList<>();
        scala.collection.Iterator<?> each = ((scala.collection.Iterable<?>) call(target, name)).iterator();
        while (each.hasNext()) {
            elements.add(type.cast(each.next()));
        }
        return elements;
    }
}
