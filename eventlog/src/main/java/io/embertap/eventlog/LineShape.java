package io.embertap.eventlog;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import io.embertap.protocol.TaskColumn;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The text that successful task ends of one log have in common, learned from one that the JSON parser accepted. Another
 * line with the same text between its values is read by comparing bytes, which is faster than parsing. Any
 * line that differs goes to the parser.
 */
final class LineShape {
    private static final int MAX_DIGITS = 18;
    private static final String AFTER_ACCUMULABLES = "]},\"Task ";

    private final List<Gap> gaps = new ArrayList<>();
    private final byte[] tail;

    /** The text in front of a value, and whose value it is. */
    @SuppressWarnings("ArrayRecordComponent") // Gaps are never compared.
    private record Gap(byte[] before, String name, @Nullable TaskColumn column, boolean peak) {}

    LineShape(String line) throws IOException {
        int copied = 0;
        try (JsonParser parser = JsonTrees.parser(line)) {
            for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
                String name = parser.currentName();
                if (name == null || token == JsonToken.FIELD_NAME || token.isStructEnd()) {
                    continue;
                }
                boolean accumulables = name.equals(TaskEndLine.ACCUMULABLES);
                if (token.isStructStart() && !accumulables) {
                    // Whatever is in a part that is not read must stay as it is here.
                    if (!TaskEndLine.GROUPS.contains(name) && !name.equals(TaskEndLine.PEAKS)) {
                        parser.skipChildren();
                    }
                } else if (!name.equals("Event")) {
                    boolean peak = !accumulables
                            && TaskEndLine.PEAKS.equals(
                                    parser.getParsingContext().getParent().getCurrentName());
                    int start = (int) parser.currentTokenLocation().getByteOffset();
                    gaps.add(new Gap(
                            line.substring(copied, start).getBytes(ISO_8859_1),
                            name,
                            TaskEndLine.COLUMNS.get(name),
                            peak));
                    parser.skipChildren().finishToken();
                    copied = token == JsonToken.VALUE_STRING || accumulables
                            ? (int) parser.currentLocation().getByteOffset()
                            : start + parser.getTextLength();
                }
            }
        }
        tail = line.substring(copied).getBytes(ISO_8859_1);
    }

    /** Returns false if the line has another shape, having then filled in the task only in part. */
    boolean read(String line, TaskEndLine task) {
        byte[] bytes = line.getBytes(ISO_8859_1);
        int at = 0;
        for (Gap gap : gaps) {
            int start = at + gap.before.length;
            if (start >= bytes.length || !Arrays.equals(bytes, at, start, gap.before, 0, gap.before.length)) {
                return false;
            }
            at = bytes[start] == '-' || isDigit(bytes[start])
                    ? number(bytes, start, gap, task)
                    : other(line, start, gap, task);
            if (at < 0) {
                return false;
            }
        }
        return Arrays.equals(bytes, at, bytes.length, tail, 0, tail.length);
    }

    /** Returns where the value ends, or -1. */
    private static int number(byte[] bytes, int start, Gap gap, TaskEndLine task) {
        int digits = bytes[start] == '-' ? start + 1 : start;
        int end = digits;
        long value = 0;
        for (; end < bytes.length && isDigit(bytes[end]); end++) {
            value = 10 * value + (bytes[end] - '0');
        }
        value = digits == start ? value : -value;
        if (gap.column != null) {
            task.set(gap.column, value);
        } else if (gap.peak) {
            task.peak(gap.name, value);
        } else {
            task.time(gap.name, value);
        }
        return end == digits || end - digits > MAX_DIGITS ? -1 : end;
    }

    private static int other(String line, int start, Gap gap, TaskEndLine task) {
        if (line.charAt(start) == '[' && gap.name.equals(TaskEndLine.ACCUMULABLES)) {
            // Quotes inside JSON strings are escaped, so the mark cannot be found in one.
            int end = line.indexOf(AFTER_ACCUMULABLES, start);
            return end >= 0 && gpuUpdates(line, start, end, task) ? end + 1 : -1;
        } else if (line.charAt(start) == '"') {
            int end = line.indexOf('"', start + 1);
            String text = end < 0 ? "\\" : line.substring(start + 1, end);
            task.text(gap.name, text);
            return text.chars().allMatch(letter -> letter >= ' ' && letter <= '~' && letter != '\\') ? end + 1 : -1;
        }
        boolean flag = line.startsWith("true", start);
        task.flag(gap.name, flag);
        return flag || line.startsWith("false", start)
                ? start + String.valueOf(flag).length()
                : -1;
    }

    private static boolean gpuUpdates(String line, int from, int to, TaskEndLine task) {
        String nameStart = "\"Name\":\"";
        String update = "\",\"Update\":";
        for (int name = line.indexOf("gpu", from); name >= 0 && name < to; name = line.indexOf("gpu", name + 1)) {
            int nameEnd = line.indexOf('"', name);
            int value = nameEnd + update.length();
            if (line.startsWith(nameStart, name - nameStart.length()) && line.startsWith(update, nameEnd)) {
                boolean quoted = line.startsWith("\"", value);
                int valueEnd = quoted ? line.indexOf('"', value + 1) : line.indexOf(',', value);
                task.accumulable(
                        line.substring(name, nameEnd),
                        line.substring(quoted ? value + 1 : value, Math.max(value + 1, valueEnd)));
            } else if (line.charAt(name - 1) == '"') {
                return false;
            }
        }
        return true;
    }

    private static boolean isDigit(byte letter) {
        return letter >= '0' && letter <= '9';
    }
}
