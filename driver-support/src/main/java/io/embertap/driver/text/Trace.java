package io.embertap.driver.text;

import io.embertap.driver.cause.Causes;
import io.embertap.driver.cause.FailureCause;
import io.embertap.driver.cause.Thrown;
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
    private static final String ABORTED = "Job aborted due to stage failure: ";
    private static final String CLASS = "((?:[a-z]\\w*\\.){1,12}[A-Z][\\w$]{0,200}";
    private static final String MESSAGE = ")(?:: (.*)|$)";
    private static final Pattern CAUSE = Pattern.compile(Traces.CAUSED_BY + CLASS + MESSAGE, Pattern.DOTALL);

    /** At the start, or where Spark's scheduler quotes a task. */
    private static final Pattern FIRST = Pattern.compile(
            "(?>" + ABORTED + ".{0,600}?(?:executor [^\\s)]+\\)|[Ff]ailure reason|not serializable):\\s?)?" + CLASS
                    + "(?:Exception|Error|Throwable|OOM)" + MESSAGE,
            Pattern.DOTALL);

    private static final Pattern PYTHON_ERROR =
            Pattern.compile("((?:[\\w<>]+\\.){0,12}\\w{1,100}" + MESSAGE, Pattern.DOTALL);
    private static final String PY4J = "py4j.protocol.Py4JJavaError: An error occurred while calling ";
    private static final Pattern FROM_SPARK =
            Pattern.compile("py4j\\.|pyspark\\.errors\\.exceptions\\.(?:captured|connect)\\.");
    private static final Pattern SPARKS_CLASS =
            Pattern.compile("(?:org\\.apache\\.spark|pyspark|io\\.delta|com\\.databricks)\\..*|");
    private static final Pattern CONDITION =
            Pattern.compile("\\[((?:[A-Z0-9]*_){1,16}[A-Z0-9]+(?:\\.[A-Z0-9_]{1,80})?)] ?");

    /** Python prints a stream's error without its causes, so only this quotation shows the innermost condition. */
    private static final Pattern STREAM_FAILED =
            Pattern.compile("\\[STREAM_FAILED] Query [^\\n]{0,300}?terminated with exception: (?=\\[[A-Z0-9]*_)");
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
        boolean usersScript = false;
        for (String line : text.split("\n", -1)) {
            Matcher jvmFrame = JVM_FRAME.matcher(line);
            Matcher pythonFrame = PYTHON_FRAME.matcher(line);
            if (jvmFrame.lookingAt()) {
                frames.add(nextFrame++, jvmFrame.group(1));
                noteThrower(true);
            } else if (python && pythonFrame.matches()) {
                frames.add(
                        0,
                        Objects.toString(pythonFrame.group(3), "") + "(" + pythonFrame.group(1) + ":"
                                + pythonFrame.group(2) + ")");
                nextFrame++;
                usersScript = true;
            } else if (line.equals(Traces.FRAMES)) {
                noteThrower(false);
            } else if (!line.startsWith("\tat ")
                    && !line.startsWith(Traces.FRAMES)
                    && !(python && line.startsWith(" "))) {
                boolean cause = previous.startsWith("\t") && line.startsWith(Traces.CAUSED_BY);
                nextFrame = cause ? 0 : nextFrame;
                boolean fromJava = previous.startsWith(PY4J) && line.startsWith(": ");
                boolean opens = fromJava
                        || links.isEmpty()
                        || previous.endsWith(", message=")
                        || previous.endsWith("failure reason:");
                read(fromJava ? line.substring(2) : line, python ? PYTHON_ERROR : cause ? CAUSE : opens ? FIRST : null);
                if (python) {
                    noteThrower(usersScript && !FROM_SPARK.matcher(line).lookingAt());
                    usersScript = false;
                }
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
                .collect(Collectors.toList());
        // Spark quotes a task's error before it gives it as the cause, and the innermost must stay last.
        for (int link = chain.size() - 2; link >= 0; link--) {
            if (chain.lastIndexOf(chain.get(link)) > link) {
                chain.remove(link);
            }
        }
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

    FailureCause cause(boolean inTask) {
        Link innermost = links.get(links.size() - 1);
        return Causes.of(
                links.stream().map(Link::thrown).collect(Collectors.toList()),
                inTask,
                Boolean.TRUE.equals(innermost.byUser));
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

    /** The first frame of an exception says whose code threw it. */
    private void noteThrower(boolean user) {
        if (!links.isEmpty() && links.get(links.size() - 1).byUser == null) {
            links.get(links.size() - 1).byUser = user;
        }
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

        @Nullable
        Boolean byUser;

        Link(String className, String firstLine) {
            this.className = className;
            message = new StringBuilder(firstLine);
        }

        Thrown thrown() {
            // The scheduler's own words may quote a task's exception, and that may quote anything.
            Matcher quoted = FIRST.matcher(message);
            if (message.indexOf(ABORTED) == 0 && quoted.matches()) {
                return new Link(quoted.group(1), Objects.toString(quoted.group(2), "")).thrown();
            }
            Matcher stream = STREAM_FAILED.matcher(message);
            String own = message.substring(stream.lookingAt() ? stream.end() : 0);
            Matcher condition = CONDITION.matcher(own);
            return SPARKS_CLASS.matcher(className).matches() && condition.lookingAt()
                    ? new Thrown(className, condition.group(1), own.substring(condition.end()))
                    : new Thrown(className, "", message.toString());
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
