package io.embertap.driver.text;

import io.embertap.protocol.Strings;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Cuts an error's text down to what a {@link Trace} reads, so that an event can hold it and still show every cause. */
public final class Traces {
    /** Stands for frames that were left out. */
    static final String FRAMES = "\t...";

    /** Stands for frames of Java's or Scala's own, as where the job's code calls {@code parseInt}. */
    static final String RUNTIME_FRAMES = FRAMES + " runtime";

    static final String CAUSED_BY = "Caused by: ";
    public static final String TRACEBACK = "Traceback (most recent call last):";

    private static final int MAX_READ = 4 << 20;
    private static final int MAX_LENGTH = 8000;
    private static final int MAX_LINE = 1500;

    /** For the lines of one message, so that there is room left for its frames and causes. */
    private static final int MAX_MESSAGE = 2000;

    private static final int MAX_FRAMES_IN_A_ROW = 8;
    private static final Pattern LIBRARY = Pattern.compile("\tat (?:[\\w.@-]*/){0,2}(?:javax?|jdk|sun|scala|py4j|kotlin"
            + "|com\\.(?:sun|google|amazon|amazonaws|microsoft|azure|databricks|nvidia|fasterxml|esotericsoftware|twitter"
            + "|univocity|mysql|zaxxer)|org\\.(?:apache|sparkproject|codehaus|postgresql|h2|json4s|xerial)"
            + "|io\\.(?:netty|delta|grpc|embertap\\.listener)"
            + "|net\\.(?:razorvine|jpountz)|ai\\.rapids|software\\.amazon|oracle|shaded)\\.");
    private static final Pattern RUNTIME =
            Pattern.compile("\tat (?:[\\w.@-]*/){0,2}(?:javax?|jdk|sun|scala|kotlin)\\.");
    private static final Pattern PYTHONS_OWN =
            Pattern.compile("(?:\"|/python/|-packages/)(?:pyspark|py4j)/|[/\"](?:pyspark|py4j)(?:\\.zip|-[\\d.]+-src)"
                    + "|/lib(?:64)?/python[\\d.]+/(?!(?:site|dist)-packages/)|<frozen ");

    private Traces() {}

    public static @Nullable String shortenOrNull(@Nullable String text) {
        return text == null ? null : shorten(text);
    }

    /** An exception as Java prints it. */
    public static String of(Throwable thrown) {
        StringWriter text = new StringWriter();
        thrown.printStackTrace(new PrintWriter(text));
        return shorten(text.toString());
    }

    /** Whether Python puts this line between two errors of a chain. */
    public static boolean joinsChain(String line) {
        return PythonChains.isJoint(line);
    }

    static String shorten(String error) {
        String text = PythonChains.outermostFirst(Strings.clip(error, MAX_READ));
        StringBuilder kept = new StringBuilder();

        int messageLength = 0;
        int frames = 0;
        boolean python = false;
        String elided = "";
        for (int start = 0; start < text.length() && kept.length() < MAX_LENGTH; ) {
            int end = text.indexOf('\n', start);
            end = end < 0 ? text.length() : end;
            String line = wholeWords(text, start, end);
            start = end + 1;
            if (line.startsWith("\tat ") || line.startsWith(FRAMES)) {
                boolean own = line.startsWith("\tat ")
                        && !LIBRARY.matcher(line).lookingAt()
                        && frames++ < MAX_FRAMES_IN_A_ROW;
                boolean runtime =
                        line.equals(RUNTIME_FRAMES) || RUNTIME.matcher(line).lookingAt();
                String mark = runtime && !elided.equals(FRAMES) ? RUNTIME_FRAMES : FRAMES;
                kept.append(own ? line + "\n" : mark.equals(elided) ? "" : mark + "\n");
                elided = own ? "" : mark;
                messageLength = 0;
            } else if (python && line.startsWith(" ")) {
                // The other indented lines quote the source.
                kept.append(
                        line.startsWith("  File ") && !PYTHONS_OWN.matcher(line).find() ? line + "\n" : "");
                messageLength = 0;
            } else {
                python = line.endsWith(TRACEBACK);
                kept.append(messageLength < MAX_MESSAGE || python ? line + "\n" : "");
                messageLength += line.length() + 1;
                frames = 0;
                elided = "";
            }
        }
        return kept.toString();
    }

    /** Half a secret at a cut would not be known for one. */
    private static String wholeWords(String text, int start, int end) {
        int last = Math.min(end, start + MAX_LINE);
        while (last < end && last > start && !Character.isWhitespace(text.charAt(last - 1))) {
            last--;
        }
        return text.substring(start, last > start && text.charAt(last - 1) == '\r' ? last - 1 : last);
    }
}
