package io.embertap.protocol;

import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Which memory ran out, or the sign that some may have. It is matched in the driver, since the text that shows it stays there. */
public enum MemoryFault {
    GPU,
    RESULT_SIZE,
    BROADCAST,
    CONTAINER,
    HEAP,
    /** What Spark lets tasks sort and aggregate in. That is off the heap if the app has memory there. */
    EXECUTION,
    /** The pool of a native engine, such as Comet or Gluten. */
    OFF_HEAP,
    DIRECT,
    /** The system refused an allocation. */
    NATIVE,
    PYTHON,
    /** A limit that no pool lifts, such as on threads, classes or the length of an array. */
    JVM_LIMIT,
    /** An executor's exit code for an OutOfMemoryError of any kind. */
    OOM_EXIT,
    /** A SIGTERM under YARN, where Spark has the JVM send itself one for an OutOfMemoryError. */
    TERMINATED,
    /** A SIGKILL. The kernel sends it for the container, and some platforms for a full heap. */
    KILLED,
    PYTHON_KILLED,
    DRIVER_HEAP,
    DRIVER_CONTAINER;

    public String id() {
        return name().toLowerCase(Locale.ROOT);
    }

    public static Optional<MemoryFault> named(@Nullable String name) {
        return Stream.of(values())
                .filter(fault -> fault.name().equalsIgnoreCase(name))
                .findFirst();
    }
}
