package io.embertap.protocol.text;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Masks data in text. It keeps what looks like prose or code and hides the rest, so an unforeseen form is hidden. */
final class Literals {
    private static final String MASK = Credentials.MASK;

    private static final Pattern EMAIL = Pattern.compile("[^\\s@'\"(),;=<>\\[\\]]{1,128}(?:@|%40)[\\w.-]+");
    private static final Pattern URL_PATH = Pattern.compile("(://[^\\s/?;]*+)[/?;]\\S*");
    private static final Pattern COMPARED = Pattern.compile("(=\\s?)[^\\s=,;()\\[\\]]+");
    private static final Pattern TOKEN = Pattern.compile("[^\\s,;:()\\[\\]{}<>=/`]+");
    private static final Pattern WORD = Pattern.compile("[A-Za-z_.$'-]+[?!]?|[*+%|&!?.-]+");
    private static final Pattern CLASS_NAME = Pattern.compile("(?:[a-z][a-z0-9_]{0,30}\\.){2,12}[A-Z][\\w$.]*");
    private static final Pattern SMALL_NUMBER = Pattern.compile("-?\\d{1,3}(?:\\.\\d)?\\.?");

    private Literals() {}

    /** Small numbers are what explains an error, as in "exit code 137", but in a query they are data. */
    static String mask(String text, boolean keepSmallNumbers) {
        String masked = maskQuoted(text);
        masked = URL_PATH.matcher(masked).replaceAll("$1/" + MASK);
        masked = EMAIL.matcher(masked).replaceAll(MASK);
        masked = COMPARED.matcher(masked).replaceAll("$1" + MASK);
        StringBuilder kept = new StringBuilder();
        Matcher token = TOKEN.matcher(masked);
        int end = 0;
        while (token.find()) {
            String word = token.group();
            boolean keep = WORD.matcher(word).matches()
                    || CLASS_NAME.matcher(word).matches()
                    || (keepSmallNumbers && SMALL_NUMBER.matcher(word).matches());
            kept.append(masked, end, token.start()).append(keep ? word : MASK);
            end = token.end();
        }
        return kept.append(masked, end, masked.length()).toString();
    }

    /** A quote that is never closed, as after a cut, hides the rest of the text. */
    private static String maskQuoted(String text) {
        StringBuilder kept = new StringBuilder();
        int at = 0;
        while (at < text.length()) {
            char next = text.charAt(at);
            if (next == '"' || (next == '\'' && !isApostrophe(text, at))) {
                kept.append(MASK);
                at++;
                while (at < text.length() && (text.charAt(at) != next || isInsideWord(text, at))) {
                    at += text.charAt(at) == '\\' ? 2 : 1;
                }
            } else {
                kept.append(next);
            }
            at++;
        }
        return kept.toString();
    }

    private static boolean isApostrophe(String text, int at) {
        return isInsideWord(text, at)
                && "ts".indexOf(text.charAt(at + 1)) >= 0
                && (at + 2 == text.length() || Character.isWhitespace(text.charAt(at + 2)));
    }

    private static boolean isInsideWord(String text, int at) {
        return at > 0
                && at + 1 < text.length()
                && Character.isLetter(text.charAt(at - 1))
                && Character.isLetter(text.charAt(at + 1));
    }
}
