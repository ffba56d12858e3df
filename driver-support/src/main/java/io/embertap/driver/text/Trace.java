package io.embertap.driver.text;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * An error's text, as Java, Python and Spark lay it out. Structure is known by its place there and never by its looks
 * alone, since a message may quote a value of any form.
 */
final class Trace {
    private static final String UNKNOWN = "(the message is not sent)";
    private static final int MAX_LINKS = 6;
    private static final int MAX_FRAMES = 4;
    private static final String CLASS = "((?:[a-z]\\w*\\.){1,12}[A-Z][\\w$]{0,200}";
    private static final String MESSAGE = ")(?:: (.*)|$)";
    private static final Pattern CAUSE = Pattern.compile(Traces.CAUSED_BY + CLASS + MESSAGE, Pattern.DOTALL);

    /** At the start, or where Spark's scheduler quotes a task. */
    private static final Pattern FIRST = Pattern.compile(
            "(?>Job aborted due to stage failure: .{0,600}?(?:executor [^\\s)]+\\)|[Ff]ailure reason|not serializable):\\s?)?"
                    + CLASS + "(?:Exception|Error|Throwable|OOM)" + MESSAGE,
            Pattern.DOTALL);

    private static final Pattern PYTHON_ERROR =
            Pattern.compile("((?:[\\w<>]+\\.){0,12}\\w{1,100}" + MESSAGE, Pattern.DOTALL);
    private static final Pattern SPARKS_CLASS =
            Pattern.compile("(?:org\\.apache\\.spark|pyspark|io\\.delta|com\\.databricks)\\..*|");
    private static final Pattern CONDITION =
            Pattern.compile("\\[((?:[A-Z0-9]*_){1,16}[A-Z0-9]+(?:\\.[A-Z0-9_]{1,80})?)] ?");

    /** Spark ends a message with it, and may then point into the query. */
    private static final Pattern SQLSTATE = Pattern.compile("(?m)SQLSTATE: ([0-9FHKPX][0-9A-Z]{4})(?:$|; line |;$)");

    private static final Pattern JVM_FRAME =
            Pattern.compile("\tat (?:[\\w.@-]*/){0,2}([\\p{L}\\w$.<>]+\\([\\p{L}\\w$. <>-]+(?::\\d+)?\\))");
    private static final Pattern PYTHON_FRAME = Pattern.compile("  File \"([^\"]+)\", line (\\d+)(?:, in (\\S+))?");
    private static final Pattern INSTALLED = Pattern.compile("/(?:site|dist)-packages/");
    private static final Pattern CALLED_FROM = Pattern.compile(
            "\\n== DataFrame ==\\n\"\\w+\" was called from\\n([^\\n'\"]{1,300}\\.(?:py|scala|java|kt):\\d+\\)?)");

    private final String text;
    private final List<Link> links = new ArrayList<>();
    private final StringBuilder prose = new StringBuilder();

    /** Innermost first. */
    private final List<String> frames = new ArrayList<>();

    /** Takes what {@link Traces} has shortened. */
    Trace(String text) {
        this.text = text;
        String previous = "";
        boolean python = false;
        int nextFrame = 0;
        for (String line : text.split("\n", -1)) {
            Matcher jvmFrame = JVM_FRAME.matcher(line);
            Matcher pythonFrame = PYTHON_FRAME.matcher(line);
            if (jvmFrame.lookingAt()) {
                frames.add(nextFrame++, jvmFrame.group(1));
            } else if (python && pythonFrame.matches()) {
                frames.add(
                        0,
                        Objects.toString(pythonFrame.group(3), "") + "(" + pythonFrame.group(1) + ":"
                                + pythonFrame.group(2) + ")");
                nextFrame++;
            } else if (!line.startsWith("\tat ")
                    && !line.startsWith(Traces.FRAMES)
                    && !(python && line.startsWith(" "))) {
                boolean cause = previous.startsWith("\t") && line.startsWith(Traces.CAUSED_BY);
                nextFrame = cause ? 0 : nextFrame;
                boolean opens =
                        links.isEmpty() || previous.endsWith(", message=") || previous.endsWith("failure reason:");
                read(line, python ? PYTHON_ERROR : cause ? CAUSE : opens ? FIRST : null);
                python = line.endsWith(Traces.TRACEBACK);
            }
            previous = line;
        }
        Matcher calledFrom = CALLED_FROM.matcher(text);
        if (calledFrom.find()) {
            frames.add(0, calledFrom.group(1));
        }
    }

    /** The messages, without their frames. */
    String prose() {
        return prose.toString();
    }

    /** A line for each exception, and the known causes. Every name that a message holds goes through the filter. */
    String structure(UnaryOperator<String> filter) {
        List<String> chain = links.stream()
                .map(link -> link.structure(filter))
                .filter(link -> !link.isEmpty())
                .distinct()
                .collect(Collectors.toList());
        if (chain.size() > MAX_LINKS) {
            chain.subList(1, chain.size() - MAX_LINKS + 1).clear();
        }
        String causes = String.join(", ", KnownCauses.in(text));
        String exceptions = String.join("\n" + Traces.CAUSED_BY, chain);
        if (exceptions.isEmpty()) {
            return causes.isEmpty() ? UNKNOWN : causes;
        }
        return causes.isEmpty() ? exceptions : exceptions + " (" + causes + ")";
    }

    /** An installed package counts only if no script of the job is in the trace. */
    List<String> usersFrames() {
        boolean scripts =
                frames.stream().anyMatch(frame -> !INSTALLED.matcher(frame).find());
        return frames.stream()
                .filter(frame -> !scripts || !INSTALLED.matcher(frame).find())
                .distinct()
                .limit(MAX_FRAMES)
                .collect(Collectors.toList());
    }

    private void read(String line, @Nullable Pattern opening) {
        prose.append(line.replace(Traces.TRACEBACK, "")).append(line.endsWith(Traces.TRACEBACK) ? "" : "\n");
        Matcher start = opening == null ? null : opening.matcher(line);
        if (start != null && start.matches()) {
            links.add(new Link(start.group(1), Objects.toString(start.group(2), "")));
        } else if (links.isEmpty()) {
            links.add(new Link("", line));
        } else {
            links.get(links.size() - 1).message.append('\n').append(line);
        }
    }

    /** One exception of a chain. Spark gives some of its own without their class. */
    private static final class Link {
        final String className;
        final StringBuilder message;

        Link(String className, String firstLine) {
            this.className = className;
            message = new StringBuilder(firstLine);
        }

        String structure(UnaryOperator<String> filter) {
            StringJoiner parts = new StringJoiner(" ");
            Matcher condition = CONDITION.matcher(message);
            boolean conditioned = SPARKS_CLASS.matcher(className).matches() && condition.lookingAt();
            if (conditioned) {
                parts.add("[" + condition.group(1) + "]");
            }
            String subject = conditioned ? condition.group(1) : className;
            ErrorNames.in(subject, message.substring(conditioned ? condition.end() : 0), filter)
                    .forEach(parts::add);
            String state = null;
            for (Matcher found = SQLSTATE.matcher(message); conditioned && found.find(); ) {
                state = found.group(1);
            }
            if (state != null) {
                parts.add("SQLSTATE: " + state);
            }
            return className + (className.isEmpty() || parts.length() == 0 ? "" : ": ") + parts;
        }
    }
}
