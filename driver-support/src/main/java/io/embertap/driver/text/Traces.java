package io.embertap.driver.text;

import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Cuts an error's text down to what a {@link Trace} reads, so that an event can hold it and still show every cause. */
public final class Traces {
    /** Stands for frames that were left out. */
    static final String FRAMES = "\t...";

    static final String CAUSED_BY = "Caused by: ";
    static final String TRACEBACK = "Traceback (most recent call last):";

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
    private static final Pattern PYTHONS_OWN =
            Pattern.compile("(?:\"|/python/|-packages/)(?:pyspark|py4j)/|[/\"](?:pyspark|py4j)(?:\\.zip|-[\\d.]+-src)"
                    + "|/lib(?:64)?/python[\\d.]+/(?!(?:site|dist)-packages/)|<frozen ");

    private Traces() {}

    public static @Nullable String shortenOrNull(@Nullable String text) {
        return text == null ? null : shorten(text);
    }

    static String shorten(String text) {
        StringBuilder kept = new StringBuilder();
        int limit = Math.min(text.length(), MAX_READ);
        int messageLength = 0;
        int frames = 0;
        boolean python = false;
        boolean elided = false;
        for (int start = 0; start < limit && kept.length() < MAX_LENGTH; ) {
            int end = text.indexOf('\n', start);
            end = end < 0 ? text.length() : end;
            String line = wholeWords(text, start, end);
            start = end + 1;
            if (line.startsWith("\tat ") || line.startsWith(FRAMES)) {
                boolean own = line.startsWith("\tat ")
                        && !LIBRARY.matcher(line).lookingAt()
                        && frames++ < MAX_FRAMES_IN_A_ROW;
                kept.append(own ? line + "\n" : elided ? "" : FRAMES + "\n");
                elided = !own;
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
                elided = false;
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
