package io.embertap.driver.text;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Takes the literals out of a description that is code. Spark's SQL shells, Connect and notebooks describe jobs so. */
final class Statements {
    private static final String MASK = Credentials.MASK;
    private static final Pattern CALL_SITE = Pattern.compile("[\\w$<>]{1,80} at [^\\n'\"=]{1,300}:\\d{1,6}");
    private static final Pattern STREAM_BATCH =
            Pattern.compile("(?s)(.*?)(id = [\\w-]{36}\\s+runId = [\\w-]{36}\\s+batch = (?:\\d+|init))");
    private static final Pattern APOSTROPHE = Pattern.compile("(?<=\\p{L}\\p{L})'[st](?=\\s|$)");
    private static final Pattern CODE = Pattern.compile("(?i)['\"=<>{;\\n]|\\w\\(|/\\*\\s|^[\\s(]*(?:select|with|insert"
            + "|update|delete|merge|create|alter|values|from|explain|cache|call|declare|execute|set)\\b");

    /** Its value needs no quotes. */
    private static final Pattern SET = Pattern.compile("(?is)((?:^|;)\\s*set\\s+[^=\\s]+\\s*=).*");

    private static final Pattern TOKEN =
            Pattern.compile("(?U)(?<comment>(?:--|#|(?<!:|:/)//).*|/\\*(?s:.*?)(?:\\*/|\\z))"
                    + "|(?<raw>[rR])?(?<quote>'''|\"\"\"|['\"]|\\$\\$)|`[^`\\n]*`|(?<number>\\d[\\w.]*)|\\w+");

    private Statements() {}

    static String withoutLiterals(String text) {
        Matcher batch = STREAM_BATCH.matcher(text);
        if (batch.matches()) {
            return withoutLiterals(batch.group(1).trim()) + "\n" + batch.group(2);
        }
        boolean words = CALL_SITE.matcher(text).matches()
                || !CODE.matcher(APOSTROPHE.matcher(text).replaceAll("")).find();
        return words ? text : SET.matcher(mask(text)).replaceFirst("$1" + MASK);
    }

    private static String mask(String code) {
        StringBuilder kept = new StringBuilder();
        Matcher token = TOKEN.matcher(code);
        int beforeQuotes = -1;
        int at = 0;
        while (token.find(at)) {
            kept.append(code, at, token.start());
            at = token.end();
            String quote = token.group("quote");
            if (quote != null) {
                beforeQuotes = beforeQuotes < 0 ? kept.length() : beforeQuotes;
                at = endOfString(code, at, quote, token.group("raw") == null);
                if (at < 0) {
                    // Cut short, or quoted by rules of its own: then what seemed to be code may have been a string.
                    return kept.substring(0, beforeQuotes) + MASK;
                }
            }
            if (token.group("comment") == null) {
                kept.append(quote != null || token.group("number") != null ? MASK : token.group());
            }
        }
        return kept.append(code, at, code.length()).toString();
    }

    private static int endOfString(String code, int from, String quote, boolean escapes) {
        for (int at = from; at < code.length(); at += escapes && code.charAt(at) == '\\' ? 2 : 1) {
            if (code.startsWith(quote, at)) {
                return at + quote.length();
            }
        }
        return -1;
    }
}
