package io.embertap.eventlog;

import io.embertap.driver.app.Platform;
import io.embertap.driver.config.SparkSettings;
import io.embertap.driver.text.TextMode;
import io.embertap.eventlog.files.Compression;
import io.embertap.eventlog.files.EventLog;
import io.embertap.eventlog.files.LogFile;
import io.embertap.protocol.Event;
import io.embertap.protocol.RunKey;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** Reads one event log through. A broken line costs that line alone, and is counted. */
public final class LogReader {
    static final String EVENT_START = "{\"Event\":\"";

    /** A log that starts in the middle of a long line has its first event within this. */
    private static final int MAX_PRELUDE_BYTES = 4 << 20;

    private static final String NO_LOG = "it is not a Spark event log";

    private final Translator translator;
    private long broken;

    /**
     * How to read.
     *
     * @param text picks what becomes of free text, given the app's own settings
     * @param platform overrules the one that the log's settings show
     */
    public record Options(
            Function<SparkSettings, TextMode> text,
            @Nullable Platform platform) {}

    private LogReader(Translator translator) {
        this.translator = translator;
    }

    /** Gives the sink the same batches each time for the same log. */
    public static void read(EventLog log, Options options, LongConsumer progress, BiConsumer<RunKey, List<Event>> sink)
            throws IOException {
        LogReader reader =
                new LogReader(new Translator(new RunWriter(log.parts().get(0).name(), options, sink)));
        for (LogFile part : log.parts()) {
            InputStream text;
            try {
                text = Compression.open(part, progress);
            } catch (IOException damagedFromItsStart) {
                reader.broken++;
                continue;
            }
            try (text) {
                reader.read(new Lines(text), log.parts().size() == 1);
            }
        }
        if (!reader.translator.sawSpark) {
            throw new IOException(
                    log.size() == 0
                            ? "it is empty"
                            : reader.broken == 0 ? NO_LOG : NO_LOG + ", or is damaged from its start");
        }
        reader.translator.finish(reader.broken + log.missingParts());
    }

    private void read(Lines lines, boolean alone) {
        if (alone && !lines.startsWithin(MAX_PRELUDE_BYTES, "\"Event\"")) {
            broken += lines.damaged ? 1 : 0;
            return;
        }
        boolean lastWhole = true;
        try (LinesAhead ahead = new LinesAhead(lines)) {
            for (List<LinesAhead.Line> part = ahead.take(); !part.isEmpty(); part = ahead.take()) {
                for (LinesAhead.Line line : part) {
                    lastWhole = take(line.text(), line.restart());
                    broken += lastWhole ? 0 : 1;
                }
            }
        }
        broken += lines.tooLong + (lines.damaged && lastWhole ? 1 : 0);
    }

    private boolean take(String line, int restart) {
        // A writer that died in mid-line and started again leaves a whole event behind the stump.
        if (restart > 0 && !isJson(line)) {
            int last = line.lastIndexOf(EVENT_START);
            if (restart == last) {
                translate(line.substring(0, last));
            }
            translate(line.substring(last));
            return false;
        }
        return translate(line);
    }

    private boolean translate(String line) {
        try {
            int typeEnd = line.startsWith(EVENT_START) ? line.indexOf('"', EVENT_START.length()) : -1;
            String type = typeEnd < 0
                    ? JsonTrees.parse(line).path("Event").asText()
                    : line.substring(EVENT_START.length(), typeEnd);
            return translator.translate(type, line) || (!type.isEmpty() && line.endsWith("}"));
        } catch (IOException malformed) {
            return false;
        }
    }

    private static boolean isJson(String line) {
        try {
            JsonTrees.parse(line);
            return true;
        } catch (IOException malformed) {
            return false;
        }
    }
}
