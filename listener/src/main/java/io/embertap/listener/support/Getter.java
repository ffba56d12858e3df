package io.embertap.listener.support;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Calls a getter that is found by name. Getters that return a {@code Seq} have different signatures under Scala 2.12
 * and 2.13, so that a direct call links under only one of them; others are missing from older Spark versions.
 */
public final class Getter {
    private final @Nullable MethodHandle handle;

    private Getter(@Nullable MethodHandle handle) {
        this.handle = handle;
    }

    /** A getter that this Spark lacks gives null, or nothing to iterate over. */
    public static Getter of(Class<?> owner, String name) {
        try {
            return new Getter(MethodHandles.publicLookup()
                    .unreflect(owner.getMethod(name))
                    .asType(MethodType.methodType(Object.class, Object.class)));
        } catch (ReflectiveOperationException absent) {
            return new Getter(null);
        }
    }

    public @Nullable Object get(Object target) {
        try {
            return handle == null ? null : (Object) handle.invokeExact(target);
        } catch (RuntimeException | Error fault) {
            throw fault;
        } catch (Throwable checked) {
            throw new IllegalStateException(checked);
        }
    }

    /** Returns at most {@code limit} elements of the Scala collection that the getter returns. */
    public <T> List<T> list(Object target, Class<T> type, int limit) {
        List<T> elements = new ArrayList<>();
        Object collection = get(target);
        if (collection != null) {
            scala.collection.Iterator<?> each = ((scala.collection.Iterable<?>) collection).iterator();
            while (each.hasNext() && elements.size() < limit) {
                elements.add(type.cast(each.next()));
            }
        }
        return elements;
    }
}
