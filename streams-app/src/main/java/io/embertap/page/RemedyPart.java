package io.embertap.page;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** A paragraph of a remedy, or a run of its lines that are to be copied. */
public record RemedyPart(String text, boolean code) {
    /** Sentences start with a capital or name a tool; commands and settings do not, or are indented. */
    private static final Pattern CODE = Pattern.compile("(kubectl|spark-class|yarn|echo|--conf|#) .*|\\s+[a-z<].*");

    public static List<RemedyPart> of(String remedy) {
        List<RemedyPart> parts = new ArrayList<>();
        remedy.lines().filter(line -> !line.isBlank()).forEach(line -> {
            boolean code = CODE.matcher(line).matches();
            String text = line.strip();
            if (code && !parts.isEmpty() && parts.get(parts.size() - 1).code) {
                text = parts.remove(parts.size() - 1).text + "\n" + text;
            }
            parts.add(new RemedyPart(text, code));
        });
        return parts;
    }
}
