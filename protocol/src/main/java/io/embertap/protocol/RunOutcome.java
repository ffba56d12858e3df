package io.embertap.protocol;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;
import java.util.stream.Stream;

/** How a run ended. */
public enum RunOutcome {
    SUCCEEDED,
    FAILED,
    /** It was stopped from outside. */
    KILLED,
    /** Nothing shows how it ended, or only a newer producer knows the word. */
    UNKNOWN;

    /** A shell reports a signal as 128 and its number. These are SIGHUP, SIGINT and SIGTERM, and the code of a time limit. */
    public static RunOutcome ofExitCode(int code) {
        if (code == 0) {
            return SUCCEEDED;
        }
        return code == 129 || code == 130 || code == 143 || code == 124 ? KILLED : FAILED;
    }

    @JsonValue
    public String id() {
        return name().toLowerCase(Locale.ROOT);
    }

    @JsonCreator
    public static RunOutcome named(String id) {
        return Stream.of(values())
                .filter(outcome -> outcome.id().equals(id))
                .findFirst()
                .orElse(UNKNOWN);
    }
}
