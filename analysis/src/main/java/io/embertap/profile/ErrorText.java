package io.embertap.profile;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.embertap.protocol.Strings;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** An error as the driver sends it: its exceptions from the outside in, and then the user's frames from the inside out. */
public final class ErrorText {
    private static final String FRAME_START = "\nat ";
    private static final String CAUSED_BY = "\nCaused by: ";
    private static final int MAX_HEADLINE = 240;
    private static final Pattern FRAME = Pattern.compile("(?:([^(]*)\\()?(.+):([1-9]\\d{0,8})\\)?");
    private static final Pattern CALL_SITE = Pattern.compile("\\w+ at (\\S.*\\.(?:py|scala|java|kt)):([1-9]\\d{0,8})");
    private static final Pattern LIBRARY_FILE =
            Pattern.compile("\\w*(?:Future|Executor|Accessor\\w*)\\w*\\.(?:java|scala)");
    private static final Pattern CLASS = Pattern.compile("[\\w$]+(?:Exception|Error|OOM)\\b");
    private static final Pattern CONDITION = Pattern.compile("\\[[A-Z0-9]*_[A-Z0-9_.]+]");

    /** What Spark puts around a task's error, in text that is not masked. */
    private static final Pattern SCHEDULERS_WORDS =
            Pattern.compile("(?s)^.{0,600}?Lost task [^)]*\\)(?: \\([^)]*\\))?: |Driver stacktrace:.*");

    private final String exceptions;
    private final List<String> frames = new ArrayList<>();

    /** A place in the job's own code. */
    public record Location(String file, int line, @Nullable String function) {
        /** The place that names a stage or a query, if the name is one. */
        public static @Nullable Location ofCallSite(@Nullable String name) {
            Matcher site = CALL_SITE.matcher(requireNonNullElse(name, ""));
            return site.matches() && !LIBRARY_FILE.matcher(site.group(1)).matches()
                    ? new Location(site.group(1), Integer.parseInt(site.group(2)), null)
                    : null;
        }

        public String inWords() {
            return file + ":" + line + (function == null ? "" : ", in " + function);
        }
    }

    public ErrorText(@Nullable String error) {
        String rest = requireNonNullElse(error, "");
        for (int at = rest.lastIndexOf('\n'); rest.startsWith(FRAME_START, at); at = rest.lastIndexOf('\n')) {
            frames.add(0, rest.substring(at + FRAME_START.length()));
            rest = rest.substring(0, at);
        }
        exceptions = rest;
    }

    public @Nullable Location location() {
        return frames.stream()
                .map(FRAME::matcher)
                .filter(Matcher::matches)
                .findFirst()
                .map(frame -> new Location(
                        frame.group(2),
                        Integer.parseInt(frame.group(3)),
                        "".equals(frame.group(1)) ? null : frame.group(1)))
                .orElse(null);
    }

    /** The innermost exception, or else the innermost that names what it is about. Packages are left out. */
    public String headline() {
        List<String> chain = List.of(exceptions.split(CAUSED_BY, -1));
        String innermost = chain.get(chain.size() - 1);
        String telling = chain.stream()
                .filter(
                        link -> CONDITION.matcher(link).find()
                                && !link.matches(
                                        "(?s).*\\[(?:STREAM_FAILED|TASK_WRITE_FAILED|FAILED_EXECUTE_UDF|PYTHON_EXCEPTION|FOREACH_).*"))
                .reduce((outer, inner) -> inner)
                .orElse(innermost);
        return Strings.clip(
                SCHEDULERS_WORDS
                        .matcher(telling)
                        .replaceAll("")
                        .strip()
                        .replaceFirst("^(?:[a-z]\\w*\\.)+(?=[A-Z])", "")
                        .replaceAll("\\s+", " "),
                MAX_HEADLINE);
    }

    /** The same for errors of one cause, class and function, whatever their messages and line numbers. */
    public String signature(String cause) {
        Location place = location();
        String identity = String.join(
                "\n",
                cause,
                last(CLASS),
                last(CONDITION),
                place == null ? "" : place.file.substring(place.file.lastIndexOf('/') + 1) + place.function);
        return UUID.nameUUIDFromBytes(identity.getBytes(UTF_8)).toString().substring(0, 8);
    }

    private String last(Pattern token) {
        return token.matcher(exceptions).results().map(MatchResult::group).reduce("", (outer, inner) -> inner);
    }
}
