package io.embertap.tuning.loop;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The id that {@code embertap run} gives a launch: digests of its program and of its own sizing, and a random part. */
public final class LaunchIds {
    private LaunchIds() {}

    public static String of(String program, Map<String, String> settings, String random) {
        return digest(program) + "." + digest(Knob.sizing(settings).toString()) + "." + random;
    }

    public static @Nullable String programOf(@Nullable String id) {
        return part(id, 0);
    }

    public static @Nullable String settingsOf(@Nullable String id) {
        return part(id, 1);
    }

    private static @Nullable String part(@Nullable String id, int index) {
        String[] parts = requireNonNullElse(id, "").split("\\.", -1);
        return parts.length == 3 ? parts[index] : null;
    }

    private static String digest(String text) {
        return UUID.nameUUIDFromBytes(text.getBytes(UTF_8)).toString().substring(0, 8);
    }
}
